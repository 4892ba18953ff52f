import { expect, test } from "vitest";
import { toolPage } from "../support/folders.js";
import { open } from "../support/in-process.js";

const files = { "tools/a.md": toolPage("op: list_pages"), "tools/b.md": toolPage("use: tool_a") };

test.each([
  ["write_page", { set: { "tool-name": "other" } }],
  ["write_page", { set: { tool: false } }],
  ["delete_page", {}],
])("%s %j names the tool whose `use` it breaks", async (name, args) => {
  expect(await open(files).text(name, { path: "tools/a.md", ...args })).toContain(
    "breaks the `use` in `tool_b`",
  );
});
