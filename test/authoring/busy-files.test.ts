import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { open } from "../support/in-process.js";
import { aroundEachStep } from "./disk-steps.js";

// Only Windows refuses a rename because a file is open, so here the refusal is played.
test.each(["EPERM", "EBUSY"])("a rename that fails with %s for a moment is tried again", async (code) => {
  const brain = open({ "a.md": "old" });
  let failuresLeft = 2;
  aroundEachStep({
    before(name, [, to]) {
      if (name === "renameSync" && to.endsWith("a.md") && failuresLeft-- > 0)
        throw Object.assign(new Error(code), { code });
    },
  });
  await brain.text("write_page", { path: "a.md", old: "old", new: "new" });
  expect([readFileSync(join(brain.folder, "a.md"), "utf8"), failuresLeft]).toEqual(["new", -2]);
  expect(readdirSync(brain.folder)).toEqual(["a.md"]);
});
