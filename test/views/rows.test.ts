import { expect, test } from "vitest";
import { toolPage, writeFiles } from "../support/folders.js";
import { open } from "../support/in-process.js";

const files = {
  "pagetools.json": '{ "data": ["**/*.yaml"] }',
  "Ada.md": "---\nteam: Roof\n---\n",
  "plan.md": [
    "---\nyear: 2026\nowner: Nobody\n---\n# Plan\n## Kit",
    "| Title | Cost (net) | Owner | | Owner |\n|---|---|---|---|---|",
    "| [**14**](https://example.com) | $10[^1] | [[Ada]] | a | x |",
    "| `[[Ada]]` | $20 | Bo<br>Cy | b | y |",
    "| [Map](map.png) | N/A |",
    "| **Total** | $30 |",
    "### Spare\n> | Site | Read / write |\n> |---|---|\n> | | 1 |\n> | North | 2 |\n> | | 4 |",
    "## Later\n| Site | Read / write |\n|---|---|\n| | 8 |\n",
  ].join("\n"),
  "d/stock.csv": "item,count\njars,4\nlids,9\n",
  "d/more.csv": "Item,Count\ncorks,1\n",
  "d/a.yaml": "- name: Roof\n  teams:\n    - { id: 1, leads: [{ who: Ada }, { who: Bo }] }\n- Name: Yard\n",
};

const ask = (view: string) => open(files).text("query_pages", { view: `kind: rows\n${view}` });

test("a table shows its own columns, names those without a name by their place, and links each row", async () => {
  expect((await ask("of: plan#Kit\nwhere: title = 14")).split("\n").slice(0, 3)).toEqual([
    "| Title | Cost (net) | Owner | column 4 | column 5 | source |",
    "| --- | --- | --- | --- | --- | --- |",
    "| 14 | $10 | Ada | a | x | [line 9](plan.md) |",
  ]);
  expect(await ask("of: d/*.csv\nsort: count")).toContain(
    "| corks | 1 | [more.csv](d/more.csv) |\n| jars | 4 |",
  );
});

test.each([
  ["of: plan#Kit", 7],
  ["of: plan#Spare", 3],
  ["where: heading = Later and year = 2026", 1],
  ["where: title > 13 and title < 15", 1],
  ["where: OWNER.team = Roof", 1],
  ["where: title.team = Roof", 0],
  ["where: links = Ada", 1],
  ["where: owner = Nobody", 4],
  ["where: column 5 = y", 1],
  ["fill: site\nwhere: site = North", 2],
  ["of: plan#Kit\nflatten: Owner\nwhere: owner = Cy", 1],
  ["of: d/a.yaml\nwhere: name = Yard and line = 4", 1],
  ["of: d/a.yaml\nflatten: teams, teams.leads\nwhere: teams.leads.who != Ada and teams.id = 1", 1],
  ["of: d/*.csv\nwhere: file.name = stock.csv", 2],
  ["of: d/*.csv\nsearch: corks", 1],
  ["of: p*.md#Later", 1],
])("%j has %i rows", async (view, count) => {
  expect(await ask(`${view}\nas: count`)).toMatch(new RegExp(`^\\*\\*${count}\\*\\*`));
});

test.each([
  [
    "summary: sum(cost (net))",
    /sum\(cost \(net\)\): \$30\n.*own total.*`plan.md:12`.*`N\/A` in `plan.md:11`/s,
  ],
  ["summary: sum(read / write)", /write\): 15$/],
  ["of: plan#Kit\ngroup-by: owner", /headed `owner`, and the first is read. They are `column 3`, `column 5`/],
  ["of: stock.csv\nsummary: sum(cuont)", /No row here has the field `cuont`.*did you mean `count`/],
  ["of: d/a.yaml\nflatten: teems", /did you mean `teams`/],
  ["of: d/a.yaml\nflatten: teams", /^\*\*1\*\*.*leaves out 1 row with nothing in `teams`/s],
  ["of: Ada", /`Ada` has no table/],
])("%j says what it did", async (view, expected) => {
  expect(await ask(`${view}\nas: count`)).toMatch(expected);
});

