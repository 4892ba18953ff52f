import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  describeInBrowser,
  expectAccessibleAndFitting,
  expectInSight,
  expectTexts,
} from "../support/browser.js";
import { commit, daysAgo, EXAMPLE_BRAIN, makeFolder, toolPage, writeFiles } from "../support/folders.js";
import { openWidget } from "./host.js";

const view = (directive: string, inputs = "") => toolPage(`${inputs}\nwidget\nview:\n${directive}`);
const steps = (blocks: string[], prose?: string) =>
  toolPage(blocks.join("\n```\n```tool\n"), { front: "steps: true", prose });
const TABLE = "kind: pages\nunder: shops\nas: table\ncolumns: title, riders, plan";
const SHOPS = {
  "shops/acme.md":
    "---\nriders: 14\nplan: fleet\n---\n# Acme\nSee [[Zenith]].\n- [ ] Call due:: 2020-01-02\n- [x] Pay",
  "shops/cafe.md": "---\nriders: 2.5\nplan: solo\n---\n# Café",
  "shops/fern.md": "---\nplan: fleet\n---\n# Fern\nA rival of [[Acme]].",
  "shops/zenith.md": "---\nriders: 2.25\nplan: fleet\n---\n# Zenith",
  "tools/table.md": view(`${TABLE}\nwhere: plan = {{plan}}`, "input: plan (enum: fleet|solo|none, optional)"),
  "tools/top.md": view(`${TABLE}\nwhere: riders >= {{least}}`, "input: least (integer, default=1, min=1)"),
};
const titlesIn = (widget) => widget.locator("tbody td:first-child");

