import { remark } from "remark";
import remarkGfm from "remark-gfm";
import { expect, test } from "vitest";
import { daysAgo } from "../support/folders.js";
import { open, pathsIn } from "../support/in-process.js";

const page = (front, body = "") => `---\n${front}\n---\n${body}`;
const tickets = {
  "wiki/t/a.md": page(
    `status: Open\nowner: "[[people/Ada|her]]"\nsize: 10\ndue: ${daysAgo(3)}\nversion: 1.10\ngenerated: { by: bot }\ntags: [devops]`,
    "[[b]] #ops",
  ),
  "wiki/t/b.md": page(
    `status: done\nowner: [ada, Bo]\nsize: 9\ndue: "${daysAgo(0)}T23:30:00-08:00"\nversion: 1.1`,
    "- [x] Old\n- [ ] Ask [[a]] 📅 2026-03-01",
  ),
  "wiki/t/c.md": page("status: open, late\nowner:\nsize: many", "[[b]]"),
};

async function view(directive, files = tickets) {
  const brain = open({ ...files, "wiki/t/home.md": `\`\`\`okf-view\n${directive}\n\`\`\`` });
  return (await brain.text("read_page", { path: "t/home" })).replace(/^.*\n/, "");
}

test.each([
  ["kind: pages", "abc"],
  ["under: t", "abc"],
  ["under: wiki/t/", "abc"],
  ["under: ./", "abc"],
  ["under: ../other", ""],
  ["filter: { status: open }", "a"],
  ['filter: { status: [done, "open, late"] }', "bc"],
  ["filter:\n  owner: Ada\n  status: done", "b"],
  ["filter:\n  status:\n    - open\n    - done", "ab"],
  ["filter: { owner: [[Ada]] }", "ab"],
  ["filter: { version: 1.10 }", "ab"],
  ["filter: { generated.by: bot }", "a"],
  ["filter: { tags: '#ops' }", "a"],
  ["where: size > 9", "a"],
  ["where: size <= 10\nwhere: size >= 10", "a"],
  ["where: [size exists, status != done]", "ac"],
  ["where:\n  - owner missing", "c"],
  ["where: owner != ada", "c"],
  ["where: due < today", "a"],
  ["where: due = today", "b"],
  ["where: due >= today-3d", "ab"],
  ["where: due <= {{today}}", "ab"],
  ["where: status contains OPEN", "ac"],
  ["where: tags contains dev", ""],
  ["where: file.backlinks >= 2", "b"],
  ["where: file.path = wiki/t/c.md\nwhere: file.folder = wiki/t", "c"],
  ["sort: size", "bac"],
  ["sort: due\norder: desc", "bac"],
  ["sort: due", "abc"],
  ["order: desc\nlimit: 2", "cb"],
  ["kind: backlinks\nof: b", "ac"],
  ["kind: backlinks\nof: ./a.md", "b"],
])("%j lists %j", async (directive, names) => {
  const result = await view(directive);
  expect(result).not.toContain("Not computed");
  expect(pathsIn(result)).toEqual([...names].map((name) => `wiki/t/${name}.md`));
});

test.each([
  [
    "as: count\nlabel: open tickets\nfilter: { status: open }",
    "**1** open tickets\n\nSome rows have `open` among others in a text with commas, which is one value. Hint: use `contains`",
  ],
  ["kind: count\nof: b", "**2** backlinks"],
  ["as: count\ngroup-by: owner", "**3** pages\n\n- Ada: 2\n- Bo: 1\n- (none): 1"],
  [
    "group-by: generated.by\ndescribe: size\nlimit: 2",
    "### bot\n\n- [a](wiki/t/a.md) — 10\n\n### (none)\n\n- [b](wiki/t/b.md) — 9\n\nThe view's limit keeps 2 of 3 pages.",
  ],
  [
    "as: table\ncolumns: [title, owner]\nfilter: { size: 9 }",
    "| title | owner |\n| --- | --- |\n| [b](wiki/t/b.md) | ada, Bo |",
  ],
  [
    "kind: tasks\nwhere: done = false\nwhere: status = done",
    "- [ ] Ask a (due 2026-03-01) — [b](wiki/t/b.md)",
  ],
  ["kind: tasks\nwhere: due exists\nas: count", "**1** task"],
  ["filter: { size: 77 }", "No pages match."],
])("%j renders", async (directive, text) => {
  expect(await view(directive)).toBe(text);
});

test("folders are shown by their folder notes", async () => {
  const files = {
    "wiki/t/x/README.md": "# Ex",
    "wiki/t/x/deep/index.md": "",
    "wiki/t/y/page.md": "",
    "wiki/t/file.md": "",
  };
  expect(await view("kind: folders", files)).toBe("- [Ex](wiki/t/x/README.md)\n- y");
});

test("cell text stays text, and every link is a path that read_page accepts", async () => {
  const nasty = "a | b ] [x](y) <script>*z*</script> `c` \\ &amp;";
  const files = { "wiki/t/a (1) | <b>.md": page(`title: '${nasty}'\nnote: |\n  ${nasty}\n  # more`) };
  const [table] = remark()
    .use(remarkGfm)
    .parse(await view("as: table\ncolumns: title, note", files)).children;
  const [title, note] = table.children[1].children.map(({ children }) => children);
  expect(title).toMatchObject([{ type: "link", children: [{ type: "text", value: nasty }] }]);
  expect(note).toMatchObject([{ type: "text", value: `${nasty} # more` }]);
  await open(files).text("read_page", { path: title[0].url });
});

test("a stored copy is dropped, gives no links or hits, and stays in a raw read", async () => {
  const stored =
    "Before\n\n```okf-view\nkind: backlinks\n```\n\n<!-- okf-view:snapshot at 1 -->\n- [stale](b.md)\n<!-- /okf-view:snapshot -->\n\nAfter\n";
  const brain = open({ "a.md": stored, "b.md": "[[a]]" });
  expect(await brain.text("read_page", { path: "a" })).toMatch(/\nBefore\n\n- \[b\]\(b\.md\)\n\nAfter\n$/);
  expect(await brain.text("read_page", { path: "a", raw: true })).toContain(stored);
  expect(await brain.paths("find_inbound_links", { path: "b" })).toEqual([]);
  expect(await brain.paths("search_pages", { query: "stale" })).toEqual([]);
});

test("a broken view stays as typed and says so, and the page is still read", async () => {
  expect(await view("group_by: owner")).toBe(
    "```okf-view\ngroup_by: owner\n```\n(Not computed. Line 2, bad-view: `group_by` is not a key of a view.)",
  );
  expect(await view("of: nobody")).toContain("There is no page `nobody`");
});
