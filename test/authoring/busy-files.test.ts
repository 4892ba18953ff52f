import { readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { open } from "../support/in-process.js";

// Only Windows refuses a rename because a file is open, so here the refusal is played.
vi.mock("node:fs", async (original) => {
  const fs = await original();
  return { ...fs, renameSync: vi.fn(fs.renameSync) };
});

test.each(["EPERM", "EBUSY"])("a rename that fails with %s for a moment is tried again", async (code) => {
  const brain = open({ "a.md": "old" });
  const rename = vi.mocked(renameSync).getMockImplementation();
  let failuresLeft = 2;
  vi.mocked(renameSync).mockImplementation((from, to) => {
    if (to.endsWith("a.md") && failuresLeft-- > 0) throw Object.assign(new Error(code), { code });
    rename(from, to);
  });
  await brain.text("write_page", { path: "a.md", old: "old", new: "new" });
  expect([readFileSync(join(brain.folder, "a.md"), "utf8"), failuresLeft]).toEqual(["new", -2]);
  expect(readdirSync(brain.folder)).toEqual(["a.md"]);
});
