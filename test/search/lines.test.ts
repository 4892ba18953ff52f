import fc from "fast-check";
import { expect, test } from "vitest";
import { fillPattern, readPattern } from "../../src/parser/pattern.js";
import { Budget } from "../../src/platform/budget.js";
import { LineSearch } from "../../src/search/lines/line-search.js";

async function found(pattern: string, content: string | Buffer) {
  const read = readPattern(pattern);
  if ("problem" in read) throw new Error(read.problem);
  const search = new LineSearch(read, "all matches", new Budget());
  const lines = [];
  await search.scan("a.md", Buffer.from(content), ({ line, matches }) => lines.push([line, ...matches]));
  return search.note ? [...lines, search.note] : lines;
}

const { pattern: patterns } = fc.letrec((tie) => ({
  atom: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(
      "a",
      "b",
      "B",
      "ab",
      "1",
      "я",
      "é",
      "中",
      "😀",
      " ",
      ".",
      "\\d",
      "\\s",
      "[ab]",
      "[^a]",
      "[aя]",
    ),
    fc.tuple(fc.constantFrom("(", "(?:"), tie("pattern")).map(([open, inner]) => `${open}${inner})`),
  ),
  element: fc.oneof(
    { maxDepth: 2 },
    {
      weight: 6,
      arbitrary: fc
        .tuple(tie("atom"), fc.constantFrom("", "", "", "?", "*", "+", "+?", "{2}", "{0}", "{1,2}"))
        .map((parts) => parts.join("")),
    },
    fc.constantFrom("^", "$"),
    fc
      .tuple(fc.constantFrom("(?=", "(?!", "(?<=", "(?<!"), tie("atom"))
      .map(([open, inner]) => `${open}${inner})`),
  ),
  pattern: fc
    .array(fc.array(tie("element"), { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 2 })
    .map((alternatives) => alternatives.map((elements) => elements.join("")).join("|")),
}));

test("the lines and matches are those of JavaScript's own engine", async () => {
  const lineOf = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
  const lines = fc.array(fc.oneof(lineOf("a", "b", "B", "1", " "), lineOf("a", "b", "я", "Я", "é", "中")), {
    minLength: 12,
    maxLength: 12,
  });
  const property = fc.asyncProperty(patterns, fc.boolean(), lines, async (pattern, ignoresCase, texts) => {
    const own = new RegExp(pattern, ignoresCase ? "giu" : "gu");
    const expected = texts
      .map((text, index) => [index + 1, ...(text.match(own) ?? [])])
      .filter(({ length }) => length > 1);
    const withText = (all) => all.map((line) => line.filter((match) => match !== ""));
    const actual = await found(`${ignoresCase ? "(?i)" : ""}${pattern}`, `${texts.join("\n")}\n`);
    expect(withText(actual)).toEqual(withText(expected));
  });
  await fc.assert(property, { seed: 28, numRuns: 400 });
});

test.each([
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["CR", (text) => text.replaceAll("\n", "\r")],
  ["a byte-order mark", (text) => `\uFEFF${text}`],
  ["UTF-16", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
  ["separate accents", (text) => text.normalize("NFD")],
])("a file with %s has the same lines", async (_, save) => {
  expect(await found("^café \\d$", save("café 1\n\ncafe 2\ncafé 3"))).toEqual([
    [1, "café 1"],
    [4, "café 3"],
  ]);
});

test.each([
  ["\\bcafé\\b", "cafés, café, café", ["café", "café"]],
  ["\\w+", "Müller, Жук", ["Müller", "Жук"]],
  ["[\\W_]+", "é_ è", ["_ "]],
  ["(?i)ΟΔΟΣ", "οδος", ["οδος"]],
  ["\\#a\\-b\\ c", "#a-b c", ["#a-b c"]],
  ["\\b(\\w+) \\1\\b", "is the the end", ["the the"]],
  [" +$", "a b  ", ["  "]],
])("%s in %j", async (pattern, text, matches) => {
  expect(await found(pattern, text)).toEqual([[1, ...matches]]);
});

test("lines keep their numbers in a file that is sifted in parts", async () => {
  const filler = "nothing to see\n".repeat(50_000);
  expect(await found("OPS-\\d", `${filler}${filler}OPS-1\n${filler}OPS-2`)).toEqual([
    [100_001, "OPS-1"],
    [150_002, "OPS-2"],
  ]);
});

test("a value is plain text wherever it stands", async () => {
  const values = fc.string({ unit: fc.constantFrom(..."a2.*+?()[]{}|^$\\-,😀"), minLength: 1 });
  const property = fc.asyncProperty(values, async (literal) => {
    const text = `${literal}\n${literal}${literal}\nz`;
    const between = (before, after) =>
      fillPattern({ parts: [before, { name: "x" }, after] }, new Map([["x", literal]]));
    expect(await found(between("^", "{2}$"), text)).toEqual([[2, literal + literal]]);
    expect(await found(between("[^", "]"), text)).toEqual([[3, "z"]]);
  });
  await fc.assert(property, { seed: 28, numRuns: 100 });
});

test("a line on which a pattern runs away is named, and many such lines end the search", async () => {
  const trap = `${"a".repeat(50)}!\n`;
  expect(await found("(a+)+$", `${trap}aa`)).toEqual([
    [2, "aa"],
    expect.stringContaining("line 1 of `a.md`"),
  ]);
  await expect(found("(a+)+$", trap.repeat(1_000))).rejects.toThrow("too long on many lines");
});

test("a pattern that the built-in engine is slow to compile is matched", async () => {
  expect(await found(`^${"(?:a?|b?)".repeat(30)}c`, "c")).toEqual([[1, "c"]]);
  expect(await found("\\p{L}".repeat(10), "Жукжукжукж")).toEqual([[1, "Жукжукжукж"]]);
});

test("a leading `.*` takes one pass over a long line", async () => {
  expect(await found(".*roof.*leak", `${"a word ".repeat(5_000)}leak roof\nroof leak`)).toEqual([
    [2, "roof leak"],
  ]);
});

test("other work goes on while one long line is searched", async () => {
  let hadTurn = false;
  setImmediate(() => {
    hadTurn = true;
  });
  expect(await found("OPS-\\d+\\b", `${"word ".repeat(200_000)}OPS-7`)).toEqual([[1, "OPS-7"]]);
  expect(hadTurn).toBe(true);
});
