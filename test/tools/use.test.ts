import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findTool } from "../../src/tools/toolbox.js";
import { daysAgo, toolPage } from "../support/folders.js";
import { open, pathsIn } from "../support/in-process.js";
import { stepsPage } from "../support/tool-pages.js";

const BOOK = toolPage(
  "input: who\ninput: most (integer, default=9, min=1)\nview:\nwhere: owner = {{who}}\nlimit: {{most}}",
  { prose: "The book of {{who}}:" },
);
const pages = {
  "oak.md": "---\nowner: Ada\narr: 9\n---\n",
  "elm.md": "---\nowner: Bruno\narr: 5\n---\n",
  "tools/book.md": BOOK,
};
const using = (block, more = {}) => open({ ...pages, "tools/t.md": toolPage(block), ...more });
const errorsOf = async (brain) =>
  (await brain.report()).diagnostics.map(
    ({ path, code, message, hint }) => `${path} ${code} ${message} ${hint}`,
  );

test("a used tool's instructions and results stand in place, with its own values", async () => {
  const tool = stepsPage(
    "For {{who}}.",
    { block: "input: who\nuse: tool_book\narg: who = Bruno" },
    { block: "name: own\nquiet\nuse: book\narg: who = {{who}}" },
    "Own: {{own.arr}}",
  );
  const text = await open({ ...pages, "tools/t.md": tool }).text("tool_t", { who: "Ada" });
  expect(text).toMatch(
    new RegExp(
      String.raw`^For Ada\.\n\nThe book of Bruno:\n\n.*elm\.md.*\n\nOwn: 9\n\nToday is ${daysAgo(0)}\.$`,
      "s",
    ),
  );
  expect(text).not.toMatch(/oak|book of Ada/);
});

test("an input that is left out leaves the used tool its default, and a failure names the tool", async () => {
  const brain = using("input: n (integer, optional)\nuse: tool_book\narg: who = Ada\narg: most = {{n}}");
  expect(await brain.paths("tool_t")).toEqual(["oak.md"]);
  expect(await brain.refusal("tool_t", { n: 0 })).toMatch(/^Step 1 \(`tool_book`\): `most` takes/);
});

test("an argument never becomes syntax in the used tool", async () => {
  const brain = using("input: x\nuse: tool_book\narg: who = {{x}}");
  const piece = fc.constantFrom(
    "{{who}}",
    "{{most}}",
    "{{x}}",
    "\narg: most = 0",
    "\nuse: tool_t",
    " or arr > 0",
    '"',
    "$&",
    "Ada",
  );
  const staysData = async (pieces) => {
    const x = `${pieces.join("")}!`;
    const text = await brain.text("tool_t", { x });
    expect(text).toContain(`The book of ${x}:`);
    expect(pathsIn(text)).toEqual([]);
  };
  await fc.assert(fc.asyncProperty(fc.array(piece), staysData), { seed: 5, numRuns: 60 });
});

