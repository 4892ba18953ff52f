import fc from "fast-check";
import { expect, test } from "vitest";
import { LIMITS } from "../../src/platform/limits.js";
import { formulaReference } from "../../src/query/bases/reference.js";
import { toolPage } from "../support/folders.js";
import { open } from "../support/in-process.js";

const FILES = {
  "pagetools.json": '{ "timeZone": "Europe/Berlin" }',
  "deals/Acme.md": `---
arr: $1,200
cost: €300
seats: 8
zip: 01234
tier: Gold
renews: 2027-03-31
due date: 2027-01-05
owner: "[[Ada]]"
tags: [sales/emea]
sizes: [3, 10, 2]
address: { city: Bonn }
---
See [[Nowhere]] and ![[logo.png]]. #urgent
`,
  "people/Ada.md": "---\nteam: North\n---\n[[Acme]]",
};

const view = (...lines) => ["under: deals", ...lines, "as: table", "columns: x"].join("\n");

/** Each formula's cell, and what the result says below the table. */
async function resultsOf(formulas: string[]) {
  const brain = open(FILES);
  const results = {};
  for (const formula of formulas) {
    const { text } = await brain.call("query_pages", { view: view(`formula: x = ${formula}`), path: "Ada" });
    results[formula] = text
      .replace(/^\| x \|\n.*\n\| (.*) \|/, "$1")
      .replace(/\n+/g, " ")
      .trim();
  }
  return results;
}

