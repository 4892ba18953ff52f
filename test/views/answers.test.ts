import { describe, expect, test } from "vitest";
import { toolPage } from "../support/folders.js";
import { open, pathsIn } from "../support/in-process.js";

const page = (front, body = "") => `---\n${front}\n---\n${body}`;
const company = {
  "people/Ada.md": page('team: Research and Development\nboss: "[[Bo]]"\naliases: [Zed]'),
  "people/Bo.md": page("team: Sales"),
  "c/a.md": page(
    'owner: "[[Ada]]"\narr: "$120,000"\nrisk: 0.1\ntier: 1\nrenewal: 2026-03-05\ntags: [x, y]\nstatus: open',
    "## Notes\nHappy.\n### Detail\nVery.\n## Actions\n- [ ] Call [[Bo]] [cost:: 5] #urgent\n- Plain [[Ada]]\n",
  ),
  "c/b.md": page(
    'owner: "[[Zed]]"\narr: 250,000\nrisk: 0.2\ntier: 2\nrenewal: 2026-03-20\ntags: [x/deep]\nstatus: done',
    "cost:: 7\n\nA walrus.\n\n## Actions\n- [x] Sign\n- [-] Drop\n",
  ),
  "c/c.md": page('owner: "[[Bo]]"\narr: 9000\ntier: 2\nrenewal: 2026-04-01', "Walrus, walrus and walrus.\n"),
};

const ask = (view, files = company) => open(files).text("query_pages", { view });
const namesIn = (text) =>
  pathsIn(text)
    .map((path) => path.slice(2, -3))
    .join("");

test.each([
  ["where: tier = 1 or status = done", "ab"],
  ["where: tier = 2 and not status = done", "c"],
  ["where: tier = 1 or tier = 2 and status = done", "ab"],
  ["where: (tier = 1 or tier = 2) and status = done", "b"],
  ["where: not (tier = 1 or status = done)", "c"],
  ["where: status in [open, done]", "ab"],
  ["where: status not in [open]", "bc"],
  ["where: status missing and tier exists", "c"],
  ["where: owner.team = Research and Development", "ab"],
  ["where: owner.team = Research and Development and tier > 1", "b"],
  ["where: owner.boss.team = Sales", "ab"],
  ["where: owner = Ada", "ab"],
  ["where: owner = [[Zed]]", "ab"],
  ["where: arr > 100000", "ab"],
  ["where: arr = 120000", "a"],
  ["where: tags = x", "ab"],
  ["where: cost = 7", "b"],
  ["where: links = Bo", "ac"],
  ["sort: arr desc", "bac"],
  ["sort: tier desc, arr", "cba"],
  ["sort: owner desc, tier desc", "cba"],
  ["group-by: tier\nsort: count desc\nlimit: 1", "bc"],
  ["search: walrus", "cb"],
  ["search: walrus\nsort: arr desc", "bc"],
  ["formula: loss = arr * risk\nformula: big = loss > 20000\nwhere: big = true", "b"],
])("%j selects %j", async (view, names) => {
  expect(namesIn(await ask(`under: c\n${view}`))).toBe(names);
});

