import { expect, test } from "vitest";
import { functions } from "../../../src/query/dataview/functions.js";
import { open } from "../../support/in-process.js";

const FILES = {
  "pagetools.json": '{ "timeZone": "Europe/Berlin" }',
  "Home.md": "---\nfriend: '[[Ada|her]]'\n---\n",
  "people/Ada.md": "---\nborn: 1815-12-10\n---\n",
  "Trip.md": "date:: 2024-05-06\n",
};

/** Each expression, and the one that it equals. Those that the manual has for examples give what it says. */
const EQUAL = {
  operators: [
    ["1 + 2 * 3 - 7 % 4", "4"],
    ["2-1", "1"],
    ["-(1 + 2)", "-3"],
    ["true OR true AND false", "false"],
    ["!null & (0 | 1)", "true"],
    ['"a" + 1 + null + [1, [2]] + {b: true}', '"a1-1, [2]{ b: true }"'],
    ['2 * "ab" + "c" * -1', '"abab"'],
    ["[1] + [2]", "[1, 2]"],
    ["{a: 1, b: 1} + {b: 2}", '{"b": 2, a: 1}'],
    ["[null + null, date(today) - null]", "[null, null]"],
    ['[null < 0, "a" < "B", [1, 2] < [1, 2, 0]]', "[true, true, true]"],
    ['[![], !{}, !"", !dur(0 s), ![0]]', "[true, true, true, true, false]"],
    ['[[1, 2], [3, 4]][1][0] + "abc"[1]', '"3b"'],
    ['[{a: 1}, {b: 2}, "text", [{a: 3}]].a', "[1, null, [3]]"],
    ["[{a: 1}.constructor, this.__proto__, this.file.toString]", "[null, null, null]"],
    ["((x, y) => x * y)(3, 4)", "12"],
    [String.raw`length("\"\\\d")`, "4"],
  ],
  dates: [
    ["date(2024-03)", 'date("2024-03-01T00:00")'],
    ["date(2024-07-01T10:00Z).hour", "12"],
    ["date(2024-07-01T10:00+5)", "date(2024-07-01T07:00)"],
    ['[date("2024-02-30"), date("2024-03-01 10:00"), date(null)]', "[null, null, null]"],
    ['date("12/31/2022", "MM/dd/yyyy")', "date(2022-12-31)"],
    ['date("946778645000", "x")', "date(2000-01-02T03:04:05)"],
    ["[date([[2021-04-16]]), date([[Trip]]), date([[Ada]])]", "[date(2021-04-16), date(2024-05-06), null]"],
    ["date(tomorrow) - date(yesterday)", "dur(2 days)"],
    [
      "[date(sow).weekday, date(eow).weekday, date(som).day, date(eoy).month, date(eom).hour]",
      "[1, 7, 1, 12, 23]",
    ],
    ['date("start-of-year")', "date(soy)"],
    ["date(2024-01-31) + dur(1 month)", "date(2024-02-29)"],
    ["date(2024-03-01) + dur(30 days)", "date(2024-03-31)"],
    ["date(2024-03-31T01:00) + dur(2 h)", "date(2024-03-31T04:00)"],
    ["string(date(2024-05-20) - date(2024-02-01))", '"3 months, 2 weeks, 5 days"'],
    ["(date(2024-03-20) - date(2024-03-01)).days", "19"],
    ["[date(2024-02-15).weekyear, date(2024-02-15).week, date(2024-02-15).weekday]", "[7, 3, 4]"],
    ["striptime(date(2024-03-01T23:59))", "localtime(date(2024-03-01))"],
    ['dateformat(date(2024-03-01T09:05), "ccc d LLL yyyy, HH:mm ZZ")', '"Fri 1 Mar 2024, 09:05 +01:00"'],
    [
      '"" + date(2021-08-15) + "; " + date(2021-02-26T15:15)',
      '"August 15, 2021; 3:15 PM - February 26, 2021"',
    ],
    ['dur("1second, 2min 3h")', "dur(3 hrs 121 s)"],
    [
      '[dur("soon"), dur(dur(1 d)).hours, (dur(3 h) / 2).minutes, (2 * dur(1 w) - dur(1 d)).days]',
      "[null, 24, 90, 13]",
    ],
    [`durationformat(dur("3 days 7 hours 43 seconds"), "ddd'd' hh'h' ss's'")`, '"003d 07h 43s"'],
  ],
  links: [
    ["this.friend", 'link("people/Ada")'],
    ["[[Ada#Life]] = [[Ada]]", "false"],
    ["[[]]", "this.file.link"],
    ["[this.friend.born.year, [[Nobody]].born]", "[1815, null]"],
    [
      "meta(this.friend)",
      '{display: "her", embed: false, path: "people/Ada.md", subpath: null, type: "file"}',
    ],
    ["meta(![[Ada#^a1]])", '{display: null, embed: true, path: "Ada", subpath: "a1", type: "block"}'],
    ['extract(meta([[Ada#Q&A]]), "subpath", "type")', 'object("subpath", "Q A", "type", "header")'],
    ['string(embed(link("Ada", "x")))', '"![[people/Ada.md|x]]"'],
    ['elink("https://example.com", "Site")', '"[Site](https://example.com)"'],
    [
      'display(list("**Hello** [there](https://example.com) [[a|b]]", link("people/Ada.md")))',
      '"Hello there b, Ada"',
    ],
  ],
  numbers: [
    ['number(["18 years", "-1.5kg", "hmm", 3])', "[18, -1.5, null, 3]"],
    [
      "[round(16.555555), round(16.555555, 2), trunc(-93.3), floor(-93.3), ceil(12.1), round(null)]",
      "[17, 16.56, -93, -94, 13, null]",
    ],
    ['[min(3, null, 2), max([1, 3]), max("a", "abc"), min([])]', '[2, 3, "abc", null]'],
    ["[minby([1, 2, 3], (k) => 0 - k), maxby([{}, {a: 1}], (k) => k.a)]", "[3, {a: 1}]"],
    [
      "[sum([1, 2, 3]), sum([]), sum(4), product([2, 4]), average(nonnull([null, 1, 2]))]",
      "[6, null, 4, 8, 1.5]",
    ],
    ["average([dur(1 h), dur(2 h)])", "dur(90 m)"],
    [
      '[reduce([100, 20, 3], "-"), reduce(["*", 3], "*"), reduce([1, 0], "&"), reduce([1, 2], (a, b) => a * 10 + b)]',
      '[77, "***", false, 12]',
    ],
    ['currencyformat(123456.789, "EUR")', '"€123,456.79"'],
    ['[hash("a", "b") = hash("a", "b"), hash("a", "b", 1) = hash("a", "b", 2)]', "[true, false]"],
  ],
  lists: [
    [
      '[contains("Hello", "Lo"), icontains("Hello", "Lo"), contains(["words"], "or"), econtains(["words"], "or")]',
      "[false, true, true, false]",
    ],
    [
      '[contains(this.file, "ctime"), contains(this.file, "day"), contains(null, "a"), contains([[Ada]], "Ada")]',
      "[true, false, false, false]",
    ],
    ['contains("abc", ["a", "x"])', "[true, false]"],
    [
      '[sort(["b", "aa", null]), sort([1, 3, 2], (n) => -n), reverse(array(1, 2)), reverse("ab")]',
      '[[null, "aa", "b"], [3, 2, 1], [2, 1], "ba"]',
    ],
    ["unique([7, 3, 9, 3])", "[3, 7, 9]"],
    ['[length(null), length("ab"), length({a: 1}), firstvalue([null, 1, 2])]', "[0, 2, 1, 1]"],
    [
      "[all([1, 2], (x) => x > 1), all(true, 1), any([0, null]), any([1, 3], (x) => x > 2), none([])]",
      "[false, true, false, true, true]",
    ],
    ["map(filter([1, 2, 3], (x) => x >= 2), (x) => map([x], (y) => x + y))", "[list(4), list(6)]"],
    [
      "[flat([1, [2, list(3)]]), flat([1, [2, list(3)]], 4), slice([1, 2, 3], -2), map(null, (x) => x)]",
      "[[1, 2, list(3)], [1, 2, 3], [2, 3], null]",
    ],
    ["[default([1, null], 3), ldefault([1, null], 3), choice([1, 0], 5, 6)]", "[[1, 3], [1, null], [5, 6]]"],
    [
      'map([1, "a", [], {}, null, [[a]], dur(1 s)], (x) => typeof(x))',
      '["number", "string", "array", "object", "null", "link", "duration"]',
    ],
  ],
  texts: [
    ['[lower(["YES", null]), upper("a"), replace("a.b.", ".", "$&")]', '[["yes", null], "A", "a$&b$&"]'],
    [
      '[regextest("what", "so what"), regexmatch("a|b", "ab"), regexmatch("^a", "ab"), regextest("a", null)]',
      "[true, false, true, false]",
    ],
    [String.raw`regexreplace("Suite 10 [a:: 1]", "(\d+) \[.*?\]", "<$1>")`, '"Suite <10>"'],
    ['[split("a b c", " ", 2), split("a b", "( )(x)?")]', '[["a", "b"], ["a", " ", "", "b"]]'],
    ['[containsword("Un café!", "CAFÉ"), containsword("cafés", "café")]', "[true, false]"],
    [String.raw`regexreplace("1234567", "\B(?=(\d{3})+(?!\d))", ",")`, '"1,234,567"'],
    [String.raw`regexreplace("a a b", "(?<word>\w) \k<word>", "$<word>")`, '"a b"'],
    ['split("oneTwoThree", "(?=[A-Z])")', '["one", "Two", "Three"]'],
    ['containsword(["Words in word", "words"], "WORD")', "[true, false]"],
    [
      '[startswith("yes", "ye"), endswith("yes", "ye"), padleft("7", 3, "0"), padright("a", 2)]',
      '[true, false, "007", "a "]',
    ],
    [
      '[substring("hello", 2), truncate("Hello there!", 8), truncate("Hello there!", 10, "!")]',
      '["llo", "Hello...", "Hello the!"]',
    ],
    ['[join([1, 2]), join([1, 2], " "), join(6), join([])]', '["1, 2", "1 2", "6", ""]'],
  ],
};

