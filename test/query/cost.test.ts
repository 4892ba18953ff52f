import fc from "fast-check";
import { expect, test } from "vitest";
import { formulaLanguage } from "../../src/query/bases/languages.js";
import { type Builtin, typeOfParameter } from "../../src/query/builtin.js";
import { dataviewLanguage } from "../../src/query/dataview/language.js";
import { open } from "../support/in-process.js";

const FILES = { "a.md": "---\ntags: [a]\n---\n" };
const SIZE = 40_000;
const RUNS = Number(process.env.FUZZ_RUNS ?? 1);

/** Long runs of these are the worst cases of searching, of formats, of collation and of markup. */
const PIECES = ["a", " ", "1", "y M ", "ZZZZ ", "[", "[[a]] ", "a/", ".", "*a_", "<", "\u0301\u0316", "1d "];

type Pools = Record<string, string[]>;

function poolsOf(repeat: (piece: string) => string, mapped: (item: string) => string, small: Pools): Pools {
  const text = PIECES.flatMap((piece) => [repeat(piece), `(${repeat(piece)} + "b" + ${repeat(piece)})`]);
  const list = Object.entries(small).flatMap(([type, items]) =>
    type === "function" ? [] : items.map(mapped),
  );
  list.push(mapped('"[[a]]"'), mapped('"1d"'));
  const any = [...text, ...list, ...list, ...small.link, ...small.date, ...small.duration];
  return { ...small, text, list, any, lazy: any };
}

const SMALL = { number: ["3", "1000000"], boolean: ["true"], map: ['{"a": 1}'] };

const LANGUAGES = {
  formulas: {
    language: formulaLanguage,
    pools: poolsOf(
      (piece) => `"${piece}".repeat(${SIZE})`,
      (item) => `"x".repeat(${SIZE / 10}).split("").map(${item})`,
      {
        ...SMALL,
        date: ["now()"],
        duration: ['duration("1M 2d")'],
        link: ["file", 'link("a")'],
        pattern: ["/(a| )*b/g"],
        function: ["[value, value]"],
      },
    ),
    query: (expression: string) => ({ view: `formula: x = ${expression}\ngroup-by: x\nas: count` }),
  },
  Dataview: {
    language: dataviewLanguage,
    pools: poolsOf(
      (piece) => `("${piece}" * ${SIZE})`,
      (item) => `map(split("x" * ${SIZE / 10}, ""), (x) => ${item})`,
      {
        ...SMALL,
        date: ["date(now)"],
        duration: ["dur(1 month 2 days)"],
        link: ["[[a]]"],
        function: ["(x) => [x, x]"],
      },
    ),
    query: (expression: string) => ({ dataview: `LIST ${expression}` }),
  },
};

test.each(Object.entries(LANGUAGES))(
  "each function of %s answers or meets a limit on large arguments",
  async (_, { language, pools, query }) => {
    const brain = open(FILES);
    const calls: [Builtin, (args: string[]) => string][] = [
      ...Object.entries(language.functions).map(([name, builtin]) => [
        builtin,
        (args) => `${name}(${args.join(", ")})`,
      ]),
      ...Object.values(language.methods)
        .flatMap(Object.entries)
        .map(([name, builtin]) => [builtin, ([first, ...rest]) => `(${first}).${name}(${rest.join(", ")})`]),
      ...Object.entries(language.operators)
        .filter(([name, { parameters }]) => /^\W/.test(name) && parameters.length === 2)
        .map(([name, builtin]) => [builtin, (args) => args.join(` ${name} `)]),
    ];
    expect(calls.length).toBeGreaterThan(70);
    for (const [seed, [{ parameters }, write]] of calls.entries()) {
      const args = fc.tuple(...parameters.map((type) => fc.constantFrom(...pools[typeOfParameter(type)])));
      for (const expression of fc.sample(args, { seed, numRuns: RUNS }).map(write)) {
        const { text, isError } = await brain.call("query_pages", query(expression));
        expect(text, expression).toMatch(isError ? /the limit\.|fails in every row/ : /^(\*\*1\*\*|- )/);
      }
    }
  },
);

const NEEDLE = '"a" * 50000 + "b" + "a" * 50000';

test.each([
  ['durationformat(dur(1 day), padleft("", 100000, "y M "))', "in `durationformat`"],
  [`contains("a" * 4000000, ${NEEDLE})`, "in `contains`"],
  [`containsword("你" * 900000, ${NEEDLE})`, "in `containsword`"],
  [`replace("a" * 2000000, ${NEEDLE}, "")`, "in `replace`"],
  ['icontains(split("x" * 50000, ""), "a" * 1000000)', "in `icontains`"],
  ['reduce(map(split("x" * 50000, ""), (x) => [x]), "+")', "in `+`"],
  ['sort(split("x" * 2000, ""), (x) => "a" * 5000)', "sorting"],
])("Dataview's %s is refused, and the refusal names the cause", async (expression, cause) => {
  const refusal = await open(FILES).refusal("query_pages", { dataview: `LIST length(${expression})` });
  expect(refusal).toContain(`which is the limit. Most of the work is ${cause}.`);
});

test.each([
  ["sort: x", "Sorting by `x`, `title`"],
  ["summary: sum(x)", "Computing `sum(x)`"],
  ["group-by: x", "Grouping by `x`"],
  ["describe: x", "Showing `x`"],
  ["where: x = true", "Filtering by `x`"],
])("a refusal names its step: %s", async (line, step) => {
  const view = `formula: x = "a".repeat(4e6).contains("a".repeat(5e4) + "b" + "a".repeat(5e4))\n${line}`;
  expect(await open(FILES).refusal("query_pages", { view })).toMatch(
    `${step} takes this call past 10,000,000 steps, which is the limit. Most of the work is in \`contains\`.`,
  );
});

test("a condition's search in a long text is charged for too", async () => {
  const brain = open({ "a.md": `# A\n\n${"a".repeat(3_000_000)}\n` });
  const view = `kind: sections\nwhere: text contains ${"a".repeat(5_000)}b${"a".repeat(5_000)}`;
  expect(await brain.refusal("query_pages", { view })).toContain("Most of the work is in `contains`.");
});