describe("summaries", () => {
  test.each([
    [
      "summary: sum(risk), average(risk), count(risk)",
      "**3** pages · sum(risk): 0.3 · average(risk): 0.15 · count(risk): 2",
    ],
    [
      "summary: median(tier), min(renewal), max(arr), unique(owner)",
      "**3** pages · median(tier): 2 · min(renewal): 2026-03-05 · max(arr): 250,000 · unique(owner): 2",
    ],
    [
      'formula: month = renewal.format("YYYY-MM")\ngroup-by: month\nsummary: sum(tier)',
      "**3** pages · sum(tier): 5\n\n- 2026-03: 2 · sum(tier): 3\n- 2026-04: 1 · sum(tier): 2",
    ],
    [
      "group-by: tags\nsummary: sum(tier)\nwhere: tier = 1",
      "**1** page · sum(tier): 1\n\n- urgent: 1 · sum(tier): 1\n- x: 1 · sum(tier): 1\n- y: 1 · sum(tier): 1",
    ],
    [
      'formula: wait = renewal - date("2026-03-01")\nsummary: sum(wait), average(wait)',
      "**3** pages · sum(wait): 54 days · average(wait): 18 days",
    ],
    [
      "group-by: owner\nsort: sum(tier)\nlimit: 1",
      "**3** pages · sum(tier): 5\n\n- Bo: 1 · sum(tier): 2\n\nThe view's limit keeps 1 of 2 groups.",
    ],
  ])("%j", async (view, text) => {
    expect(await ask(`under: c\nas: count\n${view}`)).toBe(text);
  });

  test("take percentages by their value", async () => {
    const files = { "c/a.md": page("p: 7.5%"), "c/b.md": page("p: 7.25 %"), "c/c.md": page("p: -1%") };
    const text = await ask("summary: sum(p)\nsort: p", files);
    expect([text.split("\n")[0], namesIn(text)]).toEqual(["**3** pages · sum(p): 13.75%", "cba"]);
  });

  test("cover the rows that the limit drops", async () => {
    const text = await ask("under: c\nsummary: sum(tier)\nlimit: 1");
    expect([text.split("\n")[0], namesIn(text)]).toEqual(["**3** pages · sum(tier): 5", "a"]);
  });
});

describe("what cannot be worked out is named", () => {
  const prices = {
    "a.md": page("n: $5"),
    "b.md": page("n: 7 €"),
    "c.md": page("n: €1.250"),
    "d.md": page("n: lots"),
  };
  test.each([
    ["summary: sum(n)", ["sum(n): $5, €7", "`€1.250` in `c.md`", "`lots` in `d.md`"]],
    ["where: n > 1", ["in 2 rows", "`lots` in `d.md`"]],
    ["sort: n", ["sorts apart", "`lots` in `d.md`"]],
    ["formula: x = n.round()\ndescribe: x", ["`x` is left empty", "in 2 rows", "`d.md`"]],
  ])("%j", async (view, parts) => {
    const text = await ask(view, prices);
    for (const part of parts) expect(text).toContain(part);
  });

  test.each([
    "where: stauts != open",
    "where: tier = 1 or stauts = open",
    "sort: stauts",
    "group-by: stauts",
    "describe: stauts",
    "as: table\ncolumns: title, stauts",
    "summary: unique(stauts)",
    "formula: x = stauts\ndescribe: x",
  ])("a mistyped field in %j, also by validate", async (view) => {
    const brain = open({ ...company, "tools/t.md": toolPage(`view:\nunder: c\n${view}`) });
    expect(await brain.text("tool_t")).toContain(
      "No page has the field `stauts`. Hint: did you mean `status`?",
    );
    expect((await brain.report()).diagnostics).toMatchObject([
      { code: "unknown-field", hint: "did you mean `status`?" },
    ]);
  });

  test.each([
    ["arr = tier", "compare two fields"],
    ["status != owner.team", "compare two fields"],
    ["status = open and not risk", "the test of `risk` needs an operator"],
    ["status = open and tier in (1, 2)", "the test of `tier` needs an operator"],
    ["renewal = 2026-03", "it is a date, such as `2026-03-05`"],
    ["arr in [120k, 9000]", "it is a number, such as `$120,000`"],
  ])("the value in %j, which is read as text", async (condition, hint) => {
    expect(await ask(`where: ${condition}`)).toContain(`never is here. Hint: ${hint}`);
  });

  test("a value that a row has needs no note", async () => {
    const files = { "a.md": page("type: note\nproject: x"), "b.md": page("type: project") };
    expect(await ask("where: type = project", files)).toBe("- [b](b.md)");
  });

  test.each([
    ["sort: n", "03/04/2027", "12/01/2026"],
    ["sort: n", "900k", "1.2M"],
    ["summary: max(n)", "March 2027", "April 2027"],
  ])("%j over %s, which is ordered as text", async (view, a, b) => {
    expect(await ask(view, { "a.md": page(`n: ${a}`), "b.md": page(`n: ${b}`) })).toContain(
      "goes by the text of what cannot be read as a date or a number, in 2 rows",
    );
  });

  test("a field with a hyphen, which a formula takes for a difference", async () => {
    const text = await ask("formula: x = unit-price\ndescribe: x", { "a.md": page("unit-price: 5") });
    expect(text).toContain('`note["unit-price"]`');
  });

  test("a mistyped field behind a link", async () => {
    expect(await ask("under: c\ngroup-by: owner.taem")).toContain("did you mean `owner.team`?");
  });

  test.each([
    ["input: x (enum: list|tabel)\nview:\nas: {{x}}", "bad-view"],
    ["input: x (enum: status|stauts)\nview:\ngroup-by: {{x}}", "unknown-field"],
    ["input: x (enum: people|poeple)\nview:\nunder: {{x}}", "empty-scope"],
    ["input: x (enum: path|newest)\nop: list_pages\narg: sort = {{x}}", "bad-arg"],
  ])("the choice that does not fit in %j", async (block, code) => {
    const { tools, diagnostics } = await open({ ...company, "tools/t.md": toolPage(block) }).report();
    expect([tools.length, diagnostics]).toMatchObject([1, [{ code, severity: "warning" }]]);
  });
});

