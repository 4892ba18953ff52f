import { expect, test } from "vitest";
import { open } from "../support/in-process.js";

const page = (next: string, body = "") => `---\nnext: ${next}\n---\n${body}`;
const files = {
  "a.md": page('["[[c]]", "[[b]]"]', "See [[f]]."),
  "b.md": page('"[[c]]"'),
  "c.md": page('"[[d]]"'),
  "x/d.md": page('["[[a]]", "[[e]]"]'),
  "e.md": page('["[[gone]]", f]'),
  "f.md": "The end.\n",
};

const ask = (view: string) => open(files).text("query_pages", { view });

test.each([
  ["of: a\nfollow: next", "b1 c1 d2 e3"],
  ["of: a\nfollow: next\nsort: depth desc", "e3 d2 b1 c1"],
  ["of: a\nfollow: next\nunder: x", "d2"],
  ["of: a\nfollow: next\nwhere: depth = 1 or title = e", "b1 c1 e3"],
  ["of: a\nfollow: next\nwhere: depth > 1 and depth < 3", "d2"],
  ["of: a\nfollow: links\nwhere: depth <= 1", "b1 c1 f1"],
  ["of: f\nfollow: backlinks", "a1 d2 c3 b4"],
  ["of: e\nformula: to = next.map(link(value))\nfollow: to", "f1"],
])("%j reaches %s", async (view, expected) => {
  const rows = [...(await ask(view)).matchAll(/^\| \[(\w)\]\S+ \| (\d) \|$/gm)];
  expect(rows.map(([, name, depth]) => `${name}${depth}`).join(" ")).toBe(expected);
});

test("a chain names where it breaks off, unless a bound on the depth stops it before", async () => {
  expect(await ask("of: a\nfollow: next")).toMatch(
    /link to no page.*`gone` in `e.md`.*no `\[\[link\]\]`.*`f` in/s,
  );
  expect(await ask("of: a\nfollow: next\nwhere: depth <= 3")).not.toContain("stops at");
});

test("a mistyped field and a missing start are named, and the end of a chain is no slip", async () => {
  expect(await ask("of: a\nfollow: nxet")).toContain("did you mean `next`");
  expect(await ask("of: f\nfollow: next")).toBe("No pages match.");
  expect(await open(files).refusal("query_pages", { view: "follow: next" })).toContain("needs `of`");
});