/** How each note starts that the expressions above give. */
const NOTED = {
  operators: [
    "`.constructor` has no value",
    "`this.__proto__` has no value",
    "`this.file.toString` has no value",
  ],
  dates: ["`date` cannot read", "`dur` cannot read"],
  links: ["`[[Nobody]].born` has no value"],
  numbers: ["`number` cannot read"],
  lists: ["As in Dataview, a link contains no text"],
};

test.each(Object.entries(EQUAL))("%s", async (topic, pairs) => {
  const brain = open(FILES);
  const cell = async (expression) => {
    const dataview = `TABLE WITHOUT ID ${expression} AS x FROM "Home"`;
    return (await brain.text("query_pages", { dataview, path: "Home" })).split("\n").slice(2).join("\n");
  };
  expect(await cell("1 = 2")).toBe("| false |");
  const notes: string[] = [];
  for (const [left, right] of pairs) {
    const [result, ...below] = (await cell(`(${left}) = (${right})`)).split(/\n+/);
    expect(result, `${left} gives ${await cell(left)}`).toBe("| true |");
    notes.push(...below);
  }
  expect(notes).toEqual((NOTED[topic] ?? []).map((start) => expect.stringContaining(start)));
});

test("values of two types compare by type, and the result says so", async () => {
  const text = await open(FILES).text("query_pages", { dataview: 'LIST [9 < "1", "1" = 1] FROM "Home"' });
  expect(text).toContain("true, false\n\nAs in Dataview, `<` goes by type alone for a number and text");
});

