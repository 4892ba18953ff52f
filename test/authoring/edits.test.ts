import { describe, expect, test } from "vitest";
import { nextOccurrence } from "../../src/authoring/edits/recurrence.js";
import { daysAgo } from "../support/folders.js";
import { open } from "../support/in-process.js";
import { filesIn } from "./files.js";

async function written(stored, args, others = {}) {
  const brain = open({ "a.md": stored, ...others });
  await brain.text("write_page", { path: "a.md", ...args });
  return filesIn(brain.folder)["a.md"];
}

async function refusal(stored, args, others = {}) {
  const brain = open({ "a.md": stored, ...others });
  const reason = await brain.refusal("write_page", { path: "a.md", ...args });
  expect(filesIn(brain.folder)["a.md"]).toBe(stored);
  return reason;
}

const LOGSEQ = { "logseq/config.edn": "{}" };
const STORED_VIEW =
  "```okf-view\nkind: tasks\n```\n<!-- okf-view:snapshot -->\n- [ ] Call Ada\n<!-- /okf-view:snapshot -->\n";

describe("append", () => {
  test.each([
    ["", "One", "One\n"],
    ["Text", "More", "Text\n\nMore\n"],
    ["---\na: 1\n---", "One", "---\na: 1\n---\n\nOne\n"],
    ["\uFEFF* one  \r\n  * inner\r\n\r\n", "- two", "\uFEFF* one  \r\n  * inner\r\n* two\r\n\r\n"],
    ["- one\n\n- two\n", "- three", "- one\n\n- two\n\n- three\n"],
    ["1) one\n", "2. two", "1) one\n2) two\n"],
    ["- one\n", "Text", "- one\n\nText\n"],
    ["| a |\n|---|\n| 1 |\n", "| 2 |", "| a |\n|---|\n| 1 |\n| 2 |\n"],
    [" - one\n   - inner\n", "- two\n  more", " - one\n   - inner\n - two\n   more\n"],
    ["- one[^1]\n#tag\n\n[^1]: Note\n", "- two", "- one[^1]\n#tag\n- two\n\n[^1]: Note\n"],
    ["- one\n\nText\n\n- two\n", "- three", "- one\n\nText\n\n- two\n- three\n"],
    ["| a |\n|---|\n", "| - |", "| a |\n|---|\n| - |\n"],
    ["a | b\n--|--\n1 | 2", "3 | 4", "a | b\n--|--\n1 | 2\n3 | 4\n"],
    ["```\ncode\n", "```", "```\ncode\n\n```\n"],
    [STORED_VIEW, "- [ ] New", `${STORED_VIEW}\n- [ ] New\n`],
  ])("to %j, of %j", async (stored, append, expected) => {
    expect(await written(stored, { append })).toBe(expected);
  });

  test.each([
    ["## A\n- one\n### Inner\nx\n", "a", "## A\n- one\n- two\n### Inner\nx\n"],
    ["## A\n## B\n", "## A", "## A\n\n- two\n\n## B\n"],
    ["A\n=\n```\n# B\n```\n> # C\n\nD\n=\n", "A", "A\n=\n```\n# B\n```\n> # C\n\n- two\n\nD\n=\n"],
    ["## A\n- one\n\nB\n--\n", "A", "## A\n- one\n- two\n\nB\n--\n"],
    ["## A\n- one\n\n---\n\n## B\n", "A", "## A\n- one\n- two\n\n---\n\n## B\n"],
    ["## A\n- one\n\n%% kanban:settings\n%%", "A", "## A\n- one\n- two\n\n%% kanban:settings\n%%"],
    ["## A\n%% kanban:settings\n%%", "A", "## A\n\n- two\n\n%% kanban:settings\n%%"],
    ["# A\n## N\n# B\n## N\n", "B#N", "# A\n## N\n# B\n## N\n\n- two\n"],
  ])("in %j, to the section %j", async (stored, section, expected) => {
    expect(await written(stored, { append: "- two", section })).toBe(expected);
  });

  const LOG = "## Log\n\nIntro\n\n### 09:00\n\nHens\n\n## Next\n";

  test.each([
    [LOG, "Log", "### 14:00\nEggs", LOG.replace("## Next", "### 14:00\nEggs\n\n## Next")],
    [LOG, "Log", "## Safety", LOG.replace("## Next", "## Safety\n\n## Next")],
    [LOG, "Log", "# Part", `${LOG}\n# Part\n`],
    [LOG, "Log", "#### Aside", LOG.replace("### 09", "#### Aside\n\n### 09")],
    [LOG, "Log", "```\n### Code\n```", LOG.replace("### 09", "```\n### Code\n```\n\n### 09")],
    [
      LOG,
      "Log",
      "## Log\n\nMore\n\n### 14:00",
      LOG.replace("Intro", "Intro\n\nMore").replace("## Next", "### 14:00\n\n## Next"),
    ],
    [LOG, "Next", "log\n---\nMore", `${LOG}\nlog\n---\nMore\n`],
    [LOG, "Next", "next\n---\nMore", `${LOG}\nMore\n`],
    ["## A\n### B", "A", "Lead\n### C", "## A\n\nLead\n\n### B\n\n### C\n"],
    ["## A\n| a |\n|---|\n\n^t\n", "A", "| 1 |", "## A\n| a |\n|---|\n| 1 |\n\n^t\n"],
    ["## A\n| a |\n|---|\n^t\n", "A", "| 1 |", "## A\n| a |\n|---|\n| 1 |\n^t\n"],
    ["## A\n- a\n\n^list\n", "A", "- b", "## A\n- a\n- b\n\n^list\n"],
    ["## A\n- a\n^item\n", "A", "- b", "## A\n- a\n^item\n- b\n"],
    ['## <b id="x">A</b>\n- a\n# B', '## <b id="x">A</b>', "- b", '## <b id="x">A</b>\n- a\n- b\n# B'],
    ["## [A](b.md) [[c|C]]\n- a\n", "[A](b.md) [[c|C]]", "- b", "## [A](b.md) [[c|C]]\n- a\n- b\n"],
  ])("in %j, to the section %j, of %j", async (stored, section, append, expected) => {
    expect(await written(stored, { append, section })).toBe(expected);
  });

  test.each([
    ["- ## A\n\t- a\n\t\t- inner\n- ## B\n", "- b", "- ## A\n\t- a\n\t\t- inner\n\t- b\n- ## B\n"],
    ["- x\n  - ## A\n    - a\n- y", "- b", "- x\n  - ## A\n    - a\n    - b\n- y"],
    ["- ## A\n  id:: 1\n- y", "Two\nlines", "- ## A\n  id:: 1\n\t- Two\n\t  lines\n- y"],
    ["## A\n\t- a\n- ## B", "- b", "## A\n\t- a\n\t- b\n- ## B"],
    ["- ## A\n\t- a", "- ## A\n\t- b", "- ## A\n\t- a\n\t- b\n"],
  ])("in Logseq's %j, %j is the heading's last child", async (stored, append, expected) => {
    expect(await written(stored, { append, section: "- ## A" }, LOGSEQ)).toBe(expected);
  });

  test.each([
    ["```js\ncode\n", { append: "Text" }],
    ["<!-- note\n", { append: "Text" }],
    ["# A\n# B\n", { append: "~~~\ncode", section: "A" }],
  ])("to %j, of %j, is refused since text would be swallowed", async (stored, args) => {
    expect(await refusal(stored, args)).toContain("left open");
  });

  test("to an unknown or repeated heading is refused with the choices", async () => {
    const stored = "# A\n## N\n# B\n## N\n## N\n";
    expect(await refusal(stored, { append: "x", section: "N" })).toContain("`A#N`, `N-1`, `N-2`");
    expect(await refusal(stored, { append: "x", section: "C" })).toContain("`A`, `A#N`, `B`");
  });

  test("from two servers at once all land", async () => {
    const one = open({ "a.md": "- 0\n" });
    const servers = [one, open(one.folder)];
    await Promise.all(
      [1, 2, 3, 4].map((n) => servers[n % 2].text("write_page", { path: "a", append: `- ${n}` })),
    );
    expect(filesIn(one.folder)["a.md"].split("\n").sort().join("")).toBe("- 0- 1- 2- 3- 4");
  });
});

