import { expect, test } from "vitest";
import { open } from "../support/in-process.js";

const pages = {
  "wiki/people/Ada.md": "# Ada Lovelace\n## Role\n## Role\nText ^quote",
  "wiki/Москва.md": "",
  "wiki/2026 计划.md": "",
  "wiki/Q3 plan.md": "",
  "wiki/tables/x.md": "",
  "wiki/notes/sub/index.md": "",
  "wiki/notes/near/plan.md": "",
  "wiki/far/plan.md": "",
  "wiki/a/tie.md": "",
  "wiki/b/tie.md": "",
  "wiki/weekly-sync.md": "",
  "wiki/titled.md": "---\ntitle: Road Map\naliases: [Weekly Sync, Strategy]\n---",
  "wiki/aliased.md": "---\naliases: Road Map\n---",
  "wiki/x/Case.md": "",
  "wiki/y/case.md": "",
  "wiki/C.md": "",
  "wiki/notes/img/pic.png": "",
  "attachments/deck.pdf": "",
};

async function follow(text) {
  const brain = open({ ...pages, "wiki/notes/from.md": text });
  const { reader } = await brain.brain.snapshot();
  const links = await reader.links();
  const leadsTo = (await reader.pages())
    .filter((page) => links.backlinksOf(page).length > 0)
    .map(({ path }) => path);
  return { leadsTo, codes: await brain.codes() };
}

test.each([
  ...[
    "[[ada]]",
    "[[people/Ada]]",
    "[[Ada#Role]]",
    "![[Ada]]",
    "[[Ada.md]]",
    "[[Ada Lovelace]]",
    "[[Ada#^quote]]",
    "[a](../people/Ada.md#role-1)",
  ].map((link) => [link, "people/Ada"]),
  ["| a |\n|---|\n| [[Ada\\|her]] |", "people/Ada"],
  ['---\nowner: "[[Ada]]"\n---', "people/Ada"],
  ["[[boss]]\n\n[boss]: ../people/Ada.md 'Ada'", "people/Ada"],
  ["[[Ada]]\n\n[Ada]: moved.md", "people/Ada"],
  ["[[Weekly Sync]]", "weekly-sync"],
  ["[[Road Map]]", "titled"],
  ["[[Strategy]]", "titled"],
  ["[[case]]", "y/case"],
  ["[[plan]]", "notes/near/plan"],
  ["[[Москва]]", "Москва"],
  ["[a](../Q3%20plan.md)", "Q3 plan"],
  ["[a](<../Q3 plan.md>)", "Q3 plan"],
  ["[a][ref]\n\n[ref]: ../tables/x.md", "tables/x"],
  ["[a](/tables/x.md)", "tables/x"],
  ["[a](/wiki/tables/x.md)", "tables/x"],
  ["[a](sub/)", "notes/sub/index"],
  ["[a](sub)", "notes/sub/index"],
])("%j leads to %s", async (text, page) => {
  expect(await follow(text)).toEqual({ leadsTo: [`wiki/${page}.md`], codes: [] });
});

test.each([
  "![a](img/pic.png)",
  "![[pic.png]]",
  "[[deck.pdf#page=2]]",
  "[a](img/)",
  "[a](mailto:a@example.com)",
  "# Here\n[a](#here)",
])("%j is no page and is not broken", async (text) => {
  expect(await follow(text)).toEqual({ leadsTo: [], codes: [] });
});

test.each(["[[2026 预算]]", "[[C++]]", "![](gone.png)", "[a](x.md)", "[[far/Ada]]"])(
  "%j is broken",
  async (text) => {
    expect(await follow(text)).toEqual({ leadsTo: [], codes: ["broken-link"] });
  },
);

test("a tie is ambiguous, and a missing heading is a broken anchor", async () => {
  expect(await follow("[[tie]]")).toEqual({ leadsTo: ["wiki/a/tie.md"], codes: ["ambiguous-link"] });
  expect(await follow("[[Ada#Rôles]]")).toEqual({
    leadsTo: ["wiki/people/Ada.md"],
    codes: ["broken-anchor"],
  });
});

test("in an Obsidian vault a Markdown link may give a bare file name", async () => {
  const brain = open({
    ".obsidian/app.json": "{}",
    "a/from.md": "[x](to.md) ![](pic.png)",
    "b/to.md": "",
    "c/pic.png": "",
  });
  expect(await brain.codes()).toEqual([]);
  expect(await brain.text("find_inbound_links", { path: "to" })).toContain(
    "(a/from.md)\n  line 1: [x](to.md)",
  );
});
