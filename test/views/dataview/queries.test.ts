import { describe, expect, test } from "vitest";
import { open, pathsIn } from "../../support/in-process.js";

const FILES = {
  "Home.md": "---\nmost: 2\n---\nSee [[Dune]] and [[Emma]].\n",
  "books/Dune.md":
    '---\nrating: 9\ngenres: [space, war]\nauthor: "[[Herbert]]"\ntags: [book/novel]\n---\n# The desert book\n\n**Pages Read**:: 400\n',
  "books/Emma.md": "---\nrating: 6\ngenres: [love]\ntags: Book\n---\nPages Read:: 80\nLike [[Persuasion]].\n",
  "books/old/Iliad.md": "---\ngenres: [war]\n---\n#poem\n",
  "Herbert.md": "born:: 1920-10-08\n",
  "log/2024-03-04.md": [
    "---\nmood: calm\n---\n## Work\n",
    "- [ ] Write the talk [due:: 2024-03-09] #talk",
    "\t- [x] Outline ✅ 2024-03-04",
    "\t\t- keep it short",
    "\t- [ ] Slides [mood:: tense]",
    "- [-] Book a room\n",
    "## Notes\n",
    "- Lent [[Dune]] [to:: Bo] ^loan\n",
  ].join("\n"),
  "log/Trip.md": "---\nDate: 2024-03-02T09:30\n---\n- [x] Pack\n",
};

const ask = (dataview, files = FILES) => open(files).text("query_pages", { dataview, path: "Home" });
const names = async (dataview) => pathsIn(await ask(dataview)).map((path) => /(\w+)\.md/.exec(path)[1]);
const plain = async (dataview, files = FILES) => (await ask(dataview, files)).replace(/\]\([^)]*\)/g, "]");
const rows = async (dataview, files = FILES) =>
  (await plain(dataview, files)).split("\n").filter((line, index) => index > 1 && line);

test.each([
  ['FROM "books"', ["Dune", "Emma", "Iliad"]],
  ['FROM "books/Emma"', ["Emma"]],
  ["FROM #book", ["Dune", "Emma"]],
  ["FROM #book/novel or #poem", ["Dune", "Iliad"]],
  ['FROM "books" AND -"books/old" AND !#book/novel', ["Emma"]],
  ["FROM #poem OR #book AND [[Herbert]]", ["Dune"]],
  ["FROM #poem OR (#book AND [[Persuasion]])", ["Iliad", "Emma"]],
  ["FROM outgoing([[]])", ["Dune", "Emma"]],
  ["WHERE file = this.file", ["Home"]],
  ["WHERE contains(file.inlinks, [[]]) SORT rating", ["Emma", "Dune"]],
  ["WHERE author.born < date(2000-01) AND author", ["Dune"]],
  ['FROM "books" WHERE rating < 7', ["Emma", "Iliad"]],
  ["SORT rating DESC, file.name LIMIT this.most", ["Dune", "Emma"]],
  ['from "books" // all three\nlimit 2\nsort pages-read ascending', ["Emma", "Dune"]],
  ["WHERE file.day SORT file.day", ["Trip", "04"]],
  ['WHERE to = "Bo" OR due', ["04"]],
])("LIST %s", async (rest, expected) => {
  expect(await names(`LIST ${rest}`)).toEqual(expected);
});

test("a table names each page by its file, and gives every link its path", async () => {
  expect(await ask('TABLE rating * 11 AS "Per cent", author, "by " + author AS Line\nFROM #book/novel')).toBe(
    [
      "| File | Per cent | author | Line |",
      "| --- | --- | --- | --- |",
      "| [Dune](books/Dune.md) | 99 | [Herbert](Herbert.md) | by [Herbert](Herbert.md) |",
    ].join("\n"),
  );
});

test("the lists of a group line up, with their nulls and their nesting", async () => {
  expect(
    await plain(
      'TABLE rows.file.link, rows.rating, rows.genres FROM "books" FLATTEN genres AS g GROUP BY g WHERE length(rows) > 1',
    ),
  ).toBe(
    [
      "| g | rows.file.link | rows.rating | rows.genres |",
      "| --- | --- | --- | --- |",
      String.raw`| war | [Dune], [Iliad] | 9, - | \[space, war\], \[war\] |`,
    ].join("\n"),
  );
});