describe("a followed link", () => {
  test("reads its page's field, and not the formula of that name", async () => {
    const text = await ask("under: c\nformula: team = owner.team\ngroup-by: team\nas: count");
    expect(text).toBe("**3** pages\n\n- Research and Development: 2\n- Sales: 1");
  });

  test("names a row where it meets text in place of a link", async () => {
    const files = { ...company, "c/d.md": page("owner: Bo") };
    expect(await ask("under: c\nwhere: owner.team = Sales", files)).toContain(
      "stops at text that is no `[[link]]`, in 1 row: `Bo` in `c/d.md`.",
    );
  });

  const circle = { "a.md": page('to: ["[[a]]", "[[b]]"]'), "b.md": page('to: ["[[a]]", "[[b]]"]') };
  test.each([
    [`${"to.".repeat(60)}nothing`, "more than 500,000 items"],
    [`${"to.".repeat(60)}title`, "more than 500,000 items"],
    [`${"to.".repeat(4_000)}title`, "more than 500 operations"],
    [`${"NO.".repeat(6_000)}title`, "more than 500 operations"],
  ])("is refused where it multiplies or goes on without end (%#)", async (path, words) => {
    expect(await open(circle).refusal("query_pages", { view: `describe: ${path}` })).toContain(words);
  });
});

test("`this` is the page at `path`, and is named where there is none", async () => {
  const view = "under: c\nformula: team = this.team\ndescribe: team\nlimit: 1";
  expect(await open(company).text("query_pages", { view, path: "Bo" })).toContain("(c/a.md) — Sales");
  expect(await ask(view)).toContain("`this` is empty");
});

test.each(["as: table\ncolumns: title, sum(arr)", "group-by: tier\nwhere: sum(arr) > 5"])(
  "a summary is no field of a row: %j",
  async (lines) => {
    expect(await ask(`under: c\nsummary: sum(arr)\n${lines}`)).toContain("No page has the field `sum(arr)`.");
  },
);

test("a formula named `title` is what its column shows", async () => {
  expect(await ask("where: tier = 1\nformula: title = status.title()\nas: table")).toContain("| Open |");
});

test("a computed number compares without the noise of binary fractions", async () => {
  expect(namesIn(await ask("under: c\nformula: x = risk + 0.2\nwhere: x <= 0.3"))).toBe("a");
});

test("a division by zero spoils no summary and no sort", async () => {
  const text = await ask("under: c\nformula: x = (tier - 1) / (tier - 1)\nsummary: sum(x)\nsort: x");
  expect(text).toContain("sum(x): 2");
  expect(text).toContain("`sum(x)` leaves out what is not a number, in 1 row: `NaN` in `c/a.md`.");
  expect(namesIn(text)).toBe("bca");
});