describe("set", () => {
  test.each([
    ["a: 'old' # why\nb: 1.10\n", { a: "it's" }, "a: 'it''s' # why\nb: 1.10\n"],
    ["# top\na:\n  - 1\n  - 2\n# next\nb: 2\n", { a: null, c: null }, "# top\n# next\nb: 2\n"],
    ["tags: [a,   b]\nlist:\n- x\n", { tags: ["c"], list: ["w", "z"] }, "tags: [c]\nlist:\n- w\n- z\n"],
    [
      "a: # why\n  - 'x' # one\n  # next\n  - 1.10\n  - gone # too\nb: 1\n",
      { a: ["w", "x", 1.1, { c: 1, d: 2 }] },
      "a: # why\n  - 'w'\n  - 'x' # one\n  # next\n  - 1.10\n  - c: 1\n    d: 2\nb: 1\n",
    ],
    [
      "m:\n  a: 1.10 # keep\n  b:\n  - 'q'\n  gone: 1\nz: 1\n",
      { m: { a: 1.1, b: ["q", "r"], c: true } },
      "m:\n  a: 1.10 # keep\n  b:\n  - 'q'\n  - 'r'\n  c: true\nz: 1\n",
    ],
    ['a: [b, "c", 1.10] # why\n', { a: ["b", "c", 1.1, "d, e"] }, 'a: [b, "c", 1.10, "d, e"] # why\n'],
    ["a:\n  - b\nc: # why\nd:\n", { a: [], c: "12:30", d: null }, 'a: []\nc: "12:30" # why\n'],
    ["a: [b,   c]\n", { a: ["b", "c", "d"] }, "a: [b,   c, d]\n"],
    ["a: [\n  b, # why\n  c,\n  ]\n", { a: ["b", "c", "d"] }, "a: [\n  b, # why\n  c,\n  d,\n  ]\n"],
    ["m: { a: 1.10, b: 1, c: 2 }\n", { m: { d: "e, f", b: 3, a: 1.1 } }, 'm: { a: 1.10, b: 3, d: "e, f" }\n'],
    ["m:\n  a: 1\n", { m: { a: null } }, "m:\n  a: null\n"],
    ["1.10: a\n007: b\nc: {{date}}\n", { "1.10": "z", "007": null }, "1.10: z\nc: {{date}}\n"],
    ["Status: open\nempty:\n", { status: "done", empty: 1 }, "Status: done\nempty: 1\n"],
    ["a: |\n  long\n  text\nb: 1\n", { a: true }, "a: true\nb: 1\n"],
    ["", { a: "x\n---\nb: 1", "c: d": "[[e]]" }, 'a: "x\\n---\\nb: 1"\n"c: d": "[[e]]"\n'],
    ["tags:\n  -\nb: 1\n", { tags: ["a"] }, "tags:\n  - a\nb: 1\n"],
    ["tags:\n  - \n", { tags: ["a", "b"] }, "tags:\n  - a\n  - b\n"],
    ["tags:\n- \nb:\n  -\n", { tags: null, b: "x", c: 1 }, "b: x\nc: 1\n"],
    ["tags:\n  -\nb: 1\n", { tags: [], b: 2 }, "tags: []\nb: 2\n"],
    [
      "a:\n- x\nb: 1\nm:\n  c: 1\n",
      { z: 1, b: null, a: ["x", "y2"], m: { c: 1, d: 2 } },
      "a:\n- x\n- y2\nm:\n  c: 1\n  d: 2\nz: 1\n",
    ],
    ["", { New: 1, new: 2 }, "New: 2\n"],
    [
      "a: [b]\n",
      { a: ["=", "<<", "0b11", "1:30.5", "-1_0", "1,000", "why?", "2026-02-30", "2026-02-03"] },
      'a: ["=", "<<", "0b11", "1:30.5", "-1_0", "1,000", "why?", "2026-02-30", 2026-02-03]\n',
    ],
    ["a: 'b'\n", { a: "c\td", "<<": "\x7f\x85\u2028" }, 'a: "c\\td"\n"<<": "\\u007f\\u0085\\u2028"\n'],
    ["", { a: "1.10", b: "no", c: "#x" }, 'a: "1.10"\nb: "no"\nc: "#x"\n'],
  ])("in %j, of %j", async (front, set, expected) => {
    for (const saved of [(text) => text, (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`])
      expect(await written(saved(`---\n${front}---\nText  \n`), { set })).toBe(
        saved(`---\n${expected}---\nText  \n`),
      );
  });

  test("takes thousands of keys at once", async () => {
    const set = Object.fromEntries(Array.from({ length: 4_000 }, (_, n) => [`k${n}`, n]));
    const lines = Object.entries(set).map(([key, value]) => `${key}: ${value}\n`);
    expect(await written("---\nk0: old\n---\n", { set })).toBe(`---\n${lines.join("")}---\n`);
  });

  test("has a schema without `propertyNames`, which some clients refuse", async () => {
    const tools = await open({ "a.md": "" }).catalogue.listTools({ caller: { kind: "owner" } });
    const schema = JSON.stringify(tools.find(({ name }) => name === "write_page"));
    expect([schema.includes('"set"'), schema.includes("propertyNames")]).toEqual([true, false]);
  });

  test("gives a page front matter, also along with another edit", async () => {
    expect(await written("Text\n", { set: { a: 1 }, append: "More" })).toBe("---\na: 1\n---\nText\n\nMore\n");
  });

  test.each([
    ["+++\na = 1\n+++\n", "is not YAML"],
    ["\n---\na: 1\n---\n", "blanks before it"],
    ["---\na: [\n---\n", "not valid YAML"],
    ["---\nb: 1\nb: 2\n---\n", "not valid YAML"],
    ["---\na: &x 1\nb: *x\n---\n", "cannot be changed alone"],
    ["a:: 1\n\n- Text\n", "Logseq"],
  ])("in %j is refused", async (stored, reason) => {
    expect(await refusal(stored, { set: { a: 2 } }, LOGSEQ)).toContain(reason);
  });
});

describe("a task is ticked from its row in a view", () => {
  const tasks = [
    "- [ ] Call [[Ada|*her*]] at 5_6 📅 2026-03-01 #soon",
    "* [/] Two\n  lines | `a[0]`",
    "1. [ ] Water [due:: 2026-03-02]",
    "2. [ ] Water [due:: 2026-03-03]",
    "> - [ ] Plan",
    "> - [ ] Plan — [the rest](b.md)",
  ];

  test.each([
    ["Dataview list", tasks, { "Ada.md": "" }, /\[.\]/, "[x]"],
    ["list", tasks, {}, /\[.\]/, "[x]"],
    ["table", tasks, {}, /\[.\]/, "[x]"],
    ["list", ["- TODO Sweep\n  DEADLINE: <2026-03-01 Sun>", "- LATER Sweep"], LOGSEQ, /[A-Z]+/, "DONE"],
  ])("as a %s of %j", async (style, lines, others, mark, done) => {
    const block = style === "Dataview list" ? "dataview\nTASK" : `okf-view\nkind: tasks\nas: ${style}`;
    const view = `\`\`\`${block}\n\`\`\`\n`;
    const brain = open({ "a.md": lines.join("\n"), "view.md": view, ...others });
    const rows = (await brain.text("read_page", { path: "view" }))
      .split("\n")
      .filter((row) => row.includes("(a.md)"));
    expect(rows).toHaveLength(lines.length);
    for (const old of rows)
      await brain.text("write_page", {
        path: "a.md",
        old,
        new: old.replace(/(?<=^- )\[.+?\]/, "[x]").replace("| false |", "| true |"),
      });
    expect(filesIn(brain.folder)["a.md"]).toBe(lines.map((line) => line.replace(mark, done)).join("\n"));
  });

  const tick = { old: "- [ ] Call Ada", new: "- [x] Call Ada" };

  test("and not in a view's stored result", async () => {
    expect(await written(`${STORED_VIEW}\n- [ ] Call [[Ada]]\n`, tick)).toBe(
      `${STORED_VIEW}\n- [x] Call [[Ada]]\n`,
    );
  });

  test.each(["* [ ] Call Ada\n* [ ] Call [[Ada]]", "- [ ] Call [[Ada]]\n- [ ] Call Ada Byron"])(
    "but not in %j, where it could be either",
    async (stored) => expect(await refusal(stored, tick)).toContain("lines 1 and 2"),
  );
});

describe("a recurring task that is ticked", () => {
  test.each([
    ["every day", "2024-02-28", "2024-02-29"],
    ["every other week", "2024-03-05", "2024-03-19"],
    ["every 3 months", "2022-01-31", "2022-04-30"],
    ["every year", "2024-02-29", "2025-02-28"],
    ["every weekday", "2024-03-08", "2024-03-11"],
    ["every Sunday", "2021-04-25", "2021-05-02"],
    ["every week on Tuesday, Friday", "2024-03-05", "2024-03-08"],
    ["every 3 weeks on Friday", "2024-03-08", "2024-03-29"],
    ["every month on the last", "2022-02-28", "2022-03-31"],
    ["every month on the 31st", "2022-01-31", "2022-03-31"],
    ["every month on the 2nd last Friday", "2024-03-22", "2024-04-19"],
    ["every 6 months on the 2nd Wednesday", "2024-03-13", "2024-09-11"],
    ["every April and December on the 1st and 24th", "2024-04-24", "2024-12-01"],
    ["every January", "2024-01-15", "2025-01-15"],
    ["every full moon", "2024-01-15", undefined],
    ["every week for 3 times", "2024-01-15", undefined],
    ["every February on the 30th", "2024-01-15", undefined],
  ])("%s from %s is next on %s", (rule, from, next) => {
    expect(nextOccurrence(rule, from)).toBe(next);
  });

  test.each([
    [
      "> - [ ] Mow 🔁 every 2 weeks ⏳ 2021-10-28 📅 2021-10-30 🆔 a1 #yard ^mow",
      "> - [ ] Mow 🔁 every 2 weeks ⏳ 2021-11-11 📅 2021-11-13 #yard",
    ],
    [
      "- [ ] Mow [repeat:: every month] [due:: 2024-03-05]",
      "- [ ] Mow [repeat:: every month] [due:: 2024-04-05]",
    ],
    [
      "- [ ] Mow 🔁 every week when done 🛫 2020-01-01",
      `- [ ] Mow 🔁 every week when done 🛫 ${daysAgo(-7)}`,
    ],
    ["- [ ] Mow 🔁 every day", "- [ ] Mow 🔁 every day"],
  ])("%j gets its next occurrence", async (line, next) => {
    const earlier = `\r\n${line.replace("[ ]", "[X]")}`;
    const brain = open({ "a.md": line + earlier, "pagetools.json": '{ "timeZone": "UTC" }' });
    const reply = await brain.text("write_page", { path: "a.md", old: "[ ] M", new: "[x] M" });
    expect(filesIn(brain.folder)["a.md"]).toBe(`${next}\r\n${line.replace("[ ]", "[x]")}${earlier}`);
    expect(reply).toContain(next);
  });

  test.each([
    ["- [ ] Mow 🔁 every blue moon 📅 2024-03-05", "[ ]", "[x]"],
    ["- [ ] Mow 🔁 every week 📅 2024-02-30", "[ ]", "[x]"],
    ["- TODO Mow\n  SCHEDULED: <2024-03-05 Tue .+1w>", "TODO", "DONE"],
  ])("%j says that it got none", async (stored, old, done) => {
    const brain = open({ "a.md": stored, ...LOGSEQ });
    expect(await brain.text("write_page", { path: "a.md", old, new: done })).toContain("no next occurrence");
    expect(filesIn(brain.folder)["a.md"]).toBe(stored.replace(old, done));
  });

  test("gets no second one if the edit adds it", async () => {
    const old = "- [ ] Mow 🔁 every day 📅 2024-03-05";
    const both = `${old.replace("05", "09")}\n${old.replace("[ ]", "[x]")} ✅ 2024-03-08`;
    expect(await written(old, { old, new: both })).toBe(both);
  });
});

test("a write names the links that it broke, in its page and in others, and no older one", async () => {
  const brain = open({ "a.md": "## Costs\n[[old slip]]\n", "b.md": "[[a#Costs]]\n", "Pricing.md": "" });
  const reply = await brain.text("write_page", { path: "a.md", old: "## Costs", new: "## Cost\n[[Pricng]]" });
  expect(reply).toMatch(/a\.md:2:.*`Pricng`.*`Pricing\.md`.*b\.md:1:.*`Costs`.*`Cost`/s);
  expect(reply).not.toContain("old slip");
});