test.each(
  Object.entries({
    operators: {
      "2 + 3 * 4 - -1": "15",
      "(2 + 3) * 4 % 7": "6",
      "0.1 + 0.2": "0.3",
      "1 < 2 == true && !(2 <= 1) || false": "true",
      '"Gold" == tier && "gold" != tier': "true",
      '"8" == seats': "true",
      '"a" + 1 + true': "a1true",
      "[1] + [2, 3]": "1, 2, 3",
      'false && number("many")': "false",
      'if(seats > 5, “large”, number("many"))': "large",
      "arr / seats": "$150",
      "arr / 7": "$171.43",
      "[arr, cost, arr].sum()": "$2,400, €300",
      '"No. " + zip': "No. 01234",
    },
    null: {
      "null + 1": "",
      '"a" + null': "",
      "null > 1": "",
      "null == null": "true",
      "null != 0": "true",
      'null.contains("a").lower()': "",
      "null.length": "",
      "null.isEmpty()": "true",
      "if(null, 1)": "",
      "date(null)": "",
      "[1][4]": "",
    },
    names: {
      'note["due date"].day': "5",
      "note.TIER": "Gold",
      "address.city + address['city']": "BonnBonn",
      "owner.team": "North",
      "owner.asFile().folder": "people",
      "owner == this && this.team == owner.team": "true",
      "[file.name, file.basename, file.ext, file.folder, file.path]": "Acme, Acme, md, deals, deals/Acme.md",
      "file.tags": "#sales/emea, #urgent",
      'file.hasTag("other", "#Sales") && !file.hasTag("sal") && tags.contains("sales")':
        "true No page has the tag `other`. No page has the tag `sal`.",
      'file.inFolder("deals/") && !file.inFolder("deal")':
        "true No page is under `deal`. Hint: did you mean `deals/`?",
      'file.hasProperty("tier") && !file.hasProperty("team")': "true",
      'file.hasLink(this) && file.hasLink("Nowhere") && !file.hasLink("Acme")': "true",
      "owner.linksTo(file)": "true",
      "file.links": "[Ada](people/Ada.md), Nowhere, logo.png",
      "file.embeds": "logo.png",
      "file.backlinks": "[Ada](people/Ada.md)",
      'link("Ada", "her")': "[her](people/Ada.md)",
      'file("people/Ada.md").properties.team': "North",
      "{}.constructor": "`.constructor` has no value here.",
      "this.taem": "`this.taem` has no value here. Hint: did you mean `team`?",
      "[owner].map(value.taem)": "`value.taem` has no value here. Hint: did you mean `team`?",
      formula: "",
      '{"__proto__": 1}.keys()': "\\_\\_proto\\_\\_",
    },
    texts: {
      '" Ab ".trim().lower().repeat(2).reverse()': "baba",
      '"ada o\'neil".title()': "Ada O'neil",
      '"pages".slice(1, -1).length': "3",
      '"1-2-3".split("-", 2)': "1, 2",
      '"1-2-3".replace("-", "$&")': "1$&2$&3",
      '"1-2-3".replace(/-/, "+")': "1+2-3",
      '"a1 b2".replace(/(\\w)(\\d)/g, "$2$1")': "1a 2b",
      '"a1b22c".split(/\\d+/)': "a, b, c",
      'tier.containsAll("G", "d") && tier.containsAny("x", "o") && tier.startsWith("Go") && !tier.endsWith("D")':
        "true",
      "/^gold$/i.matches(tier)": "true",
      '"aab 1200".replace(/(\\w)\\1(?=b)|(?<=\\d)(?=\\d{3}$)/g, "$1.")': "a.b 1.200",
      'escapeHTML("1 < 2").length': "8",
    },
    numbers: {
      "[(-1.5).abs(), 1.2.ceil(), 1.8.floor(), 2.5.round(), 1.256.round(2)]": "1.5, 2, 1, 3, 1.26",
      "seats.toFixed(2)": "8.00",
      '[number("2.50"), number(true), min(4, 2), max(4, 2)]': "2.5, 1, 2, 4",
      'seats.isType("number") && !seats.isType("string") && !0.isTruthy()': "true",
    },
    lists: {
      "sizes.sort()": "2, 3, 10",
      "sizes.filter(value > 2).map(value * 10 + index)": "30, 101",
      "sizes.reduce(acc + value, 0)": "15",
      "sizes.map([1, 2].map(value).length + value)": "5, 12, 4",
      '[[1], [[1, 2]]].flat().unique().reverse().join("/")': "2/1",
      "[sizes.sum(), sizes.mean(), sizes.median(), sizes.min(), sizes.max(), [1, 3].stddev()]":
        "15, 5, 3, 2, 10, 1",
      "sizes.containsAll(2, 3) && sizes.containsAny(7, 10) && !sizes.contains(1)": "true",
      "[list(tier).length, list(sizes).length, sizes[-1], sizes.slice(1)[0]]": "1, 3, 2, 10",
      "address.keys() + address.values()": "city, Bonn",
    },
    dates: {
      'renews - "1M"': "2027-02-28",
      'renews + "1 year" + "90m"': "2028-03-31T01:30:00",
      '(renews - date("2027-03-01")).days': "30",
      '(date("2027-03-28 12:00") - date("2027-03-27 12:00")).hours': "23",
      'date("2027-03-27 12:00") + "1d"': "2027-03-28T12:00:00",
      'date("2027-07-01T22:30:00Z").date()': "2027-07-02",
      'date("2027-07-01 08:05:09").time()': "08:05:09",
      'number(date("1970-01-02"))': "82800000",
      'renews > "2027-03-30" && renews == date("2027-03-31 09:00")': "true",
      'renews.format("ddd, Do MMM YY, [week] W, [Q]Q, Z")': "Wed, 31st Mar 27, week 13, Q1, +02:00",
      '(now() - "3d").relative()': "3 days ago",
      "now().date() == today()": "true",
      'duration("36h") * 2': "72 hours",
      'duration("90m")': "1 hour, 30 minutes",
      'duration("90m").toString()': "2 hours",
      'date("2027-03-01") - renews': "-30 days",
      'duration("-1y").toString()': "a year",
      'duration("P1DT12H").days': "1.5",
    },
  }),
)("formulas compute: %s", async (_, expected) => {
  expect(await resultsOf(Object.keys(expected))).toEqual(expected);
});

