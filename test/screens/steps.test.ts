import { expect, test } from "vitest";
import { toolPage } from "../support/folders.js";
import { open } from "../support/in-process.js";
import { screenOf, sketch } from "./sketch.js";

test("a quiet step is not shown, and a used tool's prose and result stand in its place", async () => {
  const blocks = "name: top\nquiet\nview:\nunder: p\n```\n\n```tool\nuse: tool_inner\narg: who = *Eva*";
  const brain = open({
    "p/a.md": "",
    "tools/inner.md": toolPage("input: who\nview:\nunder: p", { prose: "Greet {{who}}." }),
    "tools/outer.md": toolPage(blocks, { front: "steps: true" }),
  });
  const { steps } = (await screenOf(brain, { tool: "tool_outer" })).outcome;
  const shown = steps.map(({ kind, parts }) => (parts ? sketch(parts) : kind)).filter(Boolean);
  expect(shown).toEqual(["<p>Do it.</p>", "<p>Greet *Eva*.</p>", "view"]);
});
