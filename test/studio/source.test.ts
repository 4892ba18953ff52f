import { expect, test } from "vitest";
import { handlersFor } from "../../src/studio/requests.js";
import { open } from "../support/in-process.js";

test("a page's source marks the lines of its front matter and blocks, and not those of an example", async () => {
  const lines = [
    "+++",
    'description = "x"',
    "+++",
    "````md",
    "```tool",
    "```",
    "````",
    "```tool",
    "widget",
    "```",
  ];
  const { brain } = open({ "tools/a.md": lines.join("\n") });
  const { directives } = await handlersFor(brain, undefined).source({ path: "tools/a.md" });
  expect(directives).toEqual([
    { line: 1, endLine: 3 },
    { line: 8, endLine: 10 },
  ]);
});
