import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { PageWriter } from "../../../src/authoring/page-writer.js";
import { OWNER } from "../../../src/brain/access.js";
import { Catalogue } from "../../../src/catalogue/catalogue.js";
import { commit, git } from "../../support/folders.js";
import { makeHistory } from "../../support/git-history.js";
import { editorOf, rule, start } from "../../support/live-policy.js";
import { makeTeam } from "../../support/sign-in.js";

const BO = { kind: "user", name: "bo", groups: [] };
const GRANTS = { writers: ["user:bo"], historyReaders: ["user:bo"], fileReaders: ["user:bo"] };
const policyFor = (...paths: string[]) => ({
  access: paths.map((path) => rule(path, "group:people")),
  ...GRANTS,
});

/** What was deleted here, no server ever saw. */
const PAST = [
  {
    date: "2026-01-01",
    files: {
      "menu.md": "Soup.\n",
      "board/index.md": "The board.\n",
      "hr/index.md": "People.\n",
      "hr/leave.md": "Leave.\n",
      "hr/pay.md": "SECRET pay.\n",
      "hr/secret-case.md": "SECRET case.\n",
    },
  },
  {
    date: "2026-01-02",
    message: "SECRET list",
    files: { "menu.md": "Stew.\n", "hr/secret.csv": "a\nSECRET\n" },
  },
  { date: "2026-01-03", files: { "hr/secret-case.md": null, "hr/secret.csv": null } },
];

describe.each([
  ["runs", false],
  ["is stopped", true],
])("while the server %s, what was deleted stays closed once the rule has followed", (_, isStopped) => {
  test.each([
    ["one of two pages to a new folder", "people", ["index.md"]],
    ["one of two pages to a guarded folder", "board", ["leave.md"]],
    ["every page to a guarded folder", "board", ["leave.md", "index.md"]],
    ["no page", "people", []],
  ])("%s", async (_, to, names) => {
    const team = makeTeam({ pages: { "menu.md": "" }, policy: policyFor("hr", "board") });
    makeHistory(PAST, team.folder);
    let server = await start(team);
    const { id } = await new PageWriter(server.brain).delete(OWNER, { path: "hr/pay.md" });
    commit(team.folder, "Ada", "2026-01-04");
    if (isStopped) await server.stop();
    for (const name of names) editorOf(team.folder).move(`hr/${name}`, `${to}/hr-${name}`);
    commit(team.folder, "Ada", "2026-01-05", { "news.md": "News.\n" });
    team.setPolicy(policyFor(...new Set([to, "board"])));
    if (isStopped) server = await start(team);

    const catalogue = new Catalogue(server.brain, { writer: new PageWriter(server.brain) });
    const pastFor = async (caller) => {
      const call = async (name, args) => (await catalogue.callTool({ caller }, name, args)).text;
      return [
        await call("read_page", { path: "hr/pay.md", at: "2026-01-02" }),
        (await call("read_page", { path: "hr/secret-case.md", at: "2026-01-02" })).replaceAll("secret-", ""),
        await call("list_changes", { since: "2026-01-01", until: "2026-01-02" }),
        await call("list_changes", { since: "2026-01-03" }),
        await call("list_changes", { path: "menu.md" }),
        await call("query_pages", { view: "kind: changes\nas: table\ncolumns: file.path, message" }),
      ];
    };
    for (const text of await pastFor({ ...BO, groups: ["people"] })) expect(text).toMatch(/secret/i);
    expect((await pastFor(BO)).filter((text) => /secret/i.test(text))).toEqual([]);
    expect((await catalogue.callTool({ caller: BO }, "undo_change", { id })).text).toContain("no change");
  });
});

test("a rule that is removed holds no attachment that is still there, outside the content roots", async () => {
  const pages = { "wiki/menu.md": "![](../assets/logo.png)", "assets/logo.png": "Logo" };
  const team = makeTeam({ pages, policy: policyFor("/") });
  commit(team.folder, "Ada", "2026-01-01");
  const { snapshot } = await start(team);
  team.setPolicy({});
  expect((await snapshot()).access.canRead("assets/logo.png")).toBe(true);
});

test("in a submodule too, a rename with edits and an old deletion stay closed", async () => {
  const long = Array.from({ length: 40 }, (_, line) => `Band ${line} pays ${line * 7}.\n`).join("");
  const inner = makeHistory([...PAST, { date: "2026-01-04", files: { "hr/long.md": long } }]);
  const team = makeTeam({ pages: { "home.md": "Home." }, policy: policyFor("team/hr") });
  commit(team.folder, "Ada", "2026-01-01");
  git(team.folder, ["-c", "protocol.file.allow=always", "submodule", "--quiet", "add", inner, "team"]);
  commit(team.folder, "Ada", "2026-01-05");
  await (await start(team)).stop();
  editorOf(team.folder).remove("team/hr/long.md");
  commit(join(team.folder, "team"), "Ada", "2026-01-06", { "bands.md": `${long}Edited.\n` });

  const { brain, seenBy } = await start(team);
  expect.soft(await seenBy()).toEqual(["home.md", "team/board/index.md", "team/menu.md"]);
  team.setPolicy(policyFor("team/bands.md"));
  const past = { path: "team/hr/secret-case.md", at: "2026-01-02" };
  const readBy = async (caller) => (await new Catalogue(brain).callTool({ caller }, "read_page", past)).text;
  expect(await readBy(OWNER)).toContain("SECRET");
  expect(await readBy(BO)).not.toContain("SECRET");
});

test("a rule that is removed keeps closed what was deleted under its folder's earlier names", async () => {
  const team = makeTeam({ pages: { "menu.md": "" }, policy: policyFor("hr") });
  const [kept, news] = ["One.\n", "News.\n"];
  const files = { "old/staff/cases/one.md": kept, "old/staff/pay.md": "SECRET", "old/news.md": news };
  makeHistory(
    [
      { date: "2026-01-01", files: { "menu.md": "Soup.\n", ...files } },
      { date: "2026-01-02", files: { "old/staff/pay.md": null } },
      { date: "2026-01-03", files: { "old/staff/cases/one.md": null, "people/cases/one.md": kept } },
      { date: "2026-01-04", files: { "people/cases/one.md": null, "hr/cases/one.md": kept } },
      { date: "2026-01-05", files: { "old/news.md": null, "news.md": news } },
    ],
    team.folder,
  );
  const catalogue = new Catalogue((await start(team)).brain);
  const past = async (caller, path) =>
    (await catalogue.callTool({ caller }, "read_page", { path, at: "2026-01-01" })).text;
  expect(await past(BO, "old/staff/pay.md")).not.toContain("SECRET");
  team.setPolicy(policyFor());
  expect(await past({ ...BO, groups: ["people"] }, "old/staff/pay.md")).toContain("SECRET");
  expect(await past(BO, "old/staff/pay.md")).not.toContain("SECRET");
  expect(await past(BO, "news.md")).toContain("News.");
});
