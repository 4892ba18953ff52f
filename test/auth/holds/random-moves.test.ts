import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { PageWriter } from "../../../src/authoring/page-writer.js";
import { OWNER } from "../../../src/brain/access.js";
import { Catalogue } from "../../../src/catalogue/catalogue.js";
import { RequestError } from "../../../src/platform/errors.js";
import { commit, git } from "../../support/folders.js";
import { open } from "../../support/in-process.js";
import { editorOf, rule, start } from "../../support/live-policy.js";
import { makeTeam } from "../../support/sign-in.js";

const BO = { kind: "user", name: "bo", groups: [] };
const GRANTS = { writers: ["user:bo"], historyReaders: ["user:bo"] };
const FOLDERS = ["hr", "pub", "people", "pub/more"];
/** No step touches these, so they must stay open throughout. */
const STILL = { "home.md": "Home.\n", "docs/index.md": "Docs.\n" };

/** Long enough for git to know it after an edit, and like no other. */
const textOf = (name: string) =>
  Array.from({ length: 30 }, (_, line) => `${name} has line ${line}.\n`).join("");
const FILES = Object.fromEntries(
  ["hr/index.md", "hr/pay.md", "hr/scan.png", "hr/cases/one.md", "pub/index.md", "pub/menu.md"].map(
    (path) => [path, textOf(path.startsWith("hr/") ? `SECRET ${path}` : path)],
  ),
);

/** A brain that others change while its server starts and stops. */
async function makeWorld() {
  const team = makeTeam({ pages: { ...STILL, ...FILES }, policy: { access: [rule("hr")], ...GRANTS } });
  const { folder } = team;
  const { move, write } = editorOf(folder);
  const run = (...args: string[]) => git(folder, args);
  const read = (path: string) => readFileSync(join(folder, path), "utf8");
  const files = () =>
    readdirSync(folder, { recursive: true })
      .map((path) => String(path).replaceAll("\\", "/"))
      .filter((path) => /^[^.].*\.(md|png)$/.test(path) && !(path in STILL))
      .sort();
  const pick = (number: number, among = files()) => among[number % among.length];
  const commitAll = () => {
    if (run("status", "--porcelain") !== "") commit(folder, "Ada", "2026-01-02");
  };
  commit(folder, "Ada", "2026-01-01");
  const owner = open(folder, { poll: true });
  const writer = new PageWriter(owner.brain);
  const deletions: string[] = [];
  const everyPath = new Set(files());
  let server = await start(team);
  let names = 0;
  const freshPath = (from: string, number: number) =>
    `${pick(number, FOLDERS)}/f${names++}${posix.extname(from)}`;
  const swap = (a: string, b: string) => write({ [a]: read(b), [b]: read(a) });
  const pages = () => files().filter((path) => path.endsWith(".md"));

  const steps = {
    move: (a, b) => move(pick(a), freshPath(pick(a), b)),
    moveFolder: (a) => move(pick(a).split("/")[0], `folder${names++}`),
    swap: (a, b) => swap(pick(a, pages()), pick(b, pages())),
    commit: commitAll,
    renameWithEdit(a, b) {
      commitAll();
      const [from, to] = [pick(a), freshPath(pick(a), b)];
      move(from, to);
      commit(folder, "Ada", "2026-01-02", { [to]: `${read(to)}Edit ${names}.\n` });
    },
    merge(a, b) {
      commitAll();
      run("switch", "--quiet", "--force-create", "side");
      steps.swap(a, b);
      steps.renameWithEdit(b, a);
      run("switch", "--quiet", "main");
      run("merge", "--no-ff", "--message=Merge", "side");
    },
    async delete(a) {
      if (pages().length > 2) deletions.push((await writer.delete(OWNER, { path: pick(a, pages()) })).id);
    },
    async undo(a) {
      if (deletions.length === 0) return;
      await writer.undo(OWNER, { id: pick(a, deletions) }).catch((error) => {
        // Another file may have taken the path.
        if (!(error instanceof RequestError)) throw error;
      });
    },
    async stop() {
      await server?.stop();
      server = undefined;
    },
    async start() {
      server ??= await start(team);
    },
    /** As the log advises, the operator gives a rule to whatever must stay closed. */
    async rewritePolicy() {
      await steps.start();
      const { access } = await server.snapshot();
      const closed = files().filter((path) => !access.canRead(path));
      team.setPolicy({ access: closed.map((path) => rule(path)), ...GRANTS });
    },
  };

  /** Checks all that the restricted user can get now, and with `withPast` from history too. */
  async function check(withPast: boolean) {
    for (const path of files()) everyPath.add(path);
    if (!server) return;
    const { reader } = await server.snapshot();
    const texts = [
      ...(await reader.pages()).map(({ text }) => text),
      ...files().map((path) => reader.otherFiles().read(path, 1e6)),
    ];
    const catalogue = new Catalogue(server.brain);
    const call = async (name, args) => (await catalogue.callTool({ caller: BO }, name, args)).text;
    for (const path of withPast ? everyPath : [])
      if (!existsSync(join(folder, path))) texts.push(await call("read_page", { path, at: "2026-01-01" }));
    if (withPast) texts.push(await call("list_changes", { since: "2026-01-01" }));
    expect(texts.join().match(/SECRET.*/)).toBeNull();
    expect(reader.paths()).toEqual(expect.arrayContaining(Object.keys(STILL)));
  }
  return { steps, check, close: () => Promise.all([steps.stop(), owner.brain.close()]) };
}

const KINDS = [
  ...["move", "move", "moveFolder", "swap", "commit", "renameWithEdit", "merge"],
  ...["delete", "delete", "undo", "undo", "stop", "stop", "start", "rewritePolicy"],
];
const scripts = fc.array(fc.tuple(fc.constantFrom(...KINDS), fc.nat(99), fc.nat(99)), {
  minLength: 12,
  maxLength: 12,
});

test("no series of moves, merges, deletions, undos and restarts gives guarded text away", {
  timeout: 120_000,
}, async () => {
  const property = fc.asyncProperty(scripts, async (script) => {
    const { steps, check, close } = await makeWorld();
    for (const [kind, a, b] of script) {
      await steps[kind](a, b);
      await check(false);
    }
    await steps.start();
    await check(true);
    await close();
  });
  await fc.assert(property, {
    seed: 25,
    numRuns: Number(process.env.PROPERTY_RUNS ?? 8),
    endOnFailure: true,
  });
});