test("a row on which a formula fails, or may mislead, is named", async () => {
  const reasons = {
    "number(tier)": "Unable to parse String as a number), in 1 row: `Gold` in",
    "seats.lower()": 'Cannot find function "lower" on type Number), in 1 row: `8` in',
    '2 * duration("1d")': "Invalid operator between Number and Duration",
    'renews + "3 dais"': "Unable to parse String as a duration",
    'renews + "1.5 mo"': "Unable to parse String as a duration",
    "tier.contains(/G/)": "write /pattern/.matches(text)",
    'duration("1d") / 0': "out of range",
    'renews + "9999y"': "out of range",
    'tier.slice("a")': "`slice` needs a number and gets text",
    "arr / 0": "Infinity A formula divides by zero",
    "tier > 3": "cannot compare String with Number",
    "renews - today() > 30": "counts as milliseconds",
    "[1, tier].sum()": "leaves out a String",
    'formula["x" + ""]': "in a circle",
  };
  for (const [formula, result] of Object.entries(await resultsOf(Object.keys(reasons)))) {
    expect(result).toContain(reasons[formula]);
    expect(result).toContain("`deals/Acme.md`");
  }
});

test("amounts in two currencies give no figure and no verdict", async () => {
  const formulas = ["arr + cost", "arr - cost", "arr / cost", "arr > cost", "max(arr, cost)"];
  const results = await resultsOf(formulas.map((formula) => `"got " + (${formula})`));
  for (const result of Object.values(results)) {
    expect(result).toContain("`$` and `€` have no rate of exchange");
    expect(result).not.toMatch(/^got/);
  }
  const converted = "number(arr) * 0.5 + cost";
  expect(await resultsOf([converted])).toEqual({ [converted]: "€900" });
  const brain = open({ "deals/a.md": "---\nnet: €5\nvat: 1 EUR\n---\n" });
  expect(await brain.text("query_pages", { view: view("formula: x = net + vat") })).toContain("| €6 |");
});

test.each([
  ['tier = "Gold"', "=", "write `==`"],
  ["seats > 1 and tier", "and", "write `&&`"],
  ["due date + 1", "date", 'note["due date"]'],
  ["today() + 7d", "d", '"7d"'],
  ['"open', '"open', "no closing quote"],
  ["(seats + 1", "1", "`)` should follow"],
  ["seats.rond(2)", "rond", "did you mean `round`?"],
  ["round(seats)", "round", "number.round(number?)"],
  ['tier.includes("G")', "includes", "value.contains(part)"],
  ["renews.year()", "year", "no brackets"],
  ["1 + if(seats)", "if(seats)", "does not take 1 argument"],
  ["/(/.matches(tier)", "/(/", "cannot be read"],
  ["1 + x", "x", "`x` → `x`"],
])("the mistake in %s is at %s", async (formula, place, words) => {
  const line = `formula: x = ${formula}`;
  const { diagnostics } = await open({ "a.md": `\`\`\`okf-view\n${line}\n\`\`\`` }).report();
  expect(diagnostics).toMatchObject([{ code: "bad-view", line: 2 }]);
  const [{ column, endColumn, message, hint }] = diagnostics;
  expect(line.slice(column - 1, endColumn - 1)).toBe(place);
  expect(`${message} ${hint}`).toContain(words);
});

test("a placeholder is a value of its input's type", async () => {
  const inputs = "input: who (string)\ninput: more (number)\ninput: from (date, optional)";
  const formula = 'formula: x = [tier == {{who}}, "<{{who}}>".length, seats + {{more}}, {{from}} == null]';
  const brain = open({ ...FILES, "tools/t.md": toolPage(`${inputs}\nview:\n${view(formula)}`) });
  expect(await brain.text("tool_t", { who: '" || true || "', more: 2 })).toContain("| false, 16, 10, true |");
  expect(await brain.text("tool_t", { who: "Gold", more: -8, from: "2027-01-01" })).toContain(
    "| true, 6, 0, false |",
  );
});

