import fc from "fast-check";
import { expect, test } from "vitest";
import { OWNER } from "../../src/brain/access.js";
import { queryPages } from "../../src/ops/query-pages.js";
import { parseQuery } from "../../src/parser/dataview/query.js";
import { PAGE_START } from "../../src/parser/diagnostic.js";
import { RequestError } from "../../src/platform/errors.js";
import { arityOf } from "../../src/query/builtin.js";
import { functions } from "../../src/query/dataview/functions.js";
import { operators } from "../../src/query/dataview/operators.js";
import { renderResult } from "../../src/results/text/render.js";
import { open } from "../support/in-process.js";

function parse(text) {
  const diagnostics = [];
  return { query: parseQuery(text, PAGE_START, diagnostics), diagnostics };
}

test.each([
  ["LIST SORT a", [], ["sort"]],
  ["LIST SORT sort(a)", [], ["sort"]],
  ["LIST sort(a) SORT a", ["sort(a)"], ["sort"]],
  ["TABLE sort, fromage, limit-x\nWHERE order AND orange", ["sort", "fromage", "limit-x"], ["where"]],
  ["table without\tid a +\n  b, 🎅 as Noël // c\ngroup  by a", ["a + b", "Noël"], ["group"]],
  ['TABLE "http://a" + b FLATTEN a AS "b c" LIMIT 1', ['"http://a" + b'], ["flatten", "limit"]],
])("%j has these columns and commands", (text, columns, commands) => {
  const { query } = parse(text);
  expect(query.fields.map(({ name }) => name)).toEqual(columns);
  expect(query.commands.map(({ kind }) => kind)).toEqual(commands);
});

test.each([
  ["SELECT a", "SELECT", "start with `TABLE`"],
  ["TABEL a", "TABEL", "did you mean `TABLE`?"],
  ["TABLE a FORM #b", "FORM", "did you mean `FROM`?"],
  ["LIST form #b", "form", "did you mean `FROM`?"],
  ["LIST WEHRE a", "WEHRE", "did you mean `WHERE`?"],
  ["TABLE WITHOT ID a", "WITHOT", "did you mean `WITHOUT`?"],
  ["LIST SORT a DECS", "DECS", "did you mean `DESC`?"],
  ["TABLE a, FROM #b", "FROM", "remove the comma"],
  ["LIST map(a, x => x)", ">", "`(x) => x.name`"],
  ["LIST date(<% tp.date.now() %>)", "<", "Templater"],
  ["TABLE a ORDER BY a", "ORDER", "write `SORT`"],
  ["TABLE Due Date", "Date", "`due-date`"],
  ["LIST a, b", ",", "use `TABLE`"],
  ["LIST WHERE a == 1", "=", "one `=`"],
  ["LIST WHERE a = 'b'", "'", "double quotes"],
  ['LIST WHERE a = "b', '"', "close the text"],
  ["LIST WHERE contains(tags, #a)", "#", "a tag is text"],
  ["LIST WHERE a FROM #b", "FROM", "right after"],
  ["TABLE a, limit", "limit", 'row["limit"]'],
  ["LIST FROM books", "books", "double quotes"],
  ['LIST FROM csv("a.csv")', "csv", "no CSV"],
])("%j is wrong at %j", (text, typed, hint) => {
  const [{ column, endColumn, hint: given }] = parse(text).diagnostics;
  expect(text.slice(column - 1, endColumn - 1)).toBe(typed);
  expect(given).toContain(hint);
});

test("a query past a limit is refused, and overflows no stack", () => {
  const long = ["(", "!", "[ ", "(a) => ", "a + ", "a."].map((piece) => `LIST ${piece.repeat(2_500)}a`);
  for (const text of [...long, `LIST FROM ${"-(".repeat(5_000)}`, `LIST ${" ".repeat(20_000)}`])
    expect(parse(text).diagnostics[0].message).toContain("limit");
});

const WORDS =
  'TABLE|LIST|TASK|CALENDAR|WITHOUT ID|FROM|WHERE|SORT|GROUP BY|FLATTEN|LIMIT|AS|DESC|AND|a|é|1|"b"|#c|[[d]]|date(|dur(|2024-01|1 h|=>|//';
const piece = fc.oneof(
  fc.constantFrom(...WORDS.split("|"), ...'()[]{},.:!-+*=<"\\\n'),
  fc.string({ unit: "binary", maxLength: 2 }),
);

test("any text gives a query, or one diagnostic that lies within it", () => {
  const texts = fc.tuple(
    fc.constantFrom("", "TABLE ", "LIST FROM ", "TASK WHERE "),
    fc.array(piece, { maxLength: 8 }),
    fc.constantFrom("", " "),
  );
  const property = fc.property(texts, ([start, pieces, gap]) => {
    const text = start + pieces.join(gap);
    const { query, diagnostics } = parse(text);
    expect(diagnostics).toHaveLength(query ? 0 : 1);
    const lines = text.split(/\r\n?|\n/);
    for (const { endLine, endColumn } of diagnostics)
      expect(endColumn).toBeLessThanOrEqual(lines[endLine - 1].length + 1);
  });
  fc.assert(property, { seed: 16, numRuns: 3_000 });
});

const VALUES = [
  "null",
  "-1.5",
  "99999999999999999999",
  "(0 / 0)",
  "(1 / 0)",
  '""',
  '"a(b"',
  '"yyyy"',
  '"+"',
  "[]",
  "[1, null]",
  "{a: 1}",
];
const FIELDS = [
  "n",
  "file",
  "file.lists",
  "row",
  "rows",
  "[[a#b]]",
  "date(0001-01)",
  "date(now)",
  "dur(-1.5 mo)",
  "((x) => x)",
];
const SYMBOLS = Object.keys(operators).filter((name) => !["!", "negate", "call"].includes(name));

const { expression } = fc.letrec((tie) => ({
  expression: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(...VALUES, ...FIELDS),
    fc
      .tuple(tie("expression"), fc.constantFrom(...SYMBOLS), tie("expression"))
      .map((parts) => `(${parts.join(" ")})`),
    fc.tuple(tie("expression"), tie("expression")).map(([object, index]) => `(${object})[ ${index} ]`),
    {
      weight: 4,
      arbitrary: fc.constantFrom(...Object.entries(functions)).chain(([name, builtin]) => {
        const { least, most } = arityOf(builtin);
        return fc
          .array(tie("expression"), { minLength: least, maxLength: Math.min(most, 3) })
          .map((args) => `${name}(${args})`);
      }),
    },
  ),
}));

test("any query that can be read gives a result or a reason", async () => {
  const { reader } = await open({ "a.md": "n:: 1\n- [ ] b [[a]]\n  - c\n" }).brain.snapshot(OWNER);
  const shapes = fc.constantFrom(
    "TABLE X",
    "LIST SORT X",
    "TASK GROUP BY X",
    "LIST X GROUP BY n",
    "LIST y FLATTEN X AS y",
  );
  const property = fc.asyncProperty(shapes, expression, async (shape, text) => {
    const dataview = shape.replace("X", () => text);
    const outcome = await queryPages(reader.on(reader.today), { dataview }).then(
      (result) => renderResult(result, 40_000),
      (error) => error,
    );
    if (typeof outcome !== "string") expect(outcome, dataview).toBeInstanceOf(RequestError);
    expect(String(outcome), dataview).not.toContain("bad-query");
  });
  await fc.assert(property, {
    seed: 16,
    numRuns: Number(process.env.PROPERTY_RUNS ?? 1_000),
    endOnFailure: true,
  });
});
