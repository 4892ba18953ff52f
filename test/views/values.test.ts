import { describe, expect, test } from "vitest";
import { FILE_FIELDS } from "../../src/parser/view/field.js";
import { toolPage } from "../support/folders.js";
import { open, pathsIn } from "../support/in-process.js";

/** Pages `a.md`, `b.md` and so on, each with one of these values as its field `n`. */
const pagesWith = (values: string[]) =>
  Object.fromEntries(values.map((value, index) => [`${"abcdef"[index]}.md`, `---\nn: ${value}\n---\n`]));
const ask = (view: string, values: string[], others = {}) =>
  open({ ...pagesWith(values), ...others }).text("query_pages", { view });
const namesIn = (text: string) =>
  pathsIn(text)
    .map((path) => path[0])
    .join("");

const NEEDS = ["155, 712", "155", "1559, 2718", "2", "2718,2930", "1,2,3"];
const MONEY = ["¥900", "$5", "€4", "7 EUR", "€2", "3"];
const TIMES = ["45 minutes", "2 Hours", "1h 30m", "30m", "1 day"];

test.each([
  ["where: n = 155", NEEDS, "ab"],
  ["where: n contains 2", NEEDS, "df"],
  ["where: n contains 2718", NEEDS, "ce"],
  ['where: n = "155, 712"', NEEDS, "a"],
  ['formula: x = n.split(", ").length\nwhere: x = 2', NEEDS, "ac"],
  ["where: n = 10", ["10.00", "1e1", "100"], "ab"],
  ["where: n = 12345678901234567890", ["12345678901234567890", "12345678901234567891"], "a"],
  ["where: n > 7.4", ["7,5", "7,25", "0,125", "1,250"], "ad"],
  ["where: n > €3", MONEY, "cd"],
  ["where: not n > €3", MONEY, "ef"],
  ["where: n > 4", MONEY, "abd"],
  ["where: n = €7", MONEY, "d"],
  ["where: n > $1", ["15%", "$2"], "b"],
  ["where: n > 3 USD", MONEY, "b"],
  ["where: n > $3", ["5 USD", "5 CAD", "5 EUR", "500 JPY"], "ab"],
  ["where: n > 3 USD", ["5 USD", "5 CAD"], "a"],
  ["sort: n", MONEY, "ecdabf"],
  ["sort: n desc", MONEY, "dceabf"],
  ["sort: n desc", ["$5", "7", "$9"], "cba"],
  ["sort: n desc", ["€1", "$5", "70", "90"], "dcab"],
  ["sort: n", TIMES, "dacbe"],
  ["where: n > 1 hour", TIMES, "bce"],
  ["where: n < 2 days and n >= 90 min", TIMES, "bce"],
  ["where: n = 120 minutes", TIMES, "b"],
  ["sort: n", ["2024-03-01 23:00:00 -0800", "2024-03-02 08:00:00 +0900"], "ba"],
  ["where: n > 2024-03-02T00:00Z", ["2024-03-01 23:00:00 -0800", "2024-03-02 08:00:00 +0900"], "a"],
  ["where: n < 2024-03-02", ["2024-03-01 23:00:00 -0800", "2024-03-02 08:00:00 +0900"], "a"],
])("%j over %j selects %j", async (view, values, names) => {
  expect(namesIn(await ask(view, values))).toBe(names);
});

test("times sort by the instant in the hour that the clocks show twice", async () => {
  const times = ["2024-10-27T02:10+01:00", "2024-10-27T02:50+02:00"];
  expect(namesIn(await ask("sort: n", times, { "pagetools.json": '{ "timeZone": "Europe/Berlin" }' }))).toBe(
    "ba",
  );
});

test.each([
  ["sum", ["$100", "¥10000", "$5.50", "3"], "$105.50, ¥10,000, 3"],
  ["sum", ["$100", "3"], "$103"],
  ["max", ["$100", "¥10000", "$5"], "$100, ¥10000"],
  ["average", ["$10", "$10", "$11"], "$10.33"],
  ["average", ["$10.25", "$10.51", "$1"], "$7.25"],
  ["sum", ["7,5", "10,25", "3"], "20.75"],
  ["sum", ["45 minutes", "2 hours"], "2 hours, 45 minutes"],
  ["sum", ["20h", "10 hrs", "30m"], "30 hours, 30 minutes"],
  ["average", ["3 hours", "4 hours"], "3 hours, 30 minutes"],
  ["sum", ["1 week", "36 hours"], "8 days, 12 hours"],
  ["sum", ["9 months", "6 months"], "1 year, 3 months"],
  ["unique", ["1 hour", "60 minutes"], "1"],
  ["unique", ["€5", "5 EUR", "$5"], "2"],
])("the %s of %j is %s", async (summary, values, figure) => {
  expect(await ask(`summary: ${summary}(n)\nas: count`, values)).toBe(
    `**${values.length}** pages · ${summary}(n): ${figure}`,
  );
});

