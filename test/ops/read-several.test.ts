import { expect, test } from "vitest";
import { LIMITS } from "../../src/platform/limits.js";
import { open } from "../support/in-process.js";

test("a list gives one section of each page, and names what is missing", async () => {
  const brain = open({
    "a.md": "## Why\n\nAlpha.\n\n## How\n\nSlowly.\n",
    "b.md": "## How\n",
    "c.md": "## Why\n\nGamma.\n",
  });
  const text = await brain.text("read_page", { path: ["c", "b", "gone", "a"], section: "Why" });
  expect(text).toMatch(/^c\.md .*Gamma.*`b\.md` has no section `Why`.*no page `gone`.*a\.md .*Alpha\.$/s);
  expect(await brain.refusal("read_page", { path: Array(21).fill("a") })).toContain("at most 20");
  expect(await brain.refusal("read_page", { path: [] })).toContain("give a page's path");
});

test("long pages share what the short ones leave, and each goes on from its cursor", async () => {
  const long = (word) => Array.from({ length: 9_000 }, (_, line) => `${word} ${line}\n`).join("");
  const brain = open({ "a.md": long("one"), "b.md": long("two"), "c.md": "Short.\n" });
  const text = await brain.text("read_page", { path: ["a", "b", "c"] });
  const [ones, twos] = [/^one /gm, /^two /gm].map((word) => text.match(word).length);
  expect(text.length).toBeLessThanOrEqual(LIMITS.resultBytes);
  expect(text).toMatch(/Short\.$/);
  expect([ones, ones > 2_000]).toEqual([twos, true]);
  const cursor = /cursor: (\d+)/.exec(text)[1];
  expect((await brain.text("read_page", { path: "a", cursor })).split("\n")[1]).toBe(`one ${ones}`);
});

test("a plain read leaves comments out and says so, but not those in code", async () => {
  const kept = "`<!-- code -->`\n\n```\n%% fenced %%\n```\n";
  const brain = open({
    "a.md": `# A\r\n\r\n<!--\r\nAdvice.\r\n\r\nMore.\r\n-->\r\n\r\nOne<!-- aside -->, two%% hush %%.\n\n## B\n\n${kept}`,
    "outer.md": "![[a]]\n",
  });
  const [header, ...lines] = (await brain.text("read_page", { path: "a" })).split("\n");
  expect(header).toContain("Comments are left out; `raw` has them.");
  expect(lines.join("\n")).toBe(`# A\n\nOne, two.\n\n## B\n\n${kept}`);
  expect(await brain.text("read_page", { path: "outer" })).toMatch(/Comments are left out.*One, two/s);
  expect(await brain.text("read_page", { path: "a#B" })).not.toContain("left out");
  expect(await brain.text("read_page", { path: "a", raw: true })).toMatch(/Advice.*aside.*hush/s);
});
