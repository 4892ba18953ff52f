import { expect, test } from "vitest";
import { Collection } from "../../src/search/collection.js";
import { rank } from "../../src/search/rank.js";
import { TermIndex } from "../../src/search/term-index.js";
import { toolPage } from "../support/folders.js";
import { open } from "../support/in-process.js";

const files = {
  "cafe.md": "We met at the café on Straße.",
  "tokyo.md": "明日は東京で黒猫に会います。",
  "kyoto.md": "京都の東にある。",
  "config.md": "Set `max_retry`=3 for |OPS-142|.",
  "decoy.md": "The max is to retry OPS 7 of 142. Why did it? It did, and why not.",
  "incident.md": "# Incident\n\nAll was well.\n\nThen billing failed at noon.",
  "billing.md": "Billing runs monthly.",
  "contract.md": "The renewal is in March; onboarding\nstarts then.",
  "projects/it/notes.md": "---\ntags: [urgent]\naliases: [Helpdesk]\nlead: Quentin\n---\nNothing here.",
  "tools/bill.md": toolPage("input: x", { prose: "Billing procedure {{x}}" }),
};

test.each([
  ["cafe", "cafe.md"],
  ["strasse", "cafe.md"],
  ["東京", "tokyo.md"],
  ["猫", "tokyo.md"],
  ["max_retry", "config.md"],
  ["OPS-142", "config.md"],
  ["why did billing fail", "incident.md"],
  ["renewl", "contract.md"],
  ["onbaording", "contract.md"],
  ["onboardnig", "contract.md"],
  ["onboa", "contract.md"],
  ["urgent", "projects/it/notes.md"],
  ["helpdesk", "projects/it/notes.md"],
  ["quentin", "projects/it/notes.md"],
  ["projects", "projects/it/notes.md"],
])("%s finds %s first", async (query, path) => {
  expect((await open(files).paths("search_pages", { query }))[0]).toBe(path);
});

test("a phrase must match exactly, in any case and across lines", async () => {
  const brain = open(files);
  const find = (query) => brain.paths("search_pages", { query });
  expect(await find('"Billing failed"')).toEqual(["incident.md"]);
  expect(await find("“onboarding starts” billing")).toEqual(["contract.md"]);
  expect(await find('"東京"')).toEqual(["tokyo.md"]);
  for (const query of ['"failed billing"', '"billing fail"', '"renewl"', "OPS143", "???"])
    expect(await find(query)).toEqual([]);
});

test("a query of small words alone still finds them", async () => {
  expect(await open(files).paths("search_pages", { query: "it", prefix: "projects/" })).toEqual([
    "projects/it/notes.md",
  ]);
});

test("a page's score is its BM25F, with statistics from the pages that the caller sees", async () => {
  const index = new TermIndex();
  const docIds = await index.update(
    [],
    [
      { key: "a", title: "apple", about: "", text: "apples pear pear" },
      { key: "b", title: "pear", about: "", text: "plum" },
      { key: "c", title: "plum", about: "", text: "apple plum" },
      { key: "hidden", title: "apple pie", about: "apple", text: "apple ".repeat(50) },
    ],
  );
  const { scores } = rank("apple", new Collection(index, new Uint32Array(docIds.slice(0, 3))));
  // The weight is ln(1 + 1.5 / 2.5), and a frequency f gives 0.2 + 0.8 f / (f + 1.2) of it.
  // The first page has f = 1 + 1 / (0.25 + 0.75 × 3 / 2), and the third has f = 1.
  expect([...scores]).toEqual([expect.closeTo(0.315866, 5), 0, expect.closeTo(0.264911, 5)]);
});

test.each([
  ['"spare key"', "We keep a **spare** [key](k.md).", "A spare old key."],
  ['"baker\'s dozen"', "The baker’s dozen.", "A dozen of the baker's."],
  ["השלחן", "הַסֵּפֶר עַל הַשֻּׁלְחָן", "הספר"],
  ["كتب", "كَتَبَ الولد", "الولد"],
  ["C#", "It is written in C# and builds fast.", "Vitamin C daily, more C in winter."],
  ["invoices", "Call `refreshInvoices()` after a save.", "Call `refresh()`."],
])("%s finds just the page that says it", async (query, text, other) => {
  expect(await open({ "a.md": other, "b.md": text }).paths("search_pages", { query })).toEqual(["b.md"]);
});

test("Obsidian's excluded files come last", async () => {
  const brain = open({
    ".obsidian/app.json": '{"userIgnoreFilters":["Archive/","/draft/"]}',
    "Archive/old.md": "# Prices\n\nprices prices",
    "a draft.md": "prices prices",
    "new.md": "Our prices went up a little this year.",
  });
  expect(await brain.paths("search_pages", { query: "prices" })).toEqual([
    "new.md",
    "Archive/old.md",
    "a draft.md",
  ]);
});

test("words that stand together outrank the same words apart", async () => {
  const filler = "The committee met and talked at length.\n\n".repeat(10);
  const brain = open({ "a.md": `Parking.\n\n${filler}A permit.`, "b.md": `A parking permit.\n\n${filler}` });
  expect(await brain.paths("search_pages", { query: "parking permit" })).toEqual(["b.md", "a.md"]);
});

test("a page is found by what others call it", async () => {
  const brain = open({
    "hr-7.md": "Twenty days.",
    "home.md": "See [[hr-7|holiday rules]].",
    "x.md": "Other.",
  });
  expect(await brain.paths("search_pages", { query: "holiday rules" })).toContain("hr-7.md");
});

test("a page's title ranks it first, however often others say it", async () => {
  const brain = open({
    "a.md": `# Release plan\n${"Other words. ".repeat(200)}`,
    "release-plan-notes.md": "# Release plan plan\nrelease plan ".repeat(9),
  });
  expect(await brain.paths("search_pages", { query: "release plan" })).toEqual([
    "a.md",
    "release-plan-notes.md",
  ]);
});

test("tool pages are left out unless the prefix points at them", async () => {
  const brain = open(files);
  expect(await brain.paths("search_pages", { query: "procedure" })).toEqual([]);
  expect(await brain.paths("search_pages", { query: "procedure", prefix: "tools/" })).toEqual([
    "tools/bill.md",
  ]);
});
