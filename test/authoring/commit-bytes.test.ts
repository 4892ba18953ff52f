import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { commit, makeFolder, writeFiles } from "../support/folders.js";
import { open } from "../support/in-process.js";

test("a commit beside someone's edit keeps the committed bytes of their lines, in any encoding", async () => {
  const folder = makeFolder();
  const text = (last) => `Caf\u00e9\n\none\n\ntwo\n\n${last}\n`;
  commit(folder, "Bo", "2026-01-01", { "a.md": Buffer.from(text("old"), "latin1") });
  writeFiles(folder, { "a.md": text("old") });
  await open(folder, { commit: true }).text("write_page", { path: "a.md", old: "old", new: "new" });
  expect(execFileSync("git", ["-C", folder, "show", "HEAD:a.md"], { encoding: "latin1" })).toBe(text("new"));
});