test.each([
  ["LIST rating FROM #book", "- [Dune] — 9\n- [Emma] — 6"],
  ['LIST WITHOUT ID "# " + rating FROM #book', "- \\# 9\n- \\# 6"],
  ['LIST rows.file.name FROM "books" GROUP BY rating > 7', "- false — Emma, Iliad\n- true — Dune"],
  ['LIST length(rows) FROM "books" GROUP BY author', "- (none) — 2\n- [Herbert] — 1"],
  [
    'LIST rows.key FROM "books" FLATTEN genres GROUP BY genres GROUP BY length(rows)',
    "- 1 — love, space\n- 2 — war",
  ],
  [
    'LIST WITHOUT ID ["Le Guin, U.", "", dur(90 m), "1,000"] LIMIT 1',
    '- "Le Guin, U.", "", "1 hour, 30 minutes", 1,000',
  ],
  ['LIST WITHOUT ID ["Le Guin, U."] LIMIT 1', "- Le Guin, U."],
  ['LIST WITHOUT ID [link("cover.png", "90"), [[Nobody]]] LIMIT 1', "- 90 (cover.png), Nobody"],
  ['TASK FROM "log/Trip" FLATTEN text + " [[Dune|it]]" AS visual', "- [x] Pack [it] — [Trip]"],
  ['LIST FROM "books" WHERE author != "" AND author != false AND rating > 7', "- [Dune]"],
  ["LIST FROM #book FLATTEN file.tasks", "No rows match."],
  ["CALENDAR file.day", "### 2024-03-02\n\n- [Trip]\n\n### 2024-03-04\n\n- [2024-03-04]"],
])("%s", async (query, expected) => {
  expect(await plain(query)).toBe(expected);
});

describe("tasks", () => {
  const tasks = async (rest) => (await plain(`TASK ${rest}`)).replace(/ — .*| \\\[.*?\\\]/g, "");

  test("one comes with all that is nested in it, and only once", async () => {
    expect(await tasks("WHERE !completed")).toBe(
      "- [ ] Write the talk #talk\n  - [x] Outline ✅ 2024-03-04\n    - keep it short\n  - [ ] Slides\n- [-] Book a room",
    );
  });

  test.each([
    ['WHERE mood = "tense"', "- [ ] Slides"],
    ['WHERE mood = "calm" AND checked AND !completed', "- [-] Book a room"],
    ["WHERE completion = file.day", "- [x] Outline ✅ 2024-03-04\n  - keep it short"],
    ["WHERE fullyCompleted AND !parent FLATTEN upper(text) AS visual", "- [x] PACK"],
    [
      "WHERE !children AND !parent GROUP BY section",
      "### [2024-03-04 > Work]\n\n- [-] Book a room\n\n### [Trip]\n\n- [x] Pack",
    ],
    ['FROM "log/Trip" GROUP BY status GROUP BY length(rows)', "### 1\n\n- x\n  - [x] Pack"],
  ])("%s", async (rest, expected) => {
    expect(await tasks(rest)).toBe(expected);
  });

  test("an item knows its place, and has no fields of its page", async () => {
    const columns =
      "L.line, L.parent, L.task, meta(L.section).subpath, L.link, L.tags, L.outlinks, L.annotated, L.mood";
    expect(
      await rows(
        `TABLE WITHOUT ID ${columns} FROM "log/2024-03-04" FLATTEN file.lists AS L WHERE L.line % 2 = 1 OR L.to`,
      ),
    ).toEqual([
      "| 5 |  | true | Work | [2024-03-04 > Work] | #talk |  | true |  |",
      "| 7 | 6 | false | Work | [2024-03-04 > Work] |  |  | false |  |",
      "| 9 |  | true | Work | [2024-03-04 > Work] |  |  | false |  |",
      "| 13 |  | false | Notes | [2024-03-04 > loan] |  | [Dune] | true |  |",
      "`L.mood` has no value here.",
    ]);
  });
});

test.each([
  ["x:: 007", "number | 7"],
  ["x:: 7.99$", "string | 7.99$"],
  ["x:: 06:30", "string | 06:30"],
  ["x::", "null | "],
  ["x:: 2021-04", "date | 2021-04-01"],
  ["x:: 2021-04-17 18:00", "string | 2021-04-17 18:00"],
  ["x:: 2021-13-01", "string | 2021-13-01"],
  ["x:: 6hr70min", "duration | 7 hours, 10 minutes"],
  ["x:: 6 hours, 4 minutes", "duration | 6 hours, 4 minutes"],
  ["x:: 3 men", "string | 3 men"],
  ['x:: 1, "a, b", true, [[Home]], #c', 'array | 1, "a, b", true, [Home], #c'],
  ["x:: yes, or, no", "string | yes, or, no"],
  ["---\nx: 1\n---\nx:: 2\n- [x:: 3]\n- [ ] [x:: 4]", "array | 1, 2, 3"],
  ['---\nX: "5"\n---', "string | 5"],
  ["---\nx: { a: 1.50, b: [45m, null] }\n---", String.raw`object | { a: 1.5, b: \[45 minutes, -\] }`],
])("the field in %j", async (text, expected) => {
  expect(await rows("TABLE WITHOUT ID typeof(x), x", { "Home.md": text })).toEqual([`| ${expected} |`]);
});