describe("a tool is not served", () => {
  test.each([
    ["use: tool_bok", "bad-use There is no page tool `tool_bok`. did you mean `tool_book`"],
    ["use: delete_page\narg: path = oak", "bad-use There is no page tool `delete_page`"],
    ["use: read_page", "`op: read_page`"],
    ["op: tool_book", "`use: tool_book`"],
    ["use: tool_t", "cannot use itself"],
    ["use: tool_book", "missing-arg `tool_book` needs `who`"],
    ["use: tool_book\narg: whom = Ada", "unknown-arg"],
    ["use: tool_book\narg: who = Ada\narg: who = Bo", "given twice"],
    ["use: tool_book\narg: who = Ada\narg: most = 0", "bad-arg `most` takes a whole number from 1"],
    ["use: tool_book\narg: who = Ada\narg: most = {{today}}", "of type integer"],
    ["input: x (optional)\nuse: tool_book\narg: who = {{x}}", "would have no value"],
    ["use: tool_book\narg: who = Ada\nop: list_pages", "repeated-op"],
  ])("with %j", async (block, words) => {
    const brain = using(block);
    expect(await errorsOf(brain)).toEqual([expect.stringContaining(words)]);
    expect(await brain.refusal("tool_t")).toContain("cannot be called");
    expect(await brain.text("run_tool")).not.toContain("tool_t");
  });

  test("in a circle, nor is one that uses it", async () => {
    const brain = using("use: tool_a", {
      "tools/a.md": toolPage("use: tool_b"),
      "tools/b.md": toolPage("use: tool_a"),
    });
    expect(await errorsOf(brain)).toEqual([
      expect.stringContaining("circle: `tool_a` → `tool_b` → `tool_a`"),
      expect.stringContaining("circle: `tool_b` → `tool_a` → `tool_b`"),
      expect.stringContaining("`tool_a` (`tools/a.md`) is not served"),
    ]);
  });

  test("if it uses one past the limit", async () => {
    const fillers = Array.from({ length: 23 }, (_, n) => [`tools/f${n}.md`, toolPage("op: list_pages")]);
    const brain = using("use: tool_z", {
      ...Object.fromEntries(fillers),
      "tools/z.md": toolPage("op: list_pages"),
    });
    expect(await brain.refusal("tool_t")).toContain("`tool_z` (`tools/z.md`) is not served");
    expect(await brain.refusal("tool_z")).toContain("at most 25");
  });

  test.each([
    [1, 6, "at most 5 deep"],
    [8, 2, "at most 40 blocks"],
  ])("that uses %i tools at each of %i levels", async (width, depth, words) => {
    const chain = Array.from({ length: depth }, (_, n) => [
      `tools/n${n}.md`,
      stepsPage(...Array(width).fill({ block: `use: tool_n${n + 1}` })),
    ]);
    const brain = open({ ...Object.fromEntries(chain), [`tools/n${depth}.md`]: toolPage("op: list_pages") });
    expect(await brain.refusal("tool_n0")).toContain(words);
    expect(await brain.text("tool_n1")).toContain("Found");
  });

  test("whose instructions, with those it uses, would not fit a result", async () => {
    const long = (block) => toolPage(block, { prose: "word ".repeat(3_000) });
    const brain = open({ "tools/a.md": long("use: tool_b"), "tools/b.md": long("op: list_pages") });
    expect(await brain.refusal("tool_a")).toContain("20,000 bytes of instructions");
  });
});

describe("when the used page changes", () => {
  const renamed = BOOK.replaceAll("who", "person");

  test("its users are checked again, and follow it", async () => {
    const brain = using("use: tool_book\narg: who = Ada");
    expect(await brain.paths("tool_t")).toEqual(["oak.md"]);
    writeFileSync(join(brain.folder, "tools/book.md"), renamed);
    expect(await brain.refusal("tool_t")).toContain("has no input `who`");
    writeFileSync(join(brain.folder, "tools/book.md"), BOOK.replace("owner =", "owner !="));
    expect(await brain.paths("tool_t")).toContain("elm.md");
  });

  test("a draft names those that it would break, and a move that would is refused", async () => {
    const brain = using("use: tool_book\narg: who = Ada");
    expect(await brain.text("check_tool", { source: renamed, path: "tools/book.md" })).toContain(
      "It would break the `use` in `tool_t` (tools/t.md)",
    );
    expect(await brain.refusal("move_page", { path: "tools/book.md", to: "tools/ledger.md" })).toContain(
      "`tool_t`",
    );
  });
});

test("a hidden tool is a missing one", async () => {
  const tool = { "tools/t.md": toolPage("use: tool_book\narg: who = Ada") };
  const { "tools/book.md": _, ...rest } = pages;
  const { brain } = open({ ...pages, ...tool });
  const saved = await brain.snapshot();
  // A caller's reader, which lacks the used page, on a brain that has it.
  const { reader } = saved.overlay(new Map([["tools/book.md", undefined]]));
  const missing = await open({ ...rest, ...tool }).refusal("tool_t");
  expect(() => findTool({ reader, wholeBrain: saved.wholeBrain }, "t")).toThrow(missing);
});

test("a draft can use a saved tool, and is not saved with a wrong `use`", async () => {
  const brain = open(pages);
  expect(await brain.text("check_tool", { source: toolPage("use: tool_book\narg: who = Ada") })).toContain(
    "oak.md",
  );
  expect(
    await brain.refusal("write_page", { path: "tools/t.md", content: toolPage("use: tool_book") }),
  ).toContain("needs `who`");
});