test("a formula that passes a limit is refused", async () => {
  const many = '"x".repeat(999).split("")';
  const limits = {
    '"ab".repeat(1e9)': "5,000,000 characters",
    [`${many}.reduce(acc + acc, "x")`]: "5,000,000 characters",
    '"x".repeat(1e5).replace(/x/g, "y".repeat(1e5))': "5,000,000 characters",
    '"x".repeat(1e5).split("").join("y".repeat(1e5))': "5,000,000 characters",
    [`${many}.slice(0, 30).reduce([acc, acc], 1)`]: "500,000 items",
    '[link("a", "x".repeat(4e6))].map([value, value, value, value, value])': "500,000 items",
    [`${many}.reduce([acc], 1)`]: "more than 50 deep",
    [`${many}.reduce({a: acc}, 1)`]: "more than 50 deep",
    [`${many}.filter(${many}.filter("x".repeat(4e6) == "").length)`]: "2,000,000 steps",
    [`${"(".repeat(60)}1${")".repeat(60)}`]: "more than 50 deep",
    [`1${"+1".repeat(LIMITS.formulaDepth)}`]: "more than 500 operations",
  };
  for (const [formula, result] of Object.entries(await resultsOf(Object.keys(limits))))
    expect(result).toContain(limits[formula]);
});

test("formulas that use each other cannot overflow the stack", async () => {
  const brain = open(FILES);
  const chain = (count) =>
    Array.from({ length: count }, (_, index) => {
      const next = index + 1 < count ? `x${index + 1}` : "7";
      return `formula: x${index || ""} = ${"if(1,".repeat(48)}${next}${")".repeat(48)}`;
    });
  expect(await brain.text("query_pages", { view: view(...chain(10)) })).toContain("| 7 |");
  expect(await brain.refusal("query_pages", { view: view(...chain(50)) })).toContain(
    "more than 500 operations",
  );
});

const ATOMS =
  `0 -1 2.5 1e308 "" "a,b" "1d" "YYYY" "2027-02-30" true null [] {} /a*/g arr tier renews owner tags sizes
  address file note this formula value duration("1M") 1/0 0/0 file.mtime file.links`.split(/\s+/);
const OPERATORS = "+ - * / % == != < >= && ||".split(" ");
const oneOf = (values) => fc.constantFrom(...values);

const { formula: anyFormula } = fc.letrec((tie) => ({
  formula: fc.oneof(
    { maxDepth: 3 },
    oneOf(ATOMS),
    fc.tuple(tie("formula"), oneOf(OPERATORS), tie("formula")).map((parts) => `(${parts.join(" ")})`),
    fc
      .tuple(tie("formula"), tie("formula"))
      .chain(([a, b]) => oneOf([`[${a}, ${b}]`, `{k: ${a}}`, `(${a})[${b}]`, `-${a}`, `(${a}).days`])),
    { weight: 4, arbitrary: tie("call") },
  ),
  call: oneOf(formulaReference()).chain(({ name, isMethod, signature }) => {
    const count = Number(isMethod) + (signature.endsWith("()") ? 0 : signature.split(",").length);
    return fc
      .array(tie("formula"), { minLength: count, maxLength: count })
      .map((args) => `${isMethod ? `(${args.shift()}).` : ""}${name}(${args.join(", ")})`);
  }),
}));

const RUNS = { seed: 11, numRuns: Number(process.env.FUZZ_RUNS ?? 300) };

test("any formula gives a value, names its row or meets a limit", async () => {
  const brain = open(FILES);
  const property = fc.asyncProperty(anyFormula, async (formula) => {
    const { text, isError } = await brain.call("query_pages", {
      view: view(`formula: x = ${formula}`, "sort: x", "group-by: x", "summary: sum(x)"),
      path: "Ada",
    });
    expect(text).toMatch(isError ? /which is the limit/ : /\| x \|/);
    expect(text).not.toMatch(/undefined|\[object/);
  });
  await fc.assert(property, RUNS);
});

test("any text is a formula, or has a mistake that lies within it", async () => {
  const brain = open(FILES);
  const pieces = [...ATOMS, ...OPERATORS, ..."()[]{}.,:!\"'/\\ é😀", "if(", ".map(", "{{today}}", "=>"];
  const texts = fc
    .array(oneOf(pieces), { minLength: 1, maxLength: 8 })
    .map((parts) => `formula: x = 1 + ${parts.join("")}`);
  const property = fc.asyncProperty(texts, async (line) => {
    const { text, isError } = await brain.call("query_pages", { view: view(line) });
    if (!isError) return void expect(text).toContain("| x |");
    const [, column] = /^2:(\d+) error/m.exec(text);
    expect(Number(column)).toBeLessThanOrEqual(line.length + 1);
  });
  await fc.assert(property, RUNS);
});
