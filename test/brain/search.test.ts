import { expect, test } from "vitest";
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

test("a hit shows its best line with the number", async () => {
  expect(await open(files).text("search_pages", { query: "billing fail" })).toContain(
    "\n  line 5: Then billing failed at noon.\n",
  );
  const long = open({ "a.md": `${"filler ".repeat(500)}needle ${"filler ".repeat(500)}` });
  expect(await long.text("search_pages", { query: "needle" })).toMatch(
    /line 1: …[a-z ]{20,50}needle[a-z ]{100,170}…$/,
  );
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