test("a timestamp is its time, however it is typed", async () => {
  const files = {
    "c/a.md": page("at: 2026-03-05T10:00:00"),
    "c/b.md": page("at: 2026-03-05 10:00"),
    "c/c.md": page("at: 2026-03-04 34:00"),
  };
  expect(namesIn(await ask("where: at = 2026-03-05T10:00", files))).toBe("ab");
  expect(await ask("summary: unique(at)\nas: count", files)).toContain("unique(at): 2");
});

test("a code block that a page leaves open ends with that page", async () => {
  const files = { "c/a.md": "- ```\n  x\n  ```\n\n````js\n```\n", "c/b.md": "![[a]]\n\n```\nx\n```\n" };
  expect(await ask("as: text", files)).toMatch(/````js\n```\n````\n\n#### \[b\].*x\n```$/s);
  expect(await open(files).text("read_page", { path: "b" })).toContain("````js\n```\n````\n(End of embed.)");
});

test("two pages of one name are two values", async () => {
  const files = {
    "staff/Ada.md": "",
    "clients/Ada.md": "",
    "c/a.md": page('owner: "[[staff/Ada]]"'),
    "c/b.md": page('owner: "[[clients/Ada]]"'),
  };
  expect(namesIn(await ask("where: owner = [[staff/Ada]]", files))).toBe("a");
  expect(await ask("under: c\ngroup-by: owner\nas: count", files)).toBe(
    "**2** pages\n\n- clients/Ada: 1\n- staff/Ada: 1",
  );
  expect(await ask("where: owner = Ada", files)).toContain("Give a path to choose one.");
});

test.each([
  [
    "kind: sections\nwhere: heading = Notes\nas: text",
    "#### [a › Notes](c/a.md)\n\nHappy.\n### Detail\nVery.",
  ],
  ["kind: sections\nwhere: level = 2 and tier = 2\ndescribe: heading", "- [b › Actions](c/b.md) — Actions"],
  ["kind: items\nwhere: links = Ada", "- Plain Ada — [a](c/a.md)"],
  ["kind: tasks\nwhere: done = false\nas: count", "**1** task"],
  ["kind: tasks\ngroup-by: cost\nas: count", "**3** tasks\n\n- 5: 1\n- 7: 2"],
  ["kind: items\nwhere: tags = urgent\nas: count", "**1** item"],
])("%j gives parts of pages", async (view, text) => {
  expect(await ask(view)).toBe(text);
});

test("a placeholder in a formula is a value, and null when it is left out", async () => {
  const block =
    "input: x (optional)\ninput: n (number, default=2)\nview:\nunder: c\nformula: f = [{{x}} == null, {{x}}, tier * {{n}}]\ndescribe: f\nlimit: 1";
  const brain = open({ ...company, "tools/t.md": toolPage(block) });
  expect(await brain.text("tool_t")).toContain("— true, 2\n");
  expect(await brain.text("tool_t", { x: '" + tier + "', n: 3 })).toContain('— false, " + tier + ", 3\n');
});

test("a pattern that backtracks without end is refused", async () => {
  const view = `formula: x = /(a+)+$/.matches("${"a".repeat(50)}!")\ndescribe: x`;
  expect(await open(company).refusal("query_pages", { view })).toContain("backtracks past the limit");
});

test("the budget is the call's, however many views share it", async () => {
  const view =
    '```okf-view\nformula: x = "a".repeat(4000000).length\nsummary: sum(x)\nunder: c\nas: count\n```\n\n';
  const rows = Array.from({ length: 20 }, (_, index) => [`c/${index}.md`, ""]);
  const text = await open({ ...Object.fromEntries(rows), "home.md": view.repeat(20) }).text("read_page", {
    path: "home",
  });
  expect(text).toContain("sum(x): 80000000");
  expect(text).toContain("past 10,000,000 steps");
});
