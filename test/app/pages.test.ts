import { expect, test } from "vitest";
import { makePdf } from "../formats/documents/make.js";
import {
  describeInBrowser,
  expectAccessibleAndFitting,
  expectInSight,
  expectTexts,
} from "../support/browser.js";
import { PIXEL, toolPage } from "../support/folders.js";
import { openWidget } from "./host.js";

const READ = { "tools/read.md": toolPage("input: page\nop: read_page\narg: path = {{page}}\nwidget") };
const read = (files, page = "page", options = {}) =>
  openWidget({ ...READ, ...files }, "tool_read", { page }, options);

describeInBrowser("a page in the widget", () => {
  test("links lead where the link graph says", async () => {
    const { widget, openedLinks } = await read({
      "a/page.md": `---\nowner: "[[Ada|her]]"\n---
[[plan]] [[Countess#role|a *b*]] [up](../b/Q3%20plan.md) [ref][r] ![[Ada]] [[nobody]] \`[[Ada]]\` \\[\\[Ada]] [web](https://example.com/)

| Who |
|---|
| [[Ada\\|cell]] |

\`\`\`okf-view
kind: pages
under: people
\`\`\`

[r]: </b/plan.md>`,
      "a/plan.md": "Near",
      "b/plan.md": "Far",
      "b/Q3 plan.md": "Q3",
      "people/Ada.md": "---\naliases: [Countess]\n---\n# Ada\n## Role\nMaths",
    });
    const links = () =>
      widget
        .locator(".fields a, .prose a")
        .evaluateAll((all) => all.map((a) => `${a.textContent} > ${a.title}`));
    await expect
      .poll(links)
      .toEqual([
        "her > people/Ada.md",
        "plan > a/plan.md",
        "a *b* > people/Ada.md",
        "up > b/Q3 plan.md",
        "ref > b/plan.md",
        "Ada > people/Ada.md",
        "web > https://example.com/",
        "cell > people/Ada.md",
        "Ada > people/Ada.md",
      ]);
    await expectTexts(widget.locator(".broken"), ["nobody"]);
    await widget.getByRole("link", { name: "web" }).click();
    await expect.poll(() => openedLinks).toEqual(["https://example.com/"]);
    await widget.getByRole("link", { name: "plan", exact: true }).click();
    await expectTexts(widget.locator(".reading .prose"), ["Near"]);
  });

  test("hostile titles, fields and text stay text, and break no table", async () => {
    const hostile = "<script>alert(1)</script> <img src=x onerror=alert(2)> [a](javascript:alert(3)) a|b ]";
    const { widget } = await openWidget(
      {
        "odd/page.md": `---\ntitle: "${hostile}"\nnote: "${hostile}"\n---\nSee ${hostile}\n\n<iframe src="https://example.com"></iframe>\n\n![pic](https://example.com/a.png) <JaVaScRiPt:alert(4)> [b][c]\n\n[c]: data:text/html,x`,
        "index.md":
          "[[odd/page]]\n\n```okf-view\nkind: pages\nunder: odd\nas: table\ncolumns: title, note\n```",
        "tools/odd.md": toolPage("widget\nview:\nkind: pages\nunder: odd\nas: table\ncolumns: title, note"),
      },
      "tool_odd",
    );
    await expectTexts(widget.getByRole("cell"), [hostile, hostile]);
    await widget.getByRole("link").click();
    await expectTexts(widget.locator(".page h1, dd"), [hostile, hostile]);
    await expectTexts(widget.locator(".prose p"), [
      `See ${hostile}`,
      '<iframe src="https://example.com"></iframe>',
      "Image: pic <JaVaScRiPt:alert(4)> [b][c]",
    ]);
    await widget.getByRole("region", { name: "Backlinks" }).getByRole("link").click();
    await expectTexts(widget.getByRole("cell"), [hostile, hostile]);
    expect(
      await widget.locator('main :is(script, img, iframe, [onerror], [href^="javascript" i])').count(),
    ).toBe(0);
  });

  test("maths, callouts, pictures, other apps' links and harmless HTML are drawn, and comments are not", async () => {
    const deep = `${">".repeat(10_000)} a`;
    const { widget } = await read({
      "a.png": PIXEL,
      "empty.png": "",
      "huge.png": Buffer.alloc(2_000_001),
      "icon.svg":
        '<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24" onload="alert(1)"><script>alert(2)</script><image href="http://localhost:9/a.png"/></svg>',
      "page.md": `---\nsite: https://example.com/a_b\n---
$a*b + c*d$ is ==bright== %%private%%<kbd>K</kbd> ![[a.png|400]] ^id

![[icon.svg]] ![[empty.png]] ![[huge.png]] [Open it](obsidian://open?vault=v&file=a)

> [!warning]- Mind
> The gap

<details><summary>More</summary>

Inside

</details>

${deep}`,
    });
    await expectTexts(widget.locator("math"), ["a∗b+c∗d"]);
    await expectTexts(widget.locator("mark, kbd, .fields a"), ["https://example.com/a_b", "bright", "K"]);
    await expect
      .poll(() => widget.locator("img").evaluateAll((all) => all.map((img) => [img.naturalWidth, img.width])))
      .toEqual([
        [1, 400],
        [24, 24],
      ]);
    await expectTexts(widget.locator(".file, .address"), [
      "empty.png (the file is empty)",
      "huge.png (over the limit of 2 MB)",
      "Open it",
    ]);
    await expectTexts(widget.locator(".as-typed"), [deep]);
    expect(await widget.locator(".prose").innerText()).not.toMatch(/private|\^id|!warning|The gap|Inside/);
    for (const title of ["Mind", "More"]) await widget.getByText(title).click();
    expect(await widget.locator(".prose").innerText()).toMatch(/The gap.*Inside/s);
  });

  test("embeds, bases and Dataview queries are drawn in their places, and lead on to rows and other views", async () => {
    const { widget } = await read({
      "page.md": `> [!note]\n> ![[a/ada#Role]]\n\n![[all.base]]\n\n- Shows \`= [[ada]].age + 1\`\n\n\`\`\`dataview\nTABLE age FROM "a"\n\`\`\``,
      "all.base": `filters: file.inFolder("a")\nviews:
  - { type: table, name: All, order: [file.name, age] }
  - { type: table, name: "Old #1", order: [file.name], filters: age > 30 }`,
      "a/ada.md": "---\nage: 36\n---\n# Ada\n## Role\nSee [the plan](plan.md).\n## Else\nNot this",
      "a/plan.md": "---\nage: 2\n---\n",
    });
    await expectTexts(widget.locator(".callout .embed :is(h2, p)"), ["Role", "See the plan."]);
    expect(await widget.getByRole("link", { name: "the plan" }).getAttribute("title")).toBe("a/plan.md");
    await expectTexts(widget.locator("td.number"), ["36", "2", "36", "2"]);
    await expectTexts(widget.locator(".prose > ul"), ["Shows 37"]);
    await widget.getByRole("link", { name: "Old #1" }).click();
    await expectTexts(widget.locator(".reading :is(.base-views > *, td)"), ["Old #1", "All", "ada"]);
  });

  test("a long page keeps its table, its numbering and its footnotes", async () => {
    const rows = Array.from({ length: 600 }, (_, index) => `| row ${index} | [[page]] and some words |`);
    const { widget } = await read({
      "page.md": `One[^a] two^[Inline]\n\n| A | B |\n|---|---|\n${rows.join("\n")}\n\n${"1. A step that takes a few words\n".repeat(600)}\n[^a]: Defined last`,
    });
    await expectTexts(widget.locator("section li"), [
      expect.stringContaining("Defined last"),
      expect.stringContaining("Inline"),
    ]);
    expect(await widget.locator("table tbody tr").count()).toBe(600);
    expect(
      await widget.locator(".prose > ol").evaluateAll((all) => all.map((ol) => ol.children.length)),
    ).toEqual([600]);
    const [first, notes] = [widget.locator(".prose > p"), widget.locator(".prose > section")];
    await first.getByRole("link", { name: "1", exact: true }).click();
    await expectInSight(notes.getByText("Defined last"));
    await notes.getByRole("link", { name: "Back to reference 1" }).click();
    await expectInSight(first);
  });

  test("a link reaches its heading, the second of two alike, its block, a document's page or a file's row, and Back its own line", async () => {
    const filler = "Words\n\n".repeat(60);
    const { widget } = await read({
      "page.md": `## Top\n${filler}[[long#The $x$ plan|first]] [second](long.md#notes-1) [[long#^Key|block]] [[#Top|up]] [[lease.pdf#page=2|document]]\n\n\`\`\`okf-view\nkind: rows\nof: big.csv\nwhere: id = 1500\nas: table\ncolumns: name\n\`\`\``,
      "lease.pdf": makePdf(["Rent\n\n".repeat(20), "Notice"]),
      "big.csv": `id,name\n${Array.from({ length: 1_600 }, (_, id) => `${id},Row ${id}`).join("\n")}`,
      "long.md": `# Notes\n${filler}## The $x$ plan\nEarly\n\n${filler}## Notes\nLate\n\n${filler}The point ^key\n\n${filler}`,
    });
    for (const [name, text] of [
      ["first", "Early"],
      ["second", "Late"],
      ["block", "The point"],
      ["document", "Notice"],
      ["line 1502", "Row 1500"],
    ]) {
      await widget.getByRole("link", { name }).click();
      await expectInSight(widget.locator(".reading").getByText(text));
      const back = widget.getByRole("button", { name: name === "first" ? "Back" : "Return" });
      if (name !== "first") await expectInSight(back);
      await back.click();
      await expectInSight(widget.getByRole("link", { name }));
    }
    for (let clicks = 0; clicks < 2; clicks++) {
      await widget.getByRole("link", { name: "up", exact: true }).click();
      await expectInSight(widget.getByRole("heading", { name: "Top" }));
      expect(await widget.locator(".page").count()).toBe(1);
    }
  });

  test("a page and its formatted backlinks are accessible and fit 400 pixels in both themes", async () => {
    const long = "word".repeat(60);
    const { widget, look } = await read({
      "page.md": `---\nnote: ${long}\n---\n> ${long} [[other]][^1]\n\n- [ ] a\n- [x] b\n\n\`\`\`\n${long}\n\`\`\`\n\n|a|b|\n|-|-:|\n|${long}|2|\n\n[^1]: A note`,
      "other.md": "- [ ] Ask **Eva** about [[page|it]]",
    });
    await widget.getByRole("link", { name: "page" }).click();
    await expectTexts(widget.locator(".excerpt, .excerpt strong"), ["Ask Eva about it", "Eva"]);
    for (const theme of ["light", "dark"]) {
      await look(theme, 400);
      await expectAccessibleAndFitting(widget);
    }
  });
});
