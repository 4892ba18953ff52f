// Version 0.1.0 wrote both fixtures for one move of old.md to new.md, while git's index was locked.
import { readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { OWNER } from "../../src/brain/access.js";
import { openWriter } from "../../src/cli/open-writer.js";
import { brainId } from "../../src/platform/cache.js";
import { commit, git, makeFolder, PROJECT, writeFiles } from "../support/folders.js";
import { open } from "../support/in-process.js";
import { filesIn } from "./files.js";

const fixture = (name) => readFileSync(join(PROJECT, "test/fixtures/released-0.1.0", name), "utf8");
const { id } = JSON.parse(fixture("change.json")).change;
const OLD = { "a.md": "See [[old]].\n", "old.md": "Old.\n" };
const NEW = { "a.md": "See [[new]].\n", "new.md": "Old.\n" };

function scene(files, name) {
  const { brain, folder } = open(files);
  const entry = `changes/${brainId(folder)}-${name}.json`;
  const stateDir = makeFolder({ [entry]: fixture("change.json") });
  const start = () => openWriter(brain, { stateDir }, () => undefined);
  return { folder, stateDir, entry, start };
}

test.each([id, "pending"])(
  "a released change whose files are done, filed as %s, can be undone",
  async (name) => {
    const { folder, start } = scene(NEW, name);
    await (await start()).undo(OWNER, { id });
    expect(filesIn(folder)).toEqual(OLD);
  },
);

test("a released change that was cut short is taken back", async () => {
  const staged = { [`.pagetools-${id}-1.tmp`]: NEW["a.md"] };
  const { folder, start } = scene({ "a.md": OLD["a.md"], "new.md": "Old.\n", ...staged }, "pending");
  await start();
  expect(filesIn(folder)).toEqual(OLD);
});

test.each([
  [6, 1],
  [8, 0],
])("after %i days and no write, a start leaves %i changes in the journal", async (days, count) => {
  const { stateDir, entry, start } = scene(NEW, id);
  const then = new Date(Date.now() - days * 86_400_000);
  utimesSync(join(stateDir, entry), then, then);
  await start();
  expect(readdirSync(join(stateDir, "changes"))).toHaveLength(count);
});

test("a released owed commit is made", async () => {
  const folder = makeFolder();
  commit(folder, "Bo", "2026-01-01", OLD);
  git(folder, ["mv", "old.md", "new.md"]);
  git(folder, ["reset", "--quiet"]);
  writeFiles(folder, { ...NEW, ".git/pagetools/owed.json": fixture("owed.json") });
  git(folder, ["hash-object", "-w", "a.md"]);
  await openWriter(open(folder).brain, { commit: true }, expect.fail);
  expect(git(folder, ["log", "-1", "--format=%an: %s"])).toBe("Ada: Move old.md to new.md\n");
  expect(git(folder, ["status", "--short"])).toBe("");
});
