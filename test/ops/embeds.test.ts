import { describe, expect, test } from "vitest";
import { open } from "../support/in-process.js";

const POLICY = [
  "---\nowner: Ada\n---\n# Policy",
  "## Refunds\n\nThirty days.\n\n### Notes\n\nKeep the receipt.",
  "## Shipping\n\nFree over\nfifty. ^ship\n\n### Notes\n\n- Parcels\n    - Small ^small\n        - Letters\n    - Large\n",
].join("\n\n");

const body = (text) => text.slice(text.indexOf("\n") + 1);
const embedded = (anchor, text) =>
  `(Embedded from [Policy](Policy.md)${anchor && `, \`#${anchor}\``}:)\n${text}\n(End of embed.)`;

async function read(files, args = {}) {
  return body(await open({ "Policy.md": POLICY, ...files }).text("read_page", { path: "a", ...args }));
}

describe("an embed", () => {
  test.each([
    ["![[Policy]]", "", POLICY.slice(POLICY.indexOf("# ")).trimEnd()],
    ["![[policy#Refunds#Notes|label]]", "Refunds#Notes", "### Notes\n\nKeep the receipt."],
    ["![[Policy#^ship]]", "^ship", "Free over\nfifty. ^ship"],
    ["![](Policy.md#^small)", "^small", "- Small ^small\n    - Letters"],
  ])("%s is shown in place, with its source", async (link, anchor, text) => {
    const expected = `Café\n${embedded(anchor, text)}\nEnd`;
    expect(await read({ "a.md": `Café\n${link}\nEnd` })).toBe(expected);
    const saved = (clean) => `\uFEFF${clean.normalize("NFD").replaceAll("\n", " \r\n")}`;
    expect(await read({ "a.md": saved(`Café\n${link}\nEnd`), "Policy.md": saved(POLICY) })).toBe(expected);
  });

  test("keeps to its quote or its cell", async () => {
    const lines = embedded("^ship", "Free over\nfifty. ^ship").split("\n");
    expect(await read({ "a.md": "> - ![[Policy#^ship]]\n\n| a |\n|---|\n| ![[Policy#^ship]] |" })).toBe(
      `> - ${lines.join("\n>   ")}\n\n| a |\n|---|\n| ${lines.join(" ")} |`,
    );
  });

  test("stays as typed if it is of no page, is no embed, or the read is raw", async () => {
    const text =
      '---\ncover: "![[Policy]]"\n---\n![[Gone]] ![[a.png]] [[Policy]] `![[Policy]]` %% ![[Policy]] %%';
    expect(await read({ "a.md": text, "a.png": "" })).toBe(text.replace(/%%.*%%/, ""));
    expect(await read({ "a.md": "![[Policy]]" }, { raw: true })).toBe("![[Policy]]");
  });

  test("has the links and views of its own page", async () => {
    const view = "```okf-view\nkind: backlinks\n```";
    const text = await read({
      "a.md": "![[x/b]]",
      "x/b.md": `![[c]]\n\n${view}`,
      "x/c.md": "Near",
      "y/c.md": "Far",
    });
    expect(text).toMatch(/Near.*- \[a\]\(a\.md\)/s);
  });

  test("says why it is not shown", async () => {
    expect(await read({ "a.md": "![[Policy#Nope]]" })).toMatch(
      /^!\[\[Policy#Nope\]\] .*no heading or block `Nope`/,
    );
    const circle = await read({ "a.md": "Alpha ![[b]]", "b.md": "Bravo ![[a]]" });
    expect(circle.match(/Alpha|Bravo|circle/g)).toEqual(["Alpha", "Bravo", "circle"]);
    const own = await read({ "a.md": "# One\n![[#Two]]\n# Two\nText ![[#Two]]" }, { section: "One" });
    expect(own.match(/Text|circle/g)).toEqual(["Text", "circle"]);
  });

  test("goes four deep, and cannot multiply without end", async () => {
    const chain = (times) =>
      Object.fromEntries(
        [..."abcdef"].map((name, n) => [`${name}.md`, `Level${n}\n${`![[${"bcdefa"[n]}]]\n`.repeat(times)}`]),
      );
    expect((await read(chain(1))).match(/Level\d|4 deep/g).slice(-2)).toEqual(["Level4", "4 deep"]);

    const brain = open(chain(8));
    let [all, cursor] = ["", "0"];
    while (cursor) {
      const text = await brain.text("read_page", { path: "a", cursor });
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(40_000);
      [all, cursor] = [all + text, /cursor: (\d+)$/.exec(text)?.[1]];
    }
    expect(all.match(/Embedded from/g)).toHaveLength(200);
    expect(all).toContain("at most 200 parts");
  });
});

describe("a link as a path", () => {
  const files = {
    "Policy.md": POLICY,
    "Policy refunds.md": "Another page.",
    "Policy#Shipping.md": "A file.",
    "C# notes.md": "## Set up\nInstall.\n## Old<a name='old-id'></a>\nGone. <b id='spot'></b>",
    "C.md": "# C\n## notes",
  };

  test("gives the section or block, unless a page has that name", async () => {
    const brain = open(files);
    const expected = {
      "Policy#Refunds": "## Refunds\n\nThirty days.\n\n### Notes\n\nKeep the receipt.\n",
      "Policy.md#Refunds#Notes": "### Notes\n\nKeep the receipt.\n",
      "![[Policy#^SHIP|terms]]": "Free over\nfifty. ^ship",
      "Policy#Shipping": "A file.",
      "C# notes": files["C# notes.md"],
      "C# notes#Set up": "## Set up\nInstall.",
      "<C%23%20notes.md#set%20up>": "## Set up\nInstall.",
      "C# notes.md#old-id": files["C# notes.md"].split("Install.\n")[1],
      "C# notes.md#spot": files["C# notes.md"],
    };
    for (const [path, text] of Object.entries(expected))
      expect([path, body(await brain.text("read_page", { path }))]).toEqual([path, text]);
    expect(await brain.refusal("read_page", { path: "Policy#^refunds" })).toContain(
      "has no section `^refunds`",
    );
    expect(await brain.refusal("read_page", { path: "Gone#A" })).toContain("There is no page `Gone#A`");
  });

  test("names the other sections of one name, in words that find them", async () => {
    const brain = open({ ...files, "b.md": "## Notes\nOne\n## Notes\nTwo" });
    for (const [path, word] of [
      ["Policy", "Parcels"],
      ["b", "Two"],
    ]) {
      const [, section] = /The others: `(.*)`/.exec(
        await brain.text("read_page", { path, section: "notes" }),
      );
      const other = await brain.text("read_page", { path, section });
      expect(other).toContain(word);
      expect(other).not.toContain("The others");
    }
  });
});
