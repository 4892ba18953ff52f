import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  describeInBrowser,
  expectAccessibleAndFitting,
  expectInSight,
  expectTexts,
} from "../support/browser.js";
import { commit, copyOfExample, toolPage, writeFiles } from "../support/folders.js";
import { makeHistory } from "../support/git-history.js";
import { runCommand } from "../support/run-command.js";
import { openStudio } from "./studio.js";

const FIND = "input: words\nop: search_pages\narg: query = {{words}}";
const FILES = {
  "ada.md": "# Ada\n\nShe keeps bees.\n\nSee [[nobody]].",
  "hives.md": "# Hives\n\nAsk [[Ada]].",
  "tools/find.md": toolPage(FIND),
  "tools/typo.md": toolPage("op: serch_pages\narg: query = <script>alert(1)</script>"),
};

describeInBrowser("the studio", () => {
  test("lists the tools, their count and the skills, and follows new and deleted pages until its server stops", async () => {
    const { tab, main, folder, stop } = await openStudio(FILES);
    await expectTexts(main.locator(".badges"), ["tool_findlookup", "tool_typonot served"]);
    await expectTexts(main.locator(".tool-count"), ["1 of 25 tools used"]);
    writeFiles(folder, { "tools/all.md": toolPage("widget\nview:\nkind: pages") });
    rmSync(join(folder, "tools/typo.md"));
    await expectTexts(main.locator(".badges"), ["tool_allviewwidget", "tool_findlookup"]);
    await expectTexts(main.locator(".tool-count"), ["2 of 25 tools used"]);
    writeFiles(folder, { "tools/hammer.md": "A note.", "tools/saw.md": "Another." });
    await expectTexts(main.locator(".finding"), [
      expect.stringContaining("it has 2 pages with no description"),
    ]);
    writeFiles(folder, {
      "skills/brief/SKILL.md": "---\nname: brief\ndescription: Write a brief.\n---\nDo it.",
      "skills/bare/SKILL.md": "---\nname: bare\n---\nDo it.",
    });
    const skills = main.getByRole("region", { name: "Skills" }).getByRole("link");
    await expectTexts(skills, [
      expect.stringMatching(/^bare.*description is missing.*not served$/),
      "briefWrite a brief.skills/brief/SKILL.md1 file",
    ]);
    await skills.first().click();
    await expectTexts(main.locator(".source .finding"), [expect.stringContaining("is missing")]);
    await stop();
    await expectTexts(tab.locator(".pulse"), ["Studio stopped"]);
    await tab.getByRole("link", { name: "Pages" }).click();
    await expectTexts(main.getByRole("alert"), [expect.stringContaining("The studio has stopped")]);
  });

  test("runs a tool, and shows the very text that the model gets", async () => {
    const { main, folder } = await openStudio(FILES);
    await main.getByRole("link", { name: "tool_find" }).click();
    await expectTexts(main.locator(".empty"), ["Fill in the inputs and run the tool."]);
    await main.getByRole("button", { name: "Run" }).click();
    await expectTexts(main.getByRole("alert"), ["Words is required."]);
    await main.getByLabel("Words").fill("bees");
    await main.getByRole("button", { name: "Run" }).click();
    await expectTexts(main.locator(".excerpt"), ["She keeps bees. See nobody."]);
    await main.getByRole("button", { name: "What the model gets" }).click();
    const { stdout } = await runCommand(["call", "tool_find", "words=bees", "--brain", folder]);
    await expectTexts(main.locator(".as-typed"), [stdout.slice(0, -1)]);
  });

  test("starts from the page's example, and shows steps in their places", async () => {
    const { main } = await openStudio(copyOfExample(), "#tool?path=wiki/tools/customer-brief.md");
    await expectTexts(main.locator("article header h2"), ["Acme Bakery"]);
    expect(await main.getByLabel("Customer").inputValue()).toBe("Acme Bakery");
    expect(await main.getByRole("region", { name: "Try it" }).innerText()).toMatch(
      /Lead with any risk.*Six shops.*These pages mention them.*Found \d+ pages.*We still owe them.*Send the renewal offer/s,
    );
    await expectTexts(main.locator(".source .directive b"), expect.arrayContaining(["description:", "op:"]));
  });

  test.for([{ flags: undefined }, { flags: ["--poll"] }])(
    "shows a save's mistake at its line, and runs again once mended: $flags",
    async ({ flags }) => {
      const { main, folder } = await openStudio(FILES, "#tool?path=tools/find.md", { flags });
      await main.getByLabel("Words").fill("bees");
      await main.getByLabel("Words").press("Enter");
      await expectTexts(main.locator(".excerpt"), ["She keeps bees. See nobody."]);
      writeFiles(folder, { "tools/.find.tmp": toolPage(FIND.replace("search", "serch")) });
      renameSync(join(folder, "tools/.find.tmp"), join(folder, "tools/find.md"));
      await expectTexts(main.locator('[data-line="8"]'), [
        expect.stringMatching(/^op: serch_pages.*did you mean search_pages\?unknown-op$/),
      ]);
      await expectTexts(main.locator(".empty"), [expect.stringContaining("not served")]);
      writeFiles(folder, { "tools/find.md": toolPage(FIND), "ada.md": "# Ada\n\nShe sold her bees." });
      await expectTexts(main.locator(".excerpt"), ["She sold her bees."]);
    },
  );

  test("the report leads to the line of each problem, and a late one can be read from the start", async () => {
    const { tab, main } = await openStudio({ ...FILES, "ada.md": `${"Line\n".repeat(802)}See [[nobody]].` });
    await tab.getByRole("link", { name: "Report 2" }).click();
    await expectTexts(main.getByRole("link"), ["tools/typo.md:7:5", "ada.md:803:5"]);
    await main.getByRole("link", { name: "ada.md" }).click();
    await expectTexts(main.locator("[data-line].warning pre"), ["See [[nobody]]."]);
    await expectInSight(main.locator('[data-line="803"]'));
    for (let clicks = 0; clicks < 3; clicks++)
      await main.getByRole("button", { name: "lines above" }).click();
    expect(await main.locator("[data-line]").count()).toBe(803);
    await tab.goBack();
    await main.getByRole("link", { name: "typo.md" }).click();
    await expectTexts(main.locator('[data-line="8"] pre'), ["arg: query = <script>alert(1)</script>"]);
  });

  test("searches and reads pages, with the browser's own way back", async () => {
    const { tab, main } = await openStudio(FILES, "#search");
    await main.getByRole("searchbox").pressSequentially("keeps bees");
    await expectTexts(main.getByRole("link"), ["Ada"]);
    await expect.poll(() => tab.url()).toMatch(/query=keeps\+bees$/);
    await main.getByRole("link").click();
    await main.getByRole("region", { name: "Backlinks" }).getByRole("link", { name: "Hives" }).click();
    await tab.reload();
    await expectTexts(main.getByRole("heading", { level: 1 }), ["Hives"]);
    await tab.goBack();
    await tab.goBack();
    await expectTexts(main.getByRole("link"), ["Ada"]);
    expect(await main.getByRole("searchbox").inputValue()).toBe("keeps bees");
    await tab.getByRole("link", { name: "Pages" }).click();
    await expectTexts(main.getByRole("status"), ["The pages that changed last."]);
    expect(await main.getByRole("searchbox").inputValue()).toBe("");
    await main.getByRole("searchbox").fill("/\\[A\\w+/");
    await expectTexts(main.locator(".excerpt"), ["Ask [[Ada]]."]);
    await tab.goBack();
    await expectTexts(main.locator(".main"), ["Ada"]);
    expect(await main.getByRole("searchbox").inputValue()).toBe("keeps bees");
  });

  test("keeps one's place through Back and a reload", async () => {
    const pages = Array.from({ length: 80 }, (_, index) => [`p/Row ${index}.md`, "Short"]);
    const files = {
      ...Object.fromEntries(pages),
      "long.md": `## Top\n> [!note]- Folded\n> Inside\n\n${"Words\n\n".repeat(60)}[[#Top|Up]]`,
      "fan.md": "[[long]]\n\n[[long]]\n\n[[long]]\n\n[[long]] at last",
      "tools/t.md": toolPage("input: folder\ninput: note (string, optional)\nview:\nunder: {{folder}}"),
    };
    const { tab, main, url } = await openStudio(files, "#tool?path=tools/t.md");
    await main.getByLabel("Folder").fill("p");
    await main.getByLabel("Folder").press("Enter");
    await main.getByLabel("Note").fill("not sent");
    await main.getByRole("button", { name: "Show 30 more" }).click();
    await main.getByRole("link", { name: "Row 70" }).click();
    await main.getByText("Short").waitFor();
    for (const comeBack of [() => tab.goBack(), () => tab.reload()]) {
      await comeBack();
      await expectInSight(main.getByRole("link", { name: "Row 70" }));
      expect(await main.getByLabel("Note").inputValue()).toBe("not sent");
    }

    await tab.goto(`${url}#page?path=long.md`);
    const gutter = (block) => getComputedStyle(block, "::before").content;
    expect(await main.getByRole("heading", { name: "Top" }).evaluate(gutter)).toBe("none");
    for (const title of ["Folded", "1 more passage"]) await main.getByText(title).click();
    await main.getByRole("link", { name: "fan" }).click();
    await main.getByRole("heading", { name: "fan" }).waitFor();
    for (const comeBack of [() => tab.goBack(), () => tab.reload()]) {
      await comeBack();
      await expectTexts(main.locator("details[open] > summary"), ["Folded", "1 more passage"]);
    }
    for (let clicks = 0; clicks < 2; clicks++) {
      await main.getByRole("link", { name: "Up" }).click();
      await expectInSight(main.getByRole("heading", { name: "Top" }));
    }
  });

  test("shows the whole history of a page or a base, and follows an edit and its commit", async () => {
    const base = "views:\n  - { type: table, name: All }";
    const folder = makeHistory([
      { date: "2020-01-01", files: { "a.md": "One", "lone.base": base, "b.md": "0" } },
      ...Array.from({ length: 20 }, (_, n) => ({
        author: "Bo",
        date: "2020-01-02",
        files: { "b.md": `${n + 1}` },
      })),
      { author: "Eva", date: "2020-02-01", files: { "a.md": "One\n\nTwo" } },
    ]);
    const { tab, main, url } = await openStudio(folder, "#page?path=a.md");
    const bylines = main.locator(".change header .quiet");
    await main.getByRole("link", { name: "History" }).click();
    await expectTexts(main.locator(".change header .quiet, .added"), [
      "2020-02-01 · Eva",
      "Two",
      "2020-01-01 · Ada",
      "One",
    ]);
    writeFiles(folder, { "a.md": "Two" });
    await expectTexts(main.locator(".change", { hasText: "uncommitted" }).locator(".removed"), ["One"]);
    commit(folder, "Ida", "2020-03-01");
    await expectTexts(bylines.first(), ["2020-03-01 · Ida"]);

    await tab.goto(`${url}#history?path=b.md`);
    await main.getByRole("button", { name: "Show earlier changes" }).click();
    await expectTexts(bylines.nth(20), ["2020-01-01 · Ada"]);

    await tab.goto(`${url}#page?path=lone.base`);
    await main.getByText("No page links here.").waitFor();
    await main.getByRole("link", { name: "History" }).click();
    await expectTexts(bylines, ["2020-01-01 · Ada"]);
  });

  test("a tool follows its page's new default and choices after a run", async () => {
    const greet = (name, tones) =>
      toolPage(`input: name (string, default=${name})\ninput: tone (enum: ${tones})`, {
        prose: "Greet {{name}}, {{tone}}.",
      });
    const { main, folder } = await openStudio(
      { "tools/t.md": greet("Ada", "warm|dry") },
      "#tool?path=tools/t.md",
    );
    await main.getByLabel("Tone").selectOption("dry");
    await main.getByRole("button", { name: "Run" }).click();
    await expectTexts(main.locator(".prose"), ["Greet Ada, dry."]);
    writeFiles(folder, { "tools/t.md": greet("Eva", "dry|loud") });
    await expectTexts(main.locator(".prose"), ["Greet Eva, dry."]);
    writeFiles(folder, { "tools/t.md": greet("Eva", "warm|loud") });
    await expectTexts(main.getByRole("alert"), ["Tone is required."]);
    await expectTexts(main.locator("option"), ["Choose…", "warm", "loud"]);
  });

  test("says that the settings are invalid, and that a tool is past the limit", async () => {
    const tools = Array.from({ length: 26 }, (_, index) => [
      `tools/t${10 + index}.md`,
      toolPage("view:\nkind: pages"),
    ]);
    const { tab, main, folder } = await openStudio(Object.fromEntries(tools));
    await expectTexts(main.getByRole("alert"), ["1 tool left out, since the brain is at its limit: t35."]);
    await main.getByRole("link", { name: "t35" }).click();
    await expectTexts(main.locator(".empty"), [expect.stringContaining("holds at most 25 tools")]);
    await tab.getByRole("link", { name: "Report" }).click();
    rmSync(join(folder, "tools/t35.md"));
    writeFiles(folder, { "pagetools.json": "{" });
    await expectTexts(main.locator("header p"), ["1 error outside the pages."]);
    await expectTexts(main.locator(".finding"), [expect.stringContaining("pagetools.json")]);
  });

  test("tries a view as it is typed, keeps its sort and its draft, and copies it as a tool page that works", async () => {
    const { tab, main, folder, url } = await openStudio(FILES, "#view");
    await tab.context().grantPermissions(["clipboard-read", "clipboard-write"], { origin: url });
    const editor = main.getByRole("textbox");
    await editor.fill("search: bees\nkind: pags");
    await expectTexts(main.locator(".finding"), [expect.stringMatching(/did you mean pages\?.*Line 2/)]);
    await main.getByRole("button", { name: "Line 2" }).click();
    await tab.keyboard.type("pages");
    await expectTexts(main.locator(".rows a"), ["Ada"]);

    await editor.fill("search: bees\nas: table\ncolumns: title, file.size");
    await main.getByRole("button", { name: "Size" }).click();
    await editor.fill("under: ./\nas: table\ncolumns: title, file.name, file.size\nsummary: count(title)");
    await main.getByRole("button", { name: "Name" }).waitFor();
    await expectTexts(main.locator('[aria-sort="ascending"]'), ["Size"]);
    await main.getByRole("searchbox").fill("hives");
    await expectTexts(main.locator(".figures"), ["1 showncount(title)1", "All 4 pagescount(title)4"]);

    await editor.fill("search: bees\nunder: ./");
    await tab.getByRole("link", { name: "Pages" }).click();
    await tab.getByRole("link", { name: "Try a view" }).click();
    await expectTexts(main.locator(".rows a"), ["Ada"]);
    await main.getByRole("button", { name: "Copy as a tool page" }).click();
    await main.getByText("Copied.").waitFor();
    writeFiles(folder, { "tools/bees.md": await tab.evaluate(() => navigator.clipboard.readText()) });
    await tab.getByRole("navigation", { name: "Page tools" }).getByRole("link", { name: "bees" }).click();
    await expectTexts(main.getByRole("region", { name: "Try it" }).locator(".rows a"), ["Ada"]);
  });

  test("is accessible and fits, light and narrow or dark and wide", { timeout: 120_000 }, async () => {
    const { tab, main, url } = await openStudio(FILES);
    const places = {
      "": "Tools",
      "tool?path=tools/find.md": "find",
      "tool?path=tools/typo.md": "typo",
      view: "Try a view",
      report: "Report",
      search: "Pages",
      "page?path=ada.md": "Ada",
      "source?path=ada.md": "Source",
    };
    for (const [place, name] of Object.entries(places)) {
      await tab.goto(`${url}#${place}`);
      await main.getByRole("heading", { name, level: 1 }).waitFor();
      for (const [colorScheme, width] of [
        ["light", 400],
        ["dark", 1200],
      ]) {
        await tab.emulateMedia({ colorScheme });
        await tab.setViewportSize({ width, height: 800 });
        await expectAccessibleAndFitting(tab, `${place}, ${colorScheme}`);
      }
    }
  });
});
