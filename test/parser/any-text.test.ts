import fc from "fast-check";
import { expect, test } from "vitest";
import { makePage } from "../../src/brain/page.js";
import { compile } from "../../src/tools/compile.js";
import { viewFences } from "../../src/views/view/standalone.js";

const pageOf = (text) =>
  makePage({ path: "tools/a.md", area: { path: "", role: "content" }, modifiedAt: 0 }, Buffer.from(text));

const pieces = fc.oneof(
  {
    weight: 9,
    arbitrary: fc.constantFrom(
      ..."\n\n\n []{}()\"'\\|,:=#*&!<>-%",
      "---\n",
      "\n```tool\n",
      "\n```tool-test\n",
      "\n```okf-view\n",
      "\n```\n",
      "\ninput: a ",
      "\ninput: b (",
      "enum:",
      "date",
      "number",
      "default=",
      "min=",
      "optional",
      "\nop: list_pages",
      "\narg: where = ",
      "\narg: limit = ",
      "\nview:",
      "\nfilter:",
      "\nwhere: a ",
      "\ncolumns: ",
      "\nwith: ",
      "{{a}}",
      "today+",
      "[[a]]",
      "2026-02-30",
      "constructor",
      "__proto__",
      "1e999",
    ),
  },
  { weight: 1, arbitrary: fc.string({ unit: "binary", maxLength: 4 }) },
);

test("no text makes a parser throw, and every problem has a place in the page", () => {
  const start = fc.constantFrom(
    "",
    "---\n",
    "```tool\n",
    "```tool\ninput: a (",
    "```tool\nview:\n",
    "```okf-view\n",
  );
  const check = (opening, parts) => {
    const page = pageOf(opening + parts.join(""));
    const lastLine = page.text.split("\n").length;
    const isInPage = ({ line, column, endLine, endColumn }) =>
      line > 0 && line <= lastLine && column > 0 && (endLine - line || endColumn - column) >= 0;
    const problems = [compile(page), ...viewFences(page)].flatMap(({ diagnostics }) => diagnostics);
    expect(problems.filter((problem) => !isInPage(problem))).toEqual([]);
  };
  fc.assert(fc.property(start, fc.array(pieces, { maxLength: 40, size: "max" }), check), {
    seed: 2,
    numRuns: 3000,
  });
});

test.each([
  ["quotes", ">".repeat(10_000)],
  ["lists", "- ".repeat(5_000)],
  ["a staircase", Array.from({ length: 400 }, (_, depth) => `${"  ".repeat(depth)}- a`).join("\n")],
  ["endless items", "- a\n".repeat(4_000)],
])("a tool page with hostile %s is refused by name", (_, prose) => {
  const { tool, diagnostics } = compile(pageOf(`\`\`\`tool\ninput: a\n\`\`\`\n${prose}x`));
  expect(tool).toBeUndefined();
  expect(diagnostics.map(({ code }) => code)).toContain("too-large");
});

test.each([
  ["brackets", "![".repeat(100_000)],
  ["braces", "{".repeat(100_000)],
  ["dashes", `\n${"- ".repeat(100_000)}a`],
])("front matter with hostile %s costs the page nothing else", (_, value) => {
  const page = pageOf(`---\na: ${value}\n---\n# Title`);
  expect(page.title).toBe("Title");
  expect(page.diagnostics).toHaveLength(1);
});

test("a page with too much markup keeps its first part and says so", () => {
  const page = pageOf(`# Title\n[[first]]\n\n${"- a\n".repeat(500_000)}`);
  expect(page).toMatchObject({
    title: "Title",
    links: [{ target: "first" }],
    diagnostics: [{ code: "too-complex" }],
  });
});

test("an endless run of combining marks is broken up once", () => {
  const { text } = pageOf(`a${"\u0301\u0323".repeat(1_000_000)}`);
  expect(text.slice(0, 40)).toContain("\u034f");
  expect(pageOf(text).text === text).toBe(true);
});
