import { expect, test } from "vitest";
import { open } from "../support/in-process.js";

test.each([
  ["Tools/new.md", "`tools` exists"],
  ["people/ADA.md", "`people/ada.md` exists"],
  ["Drafts/new.md", "`drafts` exists"],
])("%s is not made beside a name that differs only in case", async (path, reason) => {
  const brain = open({
    "tools/a.md": "Do it.",
    "people/ada.md": "Ada",
    "drafts/a.md": "Draft",
    "pagetools.json": '{ "ignore": ["drafts"] }',
  });
  expect(await brain.refusal("write_page", { path, content: "Text" })).toContain(reason);
});