test("every function is tried above", () => {
  const tried = Object.values(EQUAL).flat(2).join(" ");
  expect(Object.keys(functions).filter((name) => !new RegExp(`\\b${name}\\(`).test(tried))).toEqual([]);
});

test.each([
  ["1 + null", "`+` does not work on a number and no value"],
  ["lower(1)", "`lower` needs text and gets a number"],
  ['"a".b', "text has no fields"],
  ["meta(null)", "`meta` does not work on no value"],
  ["date(2024-02-30)", "is not on the calendar"],
  ["date(today) + dur(99999999999 years)", "is not on the calendar"],
  ["dur(1 d) / 0", "a duration is too long"],
  ['date("x", "yyyy")', "does not have the format given"],
  ['regextest("a(", "ab")', "cannot be used (Unterminated group)"],
  ['regextest("(" * 9000 + ")" * 9000, "")', "cannot be used"],
  ['regextest("^.*$", "a" * 999999)', "the text is too long for it"],
  ['regextest("(a*)\\1b", "a" * 50000)', "backtracks past the limit"],
  ['"ab" * 999999999', "more than 5,000,000 characters"],
  ['padleft("a", 999999999)', "more than 5,000,000 characters"],
  ['reduce(split("a" * 99, ""), (a, b) => [a, a])', "more than 500,000 items"],
  [
    `((f) => ${"1 + (".repeat(40)}(f)(f)${")".repeat(40)}${" + 1".repeat(150)})((f) => (f)(f)${" + 1".repeat(190)})`,
    "more than 10 deep",
  ],
])("failure %#: says why", async (expression, reason) => {
  expect(await open(FILES).refusal("query_pages", { dataview: `TABLE ${expression}` })).toContain(reason);
});