test("a file's own fields", async () => {
  const files = { "a/Home.md": "---\ntags: x/y z\naliases: [H]\nday: 2024-01-02\n---\n#w [[Home]] [[b#c]]" };
  const columns = "name folder path ext tags etags aliases inlinks outlinks day size"
    .split(" ")
    .map((name) => `file.${name}`);
  expect(
    await rows(`TABLE WITHOUT ID ${columns}, typeof(file.frontmatter.day), file.mday <= file.mtime`, files),
  ).toEqual([
    "| Home | a | a/Home.md | md | #w, #x/y, #x, #z | #w, #x/y, #z | H | [Home] | [Home], b > c | 2024-01-02 | 68 | string | true |",
  ]);
});

test.each([
  [
    'TABLE rating + 1 FROM "books"',
    "as `+` does not work on no value and a number, in 1 row: `books/old/Iliad.md`.",
  ],
  ["LIST WHERE ratng > 1", "No page has the field `ratng`. Hint: did you mean `rating`?"],
  ["LIST rows.ratng GROUP BY 1", "`rows.ratng` has no value here. Hint: did you mean `rating`?"],
  ["LIST file.nme", "`file.nme` has no value here. Hint: did you mean `name`?"],
  ["LIST rating GROUP BY author", "After `GROUP BY`, `rating` is null. Hint: write `rows.rating`"],
  ["LIST L.too FLATTEN file.lists AS L", "`L.too` has no value here. Hint: did you mean `to`?"],
  ["LIST WHERE rating > this.mots", "`this.mots` has no value here. Hint: did you mean `most`?"],
  ["LIST author.bron", "`author.bron` has no value here. Hint: did you mean `born`?"],
  [
    "LIST WHERE any(file.tasks, (t) => t.complete)",
    "`t.complete` has no value here. Hint: did you mean `completed`?",
  ],
  ['LIST WHERE contains(author, "Herbert")', "a link contains no text"],
  ['LIST WHERE startswith(genres, "w")', "takes a list for true"],
  ["LIST WHERE dur(mood) < dur(1 h)", "`dur` cannot read"],
  ['LIST FROM "old"', "did you mean `books/old/`?"],
  ['LIST WHERE file.day > "2024-03-03"', "`>` goes by type alone for a date and text, in 2 rows"],
  ["LIST WHERE file.day = 2024-03-04", "`=` goes by type alone for a date and a number"],
  ['TASK WHERE meta(section).subpath = "Work: today!"', "Hint: write `Work today`"],
  ["LIST FROM #bok", "No page has the tag `#bok`. Hint: did you mean `#book`?"],
  ['LIST FROM "boks"', "No page is under `boks`. Hint: did you mean `books/`?"],
])("%s says what it could not do", async (query, note) => {
  expect(await ask(query)).toContain(note);
});

test.each([
  "LIST author.born",
  "LIST rows.file.aliases GROUP BY 1",
  'LIST WHERE contains(author, "Austen")',
  "LIST WHERE genres",
])("%s has no note", async (query) => {
  expect(await ask(query)).not.toMatch(/has no value|As in Dataview/);
});

test("a row that fails in a sort or a column is left out", async () => {
  expect(await names('TABLE rating + 1 FROM "books"')).toEqual(["Dune", "Emma"]);
  expect(await names('LIST FROM "books" SORT rating + 1')).toEqual(["Emma", "Dune"]);
});

test.each([
  [{ dataview: "LIST this.x" }, "give that as `path`"],
  [{ dataview: "LIST FROM [[]]" }, "give that as `path`"],
  [{ dataview: "LIST", view: "kind: pages" }, "not both"],
  [{ dataview: "CALENDAR rating" }, "`books/Dune.md` has a number"],
  [{ dataview: "LIST FROM outgoing([[Nobody]])" }, "There is no page `Nobody`"],
  [{ dataview: 'LIST LIMIT "a"' }, "`LIMIT` needs a number"],
  [
    { dataview: "```dataview\nLIST lenght(a)\n```" },
    "2:6 error bad-query: There is no function `lenght`. Hint: did you mean `length`?",
  ],
])("%j is refused", async (args, reason) => {
  expect(await open(FILES).refusal("query_pages", args)).toContain(reason);
});

test("a cursor goes on where a result was cut", async () => {
  const brain = open({
    "a.md": Array.from({ length: 900 }, (_, index) => `- [ ] ${index} ${"x".repeat(50)}\n`).join(""),
  });
  const cursor = Number(/cursor: (\d+)/.exec(await brain.text("query_pages", { dataview: "TASK" }))[1]);
  expect(await brain.text("query_pages", { dataview: "TASK", cursor })).toMatch(
    new RegExp(`^- \\[ \\] ${cursor} x`),
  );
});
