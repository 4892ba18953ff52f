import { describe, expect, test } from "vitest";
import { filesIn } from "../authoring/files.js";
import { open } from "../support/in-process.js";

const messages = async (brain) => (await brain.report()).diagnostics.map(({ message }) => message);
const linkers = (brain, path) => brain.paths("find_inbound_links", { path });

describe("GitBook", () => {
  test("leaves blanks and commas in the names of a srcset", async () => {
    const brain = open({
      ".gitbook/assets/menu, dark (1).svg": "",
      "b c.png": "",
      "a.md": '<source srcset=".gitbook/assets/menu, dark (1).svg"><img srcset="b c.png 1x, gone 2.png 2x">',
    });
    expect(await messages(brain)).toEqual(["There is no page or file `gone 2.png`."]);
  });

  test("spells out the numbers and signs of a heading", async () => {
    const anchors = [
      "id-2.-prime",
      "id-2.-prime-1",
      "q-and-a",
      "a-greater-than-b",
      "user-content-fn-1",
      "id-3.-prime",
    ];
    const links = anchors.map((anchor) => `[x](#${anchor})`).join(" ");
    const brain = open({ "a.md": `${links}\n\n## 2. Prime\n## 2. Prime\n## Q\\&A\n## A > B` });
    expect(await messages(brain)).toEqual(["`a.md` has no heading or block `id-3.-prime`."]);
  });
});

describe("Jekyll", () => {
  test("has tags that link, but not in code, comments or raw text", async () => {
    const brain = open({
      "docs/a.md":
        "[x]({{ site.baseurl }}{% link b.md %}#hours) {% link b.md %}#no\n\n[y]: {% link gone.md %}",
      "docs/b.md": "## Hours\n\n[x]({% post_url /farm/2024-03-05-hens %})",
      "docs/c.md":
        "`{% link b.md %}`\n\n    {% link b.md %}\n\n{% raw %}\n\n{% link b.md %}{% endraw %} {% link {{ a }} %}",
      "docs/_posts/farm/2024-03-05-hens.md": "",
    });
    expect(await linkers(brain, "docs/b.md")).toEqual(["docs/a.md"]);
    expect(await linkers(brain, "2024-03-05-hens")).toEqual(["docs/b.md"]);
    expect(await messages(brain)).toEqual([
      "`docs/b.md` has no heading or block `no`.",
      "There is no page or file `gone.md`.",
    ]);
  });

  const SITE = {
    "assets/barn.jpg": "",
    "docs/tour.md": "![](../../assets/barn.jpg) [x](../b/)",
    "docs/b.md": "",
  };

  test.each([
    ["permalink: pretty", []],
    ['title: A\r\npermalink: "/:title/" # tidy\r\n', []],
    ["# permalink: pretty\npermalink: date", ["broken-link"]],
  ])("with %j, a relative path gives %j", async (config, codes) => {
    expect(await open({ ...SITE, "_config.yml": config }).codes()).toEqual(codes);
  });

  test("keeps a path from a pretty address in a move", async () => {
    const brain = open({ ...SITE, "_config.yml": "permalink: pretty", "b/index.md": "" });
    expect(await linkers(brain, "docs/b.md")).toEqual(["docs/tour.md"]);
    await brain.text("move_page", { path: "docs/tour.md", to: "docs/more/tour.md" });
    expect(filesIn(brain.folder)["docs/more/tour.md"]).toBe("![](../../../assets/barn.jpg) [x](../../b/)");
  });

  test("finds a page by its permalink, which a move does not change", async () => {
    const brain = open({ "a.md": "[x](/about/)", "pages/about.md": "---\npermalink: /about/\n---\n" });
    await brain.text("move_page", { path: "pages/about.md", to: "us.md" });
    expect([filesIn(brain.folder)["a.md"], await linkers(brain, "us")]).toEqual(["[x](/about/)", ["a.md"]]);
  });
});

describe("Logseq", () => {
  const ID = "6500aa11-22bb-4c33-8d44-55ee66ff7788";
  const graph = (files, config = "{}") => open({ "logseq/config.edn": config, ...files });

  test("links to a block by its id, and embeds blocks and pages", async () => {
    const brain = graph({
      "dose.md": `- Other\n- Two spoons\n  id:: ${ID}\n\t- a litre\n- Last`,
      "bare.md": `- ((${ID}))`,
      "code.md": `- \`((${ID}))\``,
      "embeds.md": `- {{embed ((${ID}))}}\n- {{embed [[code]]}}`,
      "labelled.md": `- [the dose](((${ID}))) ((${ID.replace("6", "7")}))`,
    });
    expect(await linkers(brain, "dose")).toEqual(["bare.md", "embeds.md", "labelled.md"]);
    expect(await messages(brain)).toEqual([`No block has the id \`${ID.replace("6", "7")}\`.`]);
    const shown = await brain.text("read_page", { path: "embeds" });
    expect(shown).toMatch(/Two spoons.*a litre.*`\(\(/s);
    expect(shown).not.toMatch(/Other|Last|\{\{embed/);
  });

  test("counts a tag as a link", async () => {
    const brain = graph({
      "compost.md": "",
      "a.md": "- #Compost",
      "b.md": "tags:: soil, compost",
      "c.md": "- compost",
    });
    expect([await linkers(brain, "compost"), await linkers(brain, "soil")]).toEqual([
      ["a.md", "b.md"],
      ["b.md"],
    ]);
    expect(await brain.codes()).toEqual([]);
    expect(await brain.text("delete_page", { path: "compost.md" })).toContain("`a.md`, `b.md`");
  });

  test.each([
    [';; :journal/page-title-format "yyyy"\n{}', "2024_03_02", "Mar 2nd, 2024"],
    ['{:journal/page-title-format "EEEE, dd.MM.yyyy"}', "2024_03_02", "Saturday, 02.03.2024"],
    ['{:journal/page-title-format "do MMMM yyyy"}', "2024_03_12", "12th March 2024"],
    [
      '{:journal/page-title-format "E, yyyy/MM/dd"\n :journal/file-name-format "dd-MM-yyyy"}',
      "02-03-2024",
      "Sat, 2024/03/02",
    ],
  ])("with %j, calls the journal %s %j", async (config, stem, title) => {
    const brain = graph({ [`journals/${stem}.md`]: "- Rain", "a.md": `- [[${title}]]` }, config);
    expect([await brain.codes(), await linkers(brain, title)]).toEqual([[], ["a.md"]]);
  });

  test("has its unwritten pages counted once, and not reported to a writer", async () => {
    const brain = graph({ "a.md": "- [[Leek]] [[Kale]] ![](../assets/gone.png)", "b.md": "- [[kale]]" });
    expect(await messages(brain)).toEqual([
      "There is no page or file `../assets/gone.png`.",
      "2 pages with no file yet, as is usual in Logseq, in 3 links. Most linked: `Kale`, `Leek`.",
    ]);
    expect(await brain.text("write_page", { path: "b.md", append: "- [[Bean]]" })).not.toContain("Bean");
  });
});

test("a bundle of pages in a folder of the brain links from its own root", async () => {
  const brain = open({
    "shop/policies/a.md": "[x](/tables/orders.md) [y](/index.md)",
    "shop/tables/orders.md": "",
    "shop/index.md": "",
  });
  expect(await brain.codes()).toEqual([]);
  await brain.text("move_page", { path: "shop/tables/orders.md", to: "shop/sales.md" });
  expect(filesIn(brain.folder)["shop/policies/a.md"]).toBe("[x](/sales.md) [y](/index.md)");
});
