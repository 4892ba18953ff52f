import { appendFileSync, cpSync, existsSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { PageWriter } from "../../src/authoring/page-writer.js";
import { OWNER } from "../../src/brain/access.js";
import { commit, git, makeFolder, writeFiles } from "../support/folders.js";
import { open } from "../support/in-process.js";
import { aroundEachStep } from "./disk-steps.js";
import { filesIn } from "./files.js";

const OLD = {
  "a.md": "See [[n/old]] here.\n",
  "b.md": "See [x](n/same.md) here.\n",
  n: null,
  "n/old.md": "See [a](../a.md) here.\n",
  "n/same.md": "Same\n",
};
const NEW = {
  "a.md": "See [[x/y/old]] here.\n",
  "b.md": "See [x](x/y/same.md) here.\n",
  x: null,
  "x/y": null,
  "x/y/old.md": "See [a](../../a.md) here.\n",
  "x/y/same.md": "Same\n",
};
const MOVE = { path: "n/", to: "x/y/" };
const FULL = Object.assign(new Error("full"), { code: "ENOSPC" });

function scene(commits) {
  const home = makeFolder();
  const folder = join(home, "brain");
  writeFiles(folder, Object.fromEntries(Object.entries(OLD).filter(([, text]) => text)));
  if (commits) commit(folder, "Bo", "2026-01-01");
  const log = [];
  const start = () =>
    new PageWriter(open(folder, { poll: true }).brain, {
      commit: commits,
      stateFolder: join(home, "state"),
      warn: (line) => log.push(line),
    });
  return { home, folder, start, log };
}

/** A killed process leaves the disk as it is at that instant, so a copy taken then stands for the kill. */
function imageOf(home) {
  const image = makeFolder();
  // The lock of a dead process takes five seconds to go stale, and a git that is running outlives the kill.
  cpSync(home, image, { recursive: true, filter: (path) => !/\.lock$|tmp_|\.sample$/.test(path) });
  return image;
}

function restore(image, home) {
  rmSync(home, { recursive: true });
  cpSync(image, home, { recursive: true });
}

/** A person adds a line to a linking page. */
function save(folder, path) {
  appendFileSync(join(folder, path), "Mine.\n");
}

function withSaves(state, saved) {
  const files = { ...state };
  for (const path of saved) files[path] += "Mine.\n";
  return files;
}

const headOf = (folder) => ["a.md", "b.md"].map((path) => git(folder, ["show", `HEAD:${path}`]));

test.each([false, true])(
  "a kill at any step of a move, then a save, leaves the old state or the new (commit: %s)",
  async (commits) => {
    const { home, folder, start } = scene(commits);
    const [images, writer] = [[], start()];
    const stop = aroundEachStep({
      before(name, [path]) {
        const isApplied = filesIn(folder)["b.md"] === NEW["b.md"];
        // Git plays no part until the files are done.
        if (!commits || (isApplied && (name === "execFile" || /applied/.test(path))))
          images.push(imageOf(home));
      },
    });
    await writer.move(OWNER, MOVE);
    stop();

    const outcomes = [];
    for (const image of images) {
      restore(image, home);
      save(folder, "a.md");
      await start().recover();
      const isNew = existsSync(join(folder, "x"));
      outcomes.push(isNew ? "new" : "old");
      expect(filesIn(folder)).toEqual(withSaves(isNew ? NEW : OLD, ["a.md"]));
      if (commits)
        expect([git(folder, ["status", "--short"]), headOf(folder)]).toEqual([
          " M a.md\n",
          [NEW["a.md"], NEW["b.md"]],
        ]);
    }
    expect(outcomes.join(" ")).toMatch(commits ? /^(new ?){4,}$/ : /^(old ){10,}(new ?){10,}$/);
  },
);

test("with saves, a full disk and a kill at any steps, a move ends as its reply or the log says", async () => {
  const step = fc.nat(45);
  const plans = fc.record({
    commits: fc.nat(5).map((one) => one === 0),
    saves: fc.array(fc.record({ at: step, path: fc.constantFrom("a.md", "b.md") }), { maxLength: 2 }),
    fullFrom: fc.option(step, { freq: 2 }),
    killAt: fc.option(step, { freq: 2 }),
  });
  const outcomes = new Set();
  const property = fc.asyncProperty(plans, async ({ commits, saves, fullFrom, killAt }) => {
    const { home, folder, start, log } = scene(commits);
    const [writer, saved, inode] = [start(), [], statSync(join(folder, "a.md")).ino];
    let steps = 0;
    let kill = null;
    const stop = aroundEachStep({
      before(name, args) {
        const needsRoom = ["open", "writeFile", "mkdirSync"].includes(name) && !existsSync(String(args[0]));
        if (steps >= (fullFrom ?? Infinity) && needsRoom) throw FULL;
      },
      after() {
        for (const { path } of saves.filter(({ at }) => at === steps)) {
          save(folder, path);
          saved.push(path);
        }
        if (steps++ === killAt) kill = { image: imageOf(home), saved: [...saved] };
      },
    });
    const [{ value, reason }] = await Promise.allSettled([writer.move(OWNER, MOVE)]);
    stop();

    if (reason && /next write or start/.test(reason.message)) {
      const differing = Object.keys(OLD).filter(
        (path) => filesIn(folder)[path] !== withSaves(OLD, saved)[path],
      );
      for (const path of differing) expect(reason.message).toContain(path);
      await start().recover();
    } else if (reason) expect(reason.message).toMatch(/^Nothing was|nothing is lost/);
    expect(filesIn(folder)).toEqual(withSaves(value ? NEW : OLD, saved));
    expect(statSync(join(folder, "a.md")).ino).toBe(inode);
    if (commits && !value?.commitFailure) expect(headOf(folder)[0]).toBe((value ? NEW : OLD)["a.md"]);
    outcomes.add(value ? "moved" : "refused");

    if (!kill) return;
    restore(kill.image, home);
    log.length = 0;
    await start().recover();
    const isNew = existsSync(join(folder, "x"));
    expect(filesIn(folder)).toEqual(withSaves(isNew ? NEW : OLD, kill.saved));
    for (const line of log)
      expect([isNew, line]).toEqual([false, expect.stringMatching(/has been taken back\.$/)]);
    outcomes.add(isNew ? "kept" : "taken back");
  });
  await fc.assert(property, { seed: 25, numRuns: 40, endOnFailure: true });
  expect(outcomes.size).toBe(4);
});

/** Runs the move, and calls `act` once, after the first step whose name and arguments match. */
async function moveWith({ start }, pattern, act) {
  let isDue = true;
  const writer = start();
  const stop = aroundEachStep({
    after(name, args) {
      if (!isDue || !pattern.test([name, ...args].join(" "))) return;
      isDue = false;
      act();
    },
  });
  return writer.move(OWNER, MOVE).finally(stop);
}

test("a page that is saved from its old text during the commit is named, and stays out of the commit", async () => {
  const stage = scene(true);
  const stale = `${OLD["a.md"]}Mine.\n`;
  const moved = await moveWith(stage, /applied/, () => writeFiles(stage.folder, { "a.md": stale }));
  expect(moved).toMatchObject({ id: expect.any(String), savedMeanwhile: ["a.md"], commitFailure: undefined });
  expect([filesIn(stage.folder), headOf(stage.folder)[0]]).toEqual([{ ...NEW, "a.md": stale }, NEW["a.md"]]);
});

test("where a save touches the change itself, the refusal names that page, and the rest is taken back", async () => {
  const stage = scene(false);
  const moving = moveWith(stage, /^renameSync .*\/a\.md$/, () => {
    writeFileSync(join(stage.folder, "a.md"), "See [[x/z/old#Part]] here.\n");
    save(stage.folder, "b.md");
  });
  await expect(moving).rejects.toThrow("taken back, but not in `a.md`, which someone has saved");
  expect(filesIn(stage.folder)).toEqual({
    ...withSaves(OLD, ["b.md"]),
    "a.md": "See [[x/z/old#Part]] here.\n",
  });
});

test("a disk that has no room for the commit leaves the move made, and says so", async () => {
  const stage = scene(true);
  const writer = stage.start();
  const stop = aroundEachStep({
    before(name, [path, args]) {
      // Git's own failure to write is played by a command that it does not know.
      if (name === "execFile" && args.includes("fast-import")) args[args.indexOf("fast-import")] = "absent";
      if (name === "open" && path.includes(".git")) throw FULL;
    },
  });
  const moved = await writer.move(OWNER, MOVE).finally(stop);
  expect([moved.commitFailure, filesIn(stage.folder)]).toEqual(["the disk is full (ENOSPC)", NEW]);
  await writer.undo(OWNER, { id: moved.id });
  expect([filesIn(stage.folder), git(stage.folder, ["status", "--short"])]).toEqual([OLD, ""]);
});