test.each([
  ["where: n != actve", ["active", "done"], "No row here has `actve` in `n`. Hint: did you mean `active`?"],
  ["where: n in [done, closed]", ["active", "done"], "`closed` in `n`. Hint: it has `active`, `done`"],
  ["where: n contains grean", ["[green, red]"], "did you mean `green`?"],
  ["where: n = [[Adelle]]", ['"[[Adele]]"'], "did you mean `Adele`?"],
  [
    "where: n = 2019",
    ["2019-04-13"],
    "`2019` is read as a number, which `n` never is here. Hint: it is a date",
  ],
  ["where: n = 1.1", ["1.10"], "`1.10` is taken for `1.1`, which it equals as a number."],
  ["where: n != 1.1", ["1.10"], "`1.10` is taken for `1.1`"],
  ["group-by: n", ["1.1", "1.10"], "`1.10` is taken for `1.1`"],
  ["group-by: n", ["Ada, Bo", "Bo, Cy", "Ada"], 'add `formula: item = n.split(",")`'],
  ["summary: unique(n)", ["Ada, Bo", "Bo, Cy", "Ada"], "look like lists"],
  ["where: n = Ada", ["Ada, Bo", "Ada"], "Some rows have `Ada` among others"],
  ["sort: n", ["$5", "€4"], "mixes currencies (`$`, `€`), and puts each apart"],
  ["where: n > €3", ["$5", "€4"], "which is in another currency, in 1 row: `$5` in `a.md`."],
  ['formula: x = n > "€3"\ncolumns: x', ["$5"], "`$` and `€` have no rate of exchange"],
  ["formula: x = n.sort()\ncolumns: x", ["[$5, €4]"], "`$` and `€` have no rate of exchange"],
  ["formula: x = n.unique().length\ncolumns: x", ["[€5, 5 EUR]"], "| 1 |"],
])("%j over %j says %j", async (view, values, note) => {
  expect(await ask(view, values)).toContain(note);
});

test("the advice on a text with commas gives a group for each item", async () => {
  const view = 'formula: item = n.split(",")\ngroup-by: item\nas: count';
  expect(await ask(view, ["Ada, Bo", "Bo, Cy", "Ada"])).toBe("**3** pages\n\n- Ada: 2\n- Bo: 2\n- Cy: 1");
});

test("a duration is no date", async () => {
  const view = "where: n < 7 days";
  expect(await open(pagesWith(["2024-03-01"])).refusal("query_pages", { view })).toContain("is not a date");
});

describe("a search", () => {
  const files = { "a.md": "Account abstraction.\n", "b.md": "An account.\n", "c.md": "Abstraction.\n" };
  const search = (lines: string) => open(files).text("query_pages", { view: lines });

  test.each(["as: count", "group-by: title", "summary: count", "sort: title"])(
    "with %j covers only pages with every word",
    async (line) => {
      const text = await search(`search: account abstraction\n${line}`);
      expect(text).toMatch(/\*\*1\*\*|a\.md/);
      expect(text).not.toMatch(/[bc]\.md|partial/);
    },
  );

  test("in a plain list marks the partial matches", async () => {
    const text = await search("search: account abstraction");
    expect(text).toContain("- [a](a.md)\n");
    expect(text).toContain("- [b](b.md) — partial match\n");
    expect(text).toContain("1 page here has every word of the search.");
  });

  test("says what it leaves out, and an input leaves out nothing", async () => {
    expect(await search("search: account -abstraction")).toMatch(
      /^- \[b\]\(b.md\)\n\n.*`abstraction`.* left out/,
    );
    const tool = toolPage("input: x\nview:\nsearch: account {{x}}\nsort: title");
    expect(await open({ ...files, "tools/t.md": tool }).paths("tool_t", { x: "-abstraction" })).toEqual([
      "a.md",
    ]);
  });
});

describe("a file's fields", () => {
  const files = {
    "a.md": "---\ncreated: 2020-02-03\nstatus: open\n---\n# A\n\n## Risks\n\n#x/y [[b]]\n",
    "b.md": "# B\n\nNo risks.\n",
  };
  const table = (lines: string) => open(files).text("query_pages", { view: `${lines}\nas: table` });

  test("are the same in a column as in a formula", async () => {
    const names = [...FILE_FIELDS.keys()].filter((name) => !["file.folder", "file.backlinks"].includes(name));
    const formulas = names.map((name, index) => `formula: f${index} = ${name}`);
    const brain = open(files);
    const rowsOf = async (view: string) =>
      (await brain.text("query_pages", { view: `${view}\nas: table` })).split("\n").slice(2);
    expect(await rowsOf(`columns: ${names.join(", ")}`)).toEqual(
      await rowsOf(`${formulas.join("\n")}\ncolumns: ${names.map((_, index) => `f${index}`).join(", ")}`),
    );
  });

  test.each([
    ["where: not (file.headings contains Risks)", "b"],
    ["where: file.tags = x", "a"],
    ["where: file.links = b", "a"],
    ["where: file.properties.status = open", "a"],
    ["where: file.name = B", "b"],
    ["sort: file.size", "ba"],
    ["where: file.created = 2020-02-03 and file.ctime = 2020-02-03", "a"],
  ])("%j selects %j", async (view, names) => {
    expect(namesIn(await table(view))).toBe(names);
  });
});

test.each([
  ["sown + wait", "2023-04-29"],
  ["wait", "4 weeks"],
  ['[contains("155, 712", 155), contains("155, 712", 15)]', "true, false"],
  ["(date(2024-03-30) - date(2024-03-01)).days", "29"],
  ["(date(2024-03-01) - date(2024-01-01)).days", "60"],
  ["date(2024-02-01) - date(2024-01-01) > dur(30 days)", "true"],
  ["date(2024-02-01) - date(2024-01-01) = dur(1 month)", "true"],
  ["sum([dur(2 weeks), dur(2 weeks)]).days", "28"],
  ['durationformat(date(2024-02-01) - date(2024-01-01), "d")', "31"],
])("in Dataview, %s is %s", async (expression, cell) => {
  const brain = open({ "a.md": "sown:: 2023-04-01\nwait:: 28 days\n" });
  expect(await brain.text("query_pages", { dataview: `LIST WITHOUT ID ${expression}` })).toBe(`- ${cell}`);
});