test.each([
  ["a 1|b 2|Subtotal 3|c 4|Subtotal 4|Total due 7", 7],
  ["a 1|b 2|Total storage 100", 103],
  ["total 5|free 2", 7],
])("the rows %s add up to %i", async (rows, sum) => {
  const page = `| a | n |\n|---|---|\n${rows.replaceAll("|", "\n").replace(/ (?=\d)/g, " | ")}`;
  const view = "kind: rows\nsummary: sum(n)\nas: count";
  expect(await open({ "a.md": page }).text("query_pages", { view })).toMatch(new RegExp(`: ${sum}$`, "m"));
});

test("a date with its month spelled out is compared and sorted as a date", async () => {
  const page = "| on |\n|---|\n| Sept. 3rd, 2026 |\n| 1 April 2027 |\n| May 9, 2025 |\n| 2-Jan-2027 |";
  const view = "kind: rows\nwhere: on > 2026-01-01\nsort: on desc";
  expect(await open({ "a.md": page }).text("query_pages", { view })).toMatch(/April.*Jan.*Sept[^\n]*$/s);
});

test("a data file in `of` needs no kind, a map's keys are columns, and a quoted header may hold a comma", async () => {
  const { text } = open({ ...files, "n.csv": '"net, EUR",on\n1,01.03.2026\n2,15.02.2026\n' });
  const view = 'of: n.csv\ngroup-by: "net, EUR"\nsort: "net, EUR" desc\nsummary: max(on)\nas: count';
  expect(await text("query_pages", { view })).toMatch(/max\(on\): 01.03.2026\n\n- 2: .*\n- 1: [^\n]*$/);
  expect(await text("query_pages", { view: "of: d/a.yaml" })).toContain("| name | teams.id | teams.leads |");
});

test("`columns` makes a table of any view", async () => {
  const view = "where: team exists\ncolumns: team";
  expect(await open(files).text("query_pages", { view })).toBe("| team |\n| --- |\n| Roof |");
});

test("`having` keeps groups, and the totals are those of the groups that it keeps", async () => {
  const view = "of: d/*.csv\ngroup-by: file.name\nhaving: SUM( count ) > 5 and count >= 1\nas: count";
  expect(await ask(view)).toBe(
    "**2** rows · sum(count): 13\n\n- stock.csv: 2 · sum(count): 13\n\n`having` keeps 1 of 2 groups.",
  );
});

test.each([
  ["having: count > 1", "`having` tests groups, and this view has none"],
  ["group-by: a\nhaving: cost > 1", "`sum(cost)`"],
  ["group-by: a\nhaving: avg(cost) > 1", "did you mean `average`"],
  ["of: plan#Kitt", "has no section `Kitt`. Hint: did you mean `Kit`"],
  ["of: d/stok.csv", "no file `d/stok.csv`. Hint: did you mean `d/stock.csv`"],
  ["pattern: a", "write `kind: lines`"],
  ["follow: a", "`follow` gives pages"],
])("%j is refused", async (view, message) => {
  expect(await open(files).refusal("query_pages", { view: `kind: rows\n${view}` })).toContain(message);
});

test("a caller's value in `of` is no glob", async () => {
  const tool = toolPage("input: name (string) a file\nview:\nkind: rows\nof: d/{{name}}.csv");
  const { text, refusal } = open({ ...files, "tools/t.md": tool });
  expect(await text("tool_t", { name: "more" })).toContain("corks");
  expect(await refusal("tool_t", { name: "*" })).not.toContain("corks");
});

