import childProcess from "node:child_process";
import fs, { cpSync, rmSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { PageWriter } from "../../src/authoring/page-writer.js";
import { OWNER } from "../../src/brain/access.js";
import { commit, git, makeFolder, writeFiles } from "../support/folders.js";
import { open } from "../support/in-process.js";
import { filesIn } from "./files.js";

const FILES = {
  "n/old.md": "[a](../a.md)",
  "n/same.md": "Same",
  "a.md": "[[n/old]]",
  "b.md": "[x](n/same.md)",
};
const MOVE = { path: "n/", to: "x/y/" };

/** Calls `step` before each call that changes the disk or starts git, until the returned function is called. */
function beforeEachStep(step) {
  let isInStep = false;
  const watch = (owner, name, matters = () => true) => {
    const original = owner[name];
    return vi.spyOn(owner, name).mockImplementation((...args) => {
      if (isInStep || !matters(...args)) return original(...args);
      isInStep = true;
      try {
        step(name);
      } finally {
        isInStep = false;
      }
      return original(...args);
    });
  };
  const spies = [
    ...["mkdirSync", "renameSync", "linkSync", "rmSync", "rmdirSync"].map((name) => watch(fs, name)),
    watch(fs.promises, "open", (_, flags) => flags === "wx"),
    watch(fs.promises, "writeFile"),
    watch(
      childProcess,
      "execFile",
      (_, args) => args.includes("update-index") || args.includes("fast-import"),
    ),
  ];
  syncBuiltinESMExports();
  const stop = () => {
    for (const spy of spies) spy.mockRestore();
    syncBuiltinESMExports();
  };
  onTestFinished(stop);
  return stop;
}

function scene(commits) {
  const home = makeFolder();
  const folder = join(home, "brain");
  if (commits) commit(folder, "Bo", "2026-01-01", FILES);
  else writeFiles(folder, FILES);
  const start = () => {
    const { brain } = open(folder, { poll: true });
    return new PageWriter(brain, { commit: commits, stateFolder: join(home, "state") });
  };
  return { home, folder, start };
}

// A killed process leaves the disk as it is at that instant, so a copy taken then stands for the kill.
test.each([false, true])(
  "a kill at any step of a move leaves the old state or the new (commit: %s)",
  async (commits) => {
    const { home, folder, start } = scene(commits);
    const [before, images, writer] = [filesIn(folder), [], start()];
    const stop = beforeEachStep(() => {
      // Git plays no part until the files are done.
      if (commits && filesIn(folder)["b.md"] === FILES["b.md"]) return;
      images.push(makeFolder());
      // The lock of a dead process takes five seconds to go stale.
      cpSync(home, images.at(-1), {
        recursive: true,
        filter: (path) => !/\.pagetools\.lock$|\.sample$/.test(path),
      });
    });
    await writer.move(OWNER, MOVE);
    stop();
    const after = filesIn(folder);

    const outcomes = [];
    for (const image of images) {
      rmSync(home, { recursive: true });
      cpSync(image, home, { recursive: true });
      await start().recover();
      const files = filesIn(folder);
      const isNew = "x/y/old.md" in files;
      outcomes.push(isNew ? "new" : "old");
      expect(files).toEqual(isNew ? after : before);
      if (commits) expect(git(folder, ["status", "--short"])).toBe("");
    }
    expect(outcomes.join(" ")).toMatch(commits ? /^(new ?){3,}$/ : /^(old ){10,}(new ?)+$/);
  },
);

test("a disk that fills up at any step of a move leaves the old state, or the new if the move succeeds", async () => {
  const { folder, start } = scene(false);
  const [before, writer] = [filesIn(folder), start()];
  let failures = 0;
  for (let isDone = false; !isDone; failures++) {
    let steps = 0;
    const stop = beforeEachStep((name) => {
      if (!name.startsWith("rm") && steps++ === failures)
        throw Object.assign(new Error("full"), { code: "ENOSPC" });
    });
    const [{ status, reason }] = await Promise.allSettled([writer.move(OWNER, MOVE)]);
    stop();
    isDone = status === "fulfilled";
    if (!isDone) expect([reason.message, filesIn(folder)]).toEqual([expect.stringMatching(/ENOSPC/), before]);
  }
  expect([failures > 10, filesIn(folder)["a.md"]]).toEqual([true, "[[x/y/old]]"]);
});
