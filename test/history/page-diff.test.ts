import fc from "fast-check";
import { expect, test } from "vitest";
import { diffPages } from "../../src/history/diff/page-diff.js";

const shown = (before, after) =>
  diffPages(before, after).map((change) =>
    change.kind === "field"
      ? `${change.key}: ${change.before} → ${change.after}`
      : `${change.heading}${change.kind === "added" ? "+" : "-"}${change.text}`,
  );

test.each([
  ["a rewrapped paragraph", "a b\nc d e\n", "a b c\nd\ne\n", []],
  ["a rewrapped item and quote", "- a b\n  c\n\n> d e\n> f\n", "- a\n  b c\n\n> d\n> e f\n", []],
  ["rewrapped Japanese", "予算は\n十分です\n", "予算は十分\nです\n", []],
  ["a wrap before a year", "as of\n2020. It was\n", "as of 2020. It\nwas\n", []],
  ["blank lines", "# A\nb\n", "# A\n\n\nb", []],
  ["one word in a rewrapped paragraph", "a b\nc d\ne f\ng h\n", "a b c\nd e X\ng h\n", ["-e f", "+d e X"]],
  ["a word put in a wrapped line", "a b\nc d\n", "a b\nc X d\n", ["-c d", "+c X d"]],
  ["a line put in a paragraph", "a b\nc d\n", "a b\nX\nc d\n", ["+X"]],
  ["items joined", "- a\n- b\n", "- a - b\n", ["-- a", "-- b", "+- a - b"]],
  ["an item indented", "- a\n- b\n", "- a\n  - b\n", ["-- b", "+  - b"]],
  ["code rewrapped", "```\n# a\nb\n```\n", "```\n# a b\n```\n", ["-# a", "-b", "+# a b"]],
  ["indented code rewrapped", "    a\n    b\n", "    a b\n", ["-    a", "-    b", "+    a b"]],
  [
    "a task moved",
    "# Open\n- a\n- b\n# Done\n",
    "# Open\n# Done\n- a\n- b\n",
    ["Open-- a", "Open-- b", "Done+- a", "Done+- b"],
  ],
  ["a renamed heading", "# A\nb\n", "# C\nb\n", ["A-# A", "C+# C"]],
  ["an underlined heading", "A\n===\nb\n", "A\n===\nc\n", ["A-b", "A+c"]],
  ["fields reordered and quoted", "---\na: 1\nb: [x]\n---\n", "---\nb:\n  - x\na: '1'\n---\n", []],
  [
    "fields",
    "---\na: 1\nm: {x: 1, y: 2}\ngone: [p, q]\n---\n",
    "---\na: 1.0\nm: {x: 1, y: 3}\nnew: n\n---\n",
    ["a: 1 → 1.0", "m.y: 2 → 3", "new: undefined → n", "gone: [p, q] → undefined"],
  ],
  ["a plain value", "---\na: 1\nb: x y\n---\nc\n", "---\na: 1\nb: z\n---\nd\n", ["b: x y → z", "-c", "+d"]],
  ["a value that goes on", "---\na: x\n  y\n---\n", "---\na: z\n  y\n---\n", ["a: x y → z y"]],
  ["plain fields swapped", "---\na: 1\nb: 2\n---\n", "---\nb: 2\na: 1\n---\n", []],
  ["front matter that is not read", "---js\na: 1\n---\n", "---js\na: 2\n---\n", ["-a: 1", "+a: 2"]],
])("%s", (_, before, after, expected) => {
  expect(shown(before, after)).toEqual(expected);
});

test("however a paragraph is wrapped, it shows a change only if a word changed", () => {
  const words = fc.array(fc.constantFrom("the", "plan", "is", "late"), { minLength: 1, maxLength: 30 });
  const wrap = (list, width) =>
    list
      .map((word, index) => word + ((index + 1) % width ? " " : "\n"))
      .join("")
      .trim();
  const width = fc.integer({ min: 1, max: 9 });
  const property = fc.property(words, width, width, fc.nat(), (list, before, after, at) => {
    expect(shown(wrap(list, before), wrap(list, after))).toEqual([]);
    const changed = list.with(at % list.length, "NEW");
    expect(shown(wrap(list, before), wrap(changed, after)).join()).toContain("NEW");
  });
  fc.assert(property, { seed: 15, numRuns: 300 });
});

test("a long page with many edits shows no unchanged line", () => {
  const page = (mark) =>
    Array.from({ length: 9_000 }, (_, line) => `- ${line}${line % 3 ? "" : mark}`).join("\n");
  expect(diffPages(page(""), page("!"))).toHaveLength(6_000);
});