test("the largest tables are found by their rows, and not in code", async () => {
  const table = (rows: number) => `| a | b |\n|---|---|\n${"| 1 | 2 |\n".repeat(rows)}`;
  const pages = { "a.md": `## Big\n${table(12)}`, "b.md": `~~~\n${table(50)}~~~`, "c.md": table(3) };
  const overview = await open(pages).text("query_pages");
  expect(overview).toMatch(/a\.md#Big.*12.*a, b/);
  expect(overview).not.toMatch(/[bc]\.md/);
});

test("a file's rows are those of its latest text", async () => {
  const { text, folder } = open(files);
  const view = "of: d/more.csv\nsummary: sum(count)\nas: count";
  expect(await text("query_pages", { view })).toMatch(/: 1$/);
  writeFiles(folder, { "d/more.csv": "Item,Count\ncorks,25\n" });
  expect(await text("query_pages", { view })).toMatch(/: 25$/);
});

test("200,000 rows can be filled, filtered, sorted, grouped and summed within one call's budget", async () => {
  const lines = Array.from({ length: 200_000 }, (_, index) => `${index % 4 ? "" : `g${index % 3}`},${index}`);
  const view =
    "kind: rows\nof: a.csv\nfill: g\nwhere: n >= 0\ngroup-by: g\nsummary: sum(n)\nsort: n desc\nlimit: 1";
  const text = await open({ "a.md": "", "a.csv": `g,n\n${lines.join("\n")}` }).text("query_pages", { view });
  expect(text).toMatch(/^\*\*200000\*\* rows · sum\(n\): 19999900000\n.*\| 199999 \| \[line 200001\]/s);
});

const askCsv = (csv: string, view: string) =>
  open({ "a.md": "", "t.csv": csv }).text("query_pages", { view: `kind: rows\nof: t.csv\n${view}` });

test.each([
  ["01/02/2026", "15/01/2026", "03/12/2025"],
  ["2/1/2026 9:05", "1/15/2026 2:30 PM", "12/3/2025 0:00"],
  ["01.02.2026", "05.01.2026", "03.12.2025"],
])("a file's dates such as %s are read in the order that their column shows", async (last, middle, first) => {
  const csv = `day,n\n${last},1\n${middle},2\n${first},4\n`;
  const view = "where: day > 2025-12-31\nsort: day\ncolumns: day";
  expect((await askCsv(csv, view)).match(/\d\S+2026[^|]*(?= \|)/g)).toEqual([middle, last]);
});

test("dates whose order nothing shows stay text, and are named", async () => {
  expect(await askCsv("day,n\n01/02/2026,1\n", "where: day > 2025-12-31")).toContain("cannot be compared");
});

test("a price with two readings follows the others of its column", async () => {
  const csv = "fuel;price\na;1,859 €\nb;2,1 €\nc;1.000 €\n";
  expect(await askCsv(csv, "summary: sum(price)")).toMatch(/sum\(price\): €1,003\.9.*1,859 €/s);
});

test("what `flatten` makes is counted as rows", async () => {
  const view = "kind: lines\npattern: \\d\nflatten: match\nas: count";
  expect(await open({ "a.md": "1 2 3" }).text("query_pages", { view })).toBe("**3** rows");
});

test("plain numbers are not added to percentages", async () => {
  expect(await askCsv("a,rate\nx,10%\ny,0.2\n", "summary: sum(rate)")).toContain("sum(rate): 10%, 0.2");
  expect(await askCsv("a,rate\nx,10%\ny,0\n", "summary: average(rate)")).toContain("average(rate): 5%\n");
});

test("the brain's top is no hint for a folder that has only files", async () => {
  expect(await ask("under: d")).not.toContain("did you mean");
});

test.each([
  ["[d/stock.csv, stock.csv]", "rows", 2],
  ['["plan#Later", "Plan.md#later"]', "rows", 1],
  ['["d/b.yaml#x", "d/b.yaml#y", "b.yaml#x"]', "rows", 2],
  ["[d/stock.csv, stock.csv]", "files", 1],
])("what a step names twice in %s counts once among %s", async (names, kind, count) => {
  const steps = [
    "name: top\nquiet\nview:\nkind: pages\nof: sources",
    `view:\nkind: ${kind}\nof: {{top.names}}\nas: count`,
  ].map((block) => `\`\`\`tool\n${block}\n\`\`\`\n`);
  const brain = open({
    ...files,
    "d/b.yaml": "{ x: [{ n: 1 }], y: [{ n: 2 }] }\n",
    "sources.md": `---\nnames: ${names}\n---\n`,
    "tools/t.md": `---\ndescription: Counts.\nsteps: true\n---\n${steps.join("\n")}`,
  });
  expect(await brain.text("tool_t")).toContain(`**${count}**`);
});