describeInBrowser("the widget", () => {
  test("shows the text where the host relays no calls, and then a table to sort, filter and run again, in the host's colours", async () => {
    let isDown = true;
    const relay = (send) => (isDown ? Promise.reject(new Error("Unauthorized")) : send());
    const { widget, tell } = await openWidget(SHOPS, "tool_table", { plan: "SOLO" }, { relay });
    await expectTexts(widget.locator("pre"), [expect.stringContaining("| [Café](shops/cafe.md) | 2.5 |")]);
    await expectTexts(widget.getByRole("alert").locator("p"), [
      expect.stringMatching(/cannot reach the knowledge base\. If your sign-in has ended, connect again/),
    ]);
    isDown = false;
    await widget.getByRole("button", { name: "Try again" }).click();
    await expectTexts(titlesIn(widget), ["Café"]);

    const plan = widget.getByLabel("Plan", { exact: true });
    expect(await plan.inputValue()).toBe("solo");
    await expectTexts(widget.locator("option"), ["(not set)", "fleet", "solo", "none"]);
    await plan.selectOption("none");
    await widget.getByRole("button", { name: "Run" }).click();
    await expectTexts(widget.locator(".empty"), [expect.stringMatching(/^No pages match\./)]);
    await plan.selectOption("");
    await widget.getByRole("button", { name: "Run" }).click();
    await expectTexts(titlesIn(widget), ["Acme", "Café", "Fern", "Zenith"]);

    const riders = widget.getByRole("button", { name: "Riders" });
    await riders.click();
    await expectTexts(titlesIn(widget), ["Zenith", "Café", "Acme", "Fern"]);
    await riders.click();
    await expectTexts(titlesIn(widget), ["Acme", "Café", "Zenith", "Fern"]);
    await expectTexts(widget.locator('[aria-sort="descending"]'), ["Riders"]);
    await widget.getByRole("searchbox").fill("SOLO cafe");
    await expectTexts(titlesIn(widget), ["Café"]);
    await expectTexts(widget.getByRole("status"), ["1 of 4 pages"]);
    await widget.getByRole("searchbox").fill("nobody");
    await expectTexts(widget.locator(".empty"), ["Nothing matches this filter."]);

    const background = () => widget.evaluate(() => getComputedStyle(document.body).backgroundColor);
    expect(await background()).toBe("rgb(255, 255, 255)");
    await tell("sendHostContextChange", { theme: "dark" });
    await expect.poll(background).toBe("rgb(23, 24, 28)");
    await tell("sendHostContextChange", {
      styles: { variables: { "--color-background-primary": "#102030" } },
    });
    await expect.poll(background).toBe("rgb(16, 32, 48)");
  });

  test("a click sorts amounts as a view does, with the commonest currency first in both directions", async () => {
    const prices = { a: "$5", b: "€90", c: "$20", d: "€7", e: "$10" };
    const pages = Object.entries(prices).map(([name, price]) => [
      `p/${name}.md`,
      `---\nprice: ${price}\n---`,
    ]);
    const tool = view("under: p\nas: table\ncolumns: title, price");
    const { widget } = await openWidget({ ...Object.fromEntries(pages), "tools/t.md": tool }, "tool_t");
    for (const order of ["aecdb", "ceabd"]) {
      await widget.getByRole("button", { name: "Price" }).click();
      await expectTexts(titlesIn(widget), [...order]);
    }
  });

  test("draws each style of view, accessibly and within a narrow frame that follows its height", async () => {
    const summary = "view:\nunder: shops\ngroup-by: plan\nsummary: sum(riders), max(riders)";
    const files = {
      ...SHOPS,
      "jobs/a.md":
        "---\nclient: The Long and Winding Road Haulage Company\ntook: 30 hours 30 minutes\n---\n- [ ] Ask [[Fern]] due:: 2020-03-04",
      "jobs/b.md": "---\nclient: Zed\ntook: 61 hours\n---",
      "tools/all.md": steps([
        "input: plan (enum: fleet|solo, optional)\nwidget\nview:\nunder: shops\ngroup-by: plan",
        "view:\nunder: shops\nas: count\ngroup-by: plan\nlabel: shops",
        `${summary}\nas: table`,
        `${summary}\nas: count`,
        "view:\nunder: jobs\nas: count\ngroup-by: client\nsummary: sum(took)",
        "view:\nkind: tasks\nunder: shops",
        "view:\nkind: tasks\nunder: jobs\nas: table\ncolumns: text, due",
      ]),
    };
    const { tab, widget, look } = await openWidget(files, "tool_all", {}, { width: 360 });
    const [groups, counts, table, sums, durations, tasks, taskTable] = Array.from({ length: 7 }, (_, index) =>
      widget.locator(".view").nth(index),
    );
    const widthsIn = (chart) =>
      chart.locator(".bar").evaluateAll((bars) => bars.map((bar) => bar.offsetWidth));

    await expectTexts(groups.getByRole("link"), ["Acme", "Fern", "Zenith", "Café"]);
    const spare = async () =>
      (await tab.locator("iframe").boundingBox()).height -
      (await widget.locator("main").boundingBox()).height;
    await expect.poll(spare).toBeCloseTo(0.5, -0.1);
    await groups.getByRole("button", { name: "fleet 3" }).click();
    await expectTexts(groups.getByRole("link"), ["Café"]);
    await expect.poll(spare).toBeCloseTo(0.5, -0.1);

    await expectTexts(counts.locator("figcaption, .bars li"), ["4 shops", "fleet3", "solo1"]);
    const [fleet, solo] = await widthsIn(counts);
    expect(fleet / solo).toBeCloseTo(3, 1);
    const [short, long] = await widthsIn(durations);
    expect(long / short).toBeCloseTo(2, 1);
    expect(long).toBeGreaterThan(250);
    await expectTexts(sums.locator(".bars li"), ["fleet16.25", "solo2.5"]);
    await sums.getByRole("button", { name: "max(riders)" }).click();
    await expectTexts(sums.locator(".bars li"), ["fleet14", "solo2.5"]);

    await expectTexts(table.locator("table dd"), ["16.25", "14", "2.5", "2.5"]);
    await expectTexts(table.locator(".overall"), ["All 4 pagessum(riders)18.75max(riders)14"]);
    await table.getByRole("searchbox").fill("zenith");
    await expectTexts(table.locator(".figures"), [
      "1 shownsum(riders)2.25max(riders)2.25",
      "All 3 pagessum(riders)16.25max(riders)14",
      "1 shownsum(riders)2.25max(riders)2.25",
      "All 4 pagessum(riders)18.75max(riders)14",
    ]);

    const marked = (name) => tasks.getByRole("listitem").filter({ has: widget.getByRole("img", { name }) });
    await expectTexts(marked("Open"), ["CallAcmeOverdue 2020-01-02"]);
    await expectTexts(marked("Done"), ["PayAcme"]);
    await expectTexts(taskTable.locator("td a, td:has(.badge)"), ["Fern", "a", "2020-03-04Overdue"]);

    await expectAccessibleAndFitting(widget);
    for (const width of [400, 1200]) {
      await look("dark", width);
      await expectAccessibleAndFitting(widget);
    }
  });

  test("shows sections as text, items with their formatting, and the mistyped folder behind an empty view", async () => {
    const files = { "acme/a.md": "# A\n## Risks\nA **big** one, see [[b]].\n\n- Ask *Eva*", "b.md": "" };
    const { widget, tell, callTool } = await openWidget(files, "query_pages", {
      view: "kind: sections\nwhere: heading = Risks\nas: text",
    });
    const query = async (view: string) => {
      const result = await callTool({ name: "query_pages", arguments: { view } });
      await tell("sendToolInput", { arguments: { view } });
      await tell("sendToolResult", result);
    };
    await expectTexts(widget.locator(".rows :is(a, strong)"), ["A › Risks", "big", "b"]);
    await query("kind: items");
    await expectTexts(widget.locator(".item em"), ["Eva"]);
    await query("under: acne");
    await expectTexts(widget.locator(".empty"), [expect.stringContaining("did you mean acme/?")]);
    await query("under: acne\nas: count");
    await expectTexts(widget.locator(".view .note"), [expect.stringContaining("did you mean acme/?")]);
  });

  test("waits for the call, and shows the result that the model got until it is run again or its page breaks", async () => {
    const { widget, folder, tell, callTool } = await openWidget(SHOPS, "tool_top", null);
    await widget.getByRole("status", { name: "Loading" }).waitFor();
    await tell("sendToolCancelled", {});
    await expectTexts(widget.getByRole("alert"), ["The call was cancelled."]);

    const result = await callTool({ name: "tool_top", arguments: { least: 10 } });
    writeFiles(folder, { "shops/new.md": "---\nriders: 99\n---\n# New" });
    await tell("sendToolInput", { arguments: { least: 10 } });
    await tell("sendToolResult", result);
    await expectTexts(titlesIn(widget), ["Acme"]);
    await widget.getByRole("button", { name: "Run" }).click();
    await expectTexts(titlesIn(widget), ["Acme", "New"]);

    const least = widget.getByLabel("Least");
    await tell("sendToolInput", { arguments: { least: "many" } });
    await expectTexts(widget.getByRole("alert"), ["Least takes a whole number from 1."]);
    expect(await least.getAttribute("aria-invalid")).toBe("true");
    await least.fill("20");
    await least.press("Enter");
    await expectTexts(titlesIn(widget), ["New"]);
    writeFiles(folder, { "tools/top.md": toolPage("op: delete_page") });
    await least.press("Enter");
    await expectTexts(widget.getByRole("alert"), [expect.stringContaining("unknown-op")]);
  });

  test("shows prose where a value stays text, and hits with their sections, words and telling paths", async () => {
    const search = (words) => `op: search_pages\narg: query = ${words}`;
    const files = {
      ...SHOPS,
      "a/plan.md": "# Plan\n## Costs\n- The **walrus** eats",
      "b/plan.md": "# Plan\nNo walrus",
      "tools/t.md": steps(
        [`input: name\nwidget\n${search("rival")}`, search("walrus")],
        "Greet **{{name}}** warmly.",
      ),
    };
    const { widget } = await openWidget(files, "tool_t", { name: "[[Acme]] *Eva* jr" });
    await expectTexts(widget.locator(".prose strong"), ["[[Acme]] *Eva* jr"]);
    await expectTexts(widget.locator(".rows").first().locator(".main, .excerpt"), [
      "Fern",
      "A rival of Acme.",
    ]);
    expect((await widget.locator(".path").allTextContents()).sort()).toEqual(["a/plan.md", "b/plan.md"]);
    await widget.getByText("The walrus eats", { exact: true }).waitFor();
    await widget.getByRole("link", { name: "Costs" }).click();
    await expectTexts(widget.locator(".revealed"), ["Costs"]);
  });

  test("keeps its sort through a wrong input, starts a new run unfiltered, and takes a number as people type it", async () => {
    const price = (amount, day) => `---\nprice: "${amount}"\nday: ${day}\n---\n`;
    const files = {
      "p/aa.md": price("$120,000", "2026-10-02"),
      "p/ab.md": price("$9,500.50", "2026-10-01T23:00"),
      "p/ac.md": price("$900", "2026-09-30"),
      "p/b.md": price("$1,000,000", "2025-01-01"),
      "p/z.md": price("$5,000", "2025-01-01"),
      "tools/t.md": view(
        "under: p\nas: table\ncolumns: title, price, day\nwhere: price >= {{min_amount}}\nlimit: 4",
        "input: min_amount (number, default=0)",
      ),
    };
    const { widget } = await openWidget(files, "tool_t");
    await widget.getByRole("button", { name: "Price" }).click();
    await expectTexts(titlesIn(widget), ["ac", "ab", "aa", "b"]);
    await widget.getByRole("searchbox").fill("2026");
    await expectTexts(widget.getByRole("status"), ["3 of the first 4 (5 pages in all)"]);
    const amount = widget.getByLabel("Min amount");
    await amount.fill("1,5,0");
    await amount.press("Enter");
    await expectTexts(widget.getByRole("alert"), [
      "Min amount takes a number. The comma in 1,5,0 marks neither thousands nor decimals.",
    ]);
    await amount.fill("1,000 ");
    await amount.press("Enter");
    await expectTexts(titlesIn(widget), ["z", "ab", "aa", "b"]);
    expect(await widget.getByRole("searchbox").inputValue()).toBe("");
  });

  test("comes back to the row that was opened", async () => {
    const pages = Array.from({ length: 50 }, (_, index) => [`p/Row ${index}.md`, "Short"]);
    const { widget } = await openWidget(
      { ...Object.fromEntries(pages), "tools/t.md": view("under: p") },
      "tool_t",
    );
    await widget.getByRole("link", { name: "Row 40" }).click();
    await expectInSight(widget.getByText("Short"));
    await widget.getByRole("button", { name: "Back" }).click();
    await expectInSight(widget.getByRole("link", { name: "Row 40" }));
  });

  test("draws each change as a diff, and says by its label that the op refuses a number", async () => {
    const tool = toolPage(
      "input: most (integer, default=5)\nop: list_changes\narg: limit = {{most}}\nwidget",
    );
    const folder = makeFolder({ "tools/t.md": tool, "old.md": "Gone" });
    const plan = (status, text) => ({ "plan.md": `---\nstatus: ${status}\n---\n# Plan\n## Costs\n${text}` });
    commit(folder, "Ada", daysAgo(30), plan("open", "The budget is 10 euros."));
    rmSync(join(folder, "old.md"));
    commit(folder, "Eva", daysAgo(1), plan("done", "The budget is 25 euros."));
    const { widget } = await openWidget(folder, "tool_t", {}, { theme: "dark", width: 360 });
    const change = (name) => widget.locator(".change", { hasText: name });
    await expectTexts(change("Plan").locator("li"), [
      "Status open → done",
      "Costs",
      "The budget is 10 euros.",
      "The budget is 25 euros.",
    ]);
    await expectTexts(widget.locator(".removed del, .added ins"), ["10", "25"]);
    await expectTexts(change("old.md").locator(".badge, .removed"), ["deleted", "Gone"]);
    await expectAccessibleAndFitting(widget);
    await widget.getByLabel("Most").fill("0");
    await widget.getByLabel("Most").press("Enter");
    await expectTexts(widget.getByRole("alert"), [
      expect.stringMatching(/^Most takes a whole number from 1[^:]*$/),
    ]);
  });

  test("opens pages with their backlinks and goes back, by keyboard alone", async () => {
    const { tab, widget } = await openWidget(SHOPS, "tool_table");
    const focused = () => widget.evaluate(() => document.activeElement.textContent);
    const press = async (name: string) => {
      await widget.getByText(name, { exact: true }).filter({ visible: true }).first().waitFor();
      for (let presses = 0; presses < 20 && (await focused()) !== name; presses++)
        await tab.keyboard.press("Tab");
      await tab.keyboard.press("Enter");
    };
    const heading = widget.getByRole("heading", { level: 1 });
    await press("Riders");
    await press("Acme");
    await expectTexts(heading, ["Acme"]);
    await expectTexts(widget.getByRole("region", { name: "Backlinks" }).getByRole("link"), ["Fern"]);
    await press("Zenith");
    await expectTexts(heading, ["Zenith"]);
    await press("Back");
    await expectTexts(heading, ["Acme"]);
    await expect.poll(focused).toBe("Zenith");
    await tab.keyboard.press("Shift+Tab");
    await press("Back");
    await expectTexts(titlesIn(widget), ["Zenith", "Café", "Acme", "Fern"]);
    await expect.poll(focused).toBe("Acme");
  });

  test("draws a part of 5,000 rows, yet sorts and filters all, of one state though they change while loading", async () => {
    const tasks = (word) =>
      Array.from({ length: 5_000 }, (_, index) => `- [ ] ${word} ${index + 1}`).join("\n");
    const files = {
      "big.md": tasks("Job"),
      "tools/big.md": view("kind: tasks\nas: table\ncolumns: text, title"),
    };
    const sizes: number[] = [];
    const relay = async (send) => {
      const result = await send();
      if (sizes.push(result.content[0].text.length) === 1)
        writeFiles(opened.folder, { "big.md": tasks("Task") });
      return result;
    };
    const opened = await openWidget(files, "tool_big", null, { relay });
    const { widget, tell } = opened;
    await tell("sendToolInput", {});
    await expectTexts(widget.locator(".toolbar").getByRole("status"), ["5,000 tasks"]);
    expect(Math.max(...sizes)).toBeLessThan(150_000);
    await expectTexts(titlesIn(widget).first(), ["Job 1"]);
    await widget.getByRole("button", { name: "Text" }).dblclick();
    await expectTexts(titlesIn(widget).first(), ["Job 5000"]);
    expect(await widget.getByRole("link").count()).toBe(50);
    await widget.getByRole("button", { name: "Show 200 more" }).click();
    await expect.poll(() => widget.getByRole("link").count()).toBe(250);
    await widget.getByRole("searchbox").fill("2718");
    await expectTexts(titlesIn(widget), ["Job 2718"]);
  });

  test("shows the example's renewals accessibly, also for no days", async () => {
    const { widget, look } = await openWidget(EXAMPLE_BRAIN, "tool_renewals", { days: 30 });
    await widget.getByRole("heading").waitFor();
    await expectAccessibleAndFitting(widget);
    await widget.getByLabel("Days").fill("0");
    await widget.getByLabel("Days").press("Enter");
    await look("dark", 400);
    await expectAccessibleAndFitting(widget);
  });
});
