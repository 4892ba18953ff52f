import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { screenContext } from "../../src/screens/context.js";
import { showMarkdown } from "../../src/screens/markdown/render.js";
import { PIXEL } from "../support/folders.js";
import { open } from "../support/in-process.js";
import { screenOf, sketch } from "./sketch.js";

const VAULT = { ".obsidian/app.json": "{}" };

async function drawn(text: string, files = {}, options = {}) {
  const { page } = await screenOf(open({ "page.md": text, ...files }, options), { page: "page.md" });
  return sketch(page.body.parts);
}

test.for([
  ["==a *b*== and a == b == c", "<p><mark>a <em>b</em></mark> and a == b == c</p>"],
  ["a %%hidden%% b <!-- too --> c\n\n%%\nmany\n\nlines\n%%\n\nd", "<p>a  b  c</p><p>d</p>"],
  [
    "- a\n%%hidden%%\n- https://a.b/c%%too%%",
    "<ul><li>a</li><li><web https://a.b/c>https://a.b/c</web></li></ul>",
  ],
  ["1. a\n\n<!--\nold <!-- older -->\n\n1. b", "<ol><li><p>a</p></li><li><p>b</p></li></ol>"],
  ["`a\n%%b%% $c$` ==d\ne==", "<p><code>a %%b%% $c$</code> <mark>d\ne</mark></p>"],
  [
    "|a|\n|-|\n%%b%%\n|`c\\|d`|",
    "<table><thead><tr><th>a</th></tr></thead><tbody><tr><td short><code>c|d</code></td></tr></tbody></table>",
  ],
  ["a <!-- b\n\n- c\n\n--> d", "<p>a  d</p>"],
  ["<div>\n[[page]] *a* %%b%%\n</div>", "<div>\n<link page.md>page</link> *a* \n</div>"],
  [
    "www.a.b/c_d_(e), f_g@h.io.",
    "<p><web http://www.a.b/c_d_(e)>www.a.b/c_d_(e)</web>, <web mailto:f_g@h.io>f_g@h.io</web>.</p>",
  ],
  ["[https://a\\.b](https://a.b)", "<p><web https://a.b>https://a.b</web></p>"],
  [
    "[a](obsidian://b) <ssh:c> [d][e]\n\n[e]: data:f",
    "<p><span address>a</span> <span address>ssh:c</span> [d][e]</p>",
  ],
  ["- [ ]", "<ul><li><task></task></li></ul>"],
  ["`%%kept%% ==too== $x$`", "<p><code>%%kept%% ==too== $x$</code></p>"],
  ["```\n%%kept%% [[a]]\n```", "<code>%%kept%% [[a]]</code>"],
  ["It costs $5 and $10, or $$ | $$$", "<p>It costs $5 and $10, or $$ | $$$</p>"],
  ["$\\unknown{a*b*}$", "<p><code>$\\unknown{a*b*}$</code></p>"],
  [
    "[[page]]_a_ **[[page]]**",
    "<p><link page.md>page</link><em>a</em> <strong><link page.md>page</link></strong></p>",
  ],
  ["A line ^id-1", "<p>A line <span></span></p>"],
  [
    "<kbd>K</kbd> H<sub>2</sub>O <span style='x'>s</span>",
    "<p><kbd>K</kbd> H<sub>2</sub>O <span>s</span></p>",
  ],
  ["List<String> and <your name>", "<p>List<String> and <your name></p>"],
  ["> [!warning]- Mind *this*\n> Body", "<callout warning closed Mind <em>this</em>><p>Body</p></callout>"],
  ["> [!NOTE]\n> Body", "<callout note Note><p>Body</p></callout>"],
  ["![a cat](https://example.com/cat.png)", "<p><web https://example.com/cat.png>Image: a cat</web></p>"],
  [
    '!!! info "A title"\n\n    See [[page]]\n\n    ```\n    a\n      b\n    ```\n\nAfter',
    "<callout info A title><p>See <link page.md>page</link></p><code>a\n  b</code></callout><p>After</p>",
  ],
  [
    '??? tip\n\tOuter\n\n\t=== "Tab"\n\n\t\tInner',
    "<callout tip closed Tip><p>Outer</p><callout note Tab><p>Inner</p></callout></callout>",
  ],
  [
    '!!! note\n    === "A"\n        - a\n    === "B"\n        b',
    "<callout note Note><callout note A><ul><li>a</li></ul></callout><callout note B><p>b</p></callout></callout>",
  ],
  ["Term\n:   One\n\n    Two", "<p>Term</p><blockquote><p>One</p><p>Two</p></blockquote>"],
  ["<Tabs>\n\n    *a*\n\n</Tabs>", "<p><Tabs></p><p><em>a</em></p><p></Tabs></p>"],
  ["```\n!!! note\n    a\n```\n\n    b", "<code>!!! note\n    a</code><code>b</code>"],
])("%j is drawn as %j", async ([text, expected]) => {
  expect(await drawn(text)).toBe(expected);
});

test("the bullets below a Logseq heading are no code", async () => {
  const files = { "logseq/config.edn": "{}" };
  expect(await drawn("## A\n\t- b\n\t- c", files)).toMatch(/<\/h2><ul><li>b<\/li><li>c<\/li><\/ul>$/);
});

test("a query that is not run is shown without its backticks", async () => {
  const { page } = await screenOf(open({ "page.md": "See `$= dv.a`", ...VAULT }), { page: "page.md" });
  expect(page.body.parts[0].children[1].source).toBe("$= dv.a");
});

test("a column's heading keeps its minus, and the spelling that it was given", async () => {
  const dataview = 'TABLE WITHOUT ID due_date, price - cost, price AS "Follow-up", price AS "2026-01"';
  const { outcome } = await screenOf(open({ "a.md": "" }), { tool: "query_pages", arguments: { dataview } });
  expect(outcome.steps[0].headings).toEqual(["Due date", "price - cost", "Follow-up", "2026-01"]);
});

test.for([
  ['---\ncast:\n  - "[[page]]"\n---', /^Cast: page$/],
  ['---\nsee_also: ["[[page]]", "[[a]]"]\n---', /^See also: page, a$/],
  ["See [[page]]. [^a-b]\n\n[^a-b]: More", /^See page\. $/],
  ["A[^1]\n\n[^1]: See [[page]]", /^See page$/],
  [
    `A [long label](https://${"a".repeat(60)}.test) [[page]] ${"b ".repeat(60)}**${"bold ".repeat(20)}end** c`,
    /^…long label page (b )+<strong>(bold )+end<\/strong>…$/,
  ],
])("the backlink in %j leaves no syntax", async ([text, expected]) => {
  const { backlinks } = await screenOf(open({ "page.md": "", "a.md": text }), { page: "page.md" });
  expect(sketch(backlinks.entries[0].excerpts[0].lines[0])).toMatch(expected);
});

test("a task's footnotes leave no syntax in its row", async () => {
  const brain = open({ "a.md": "- [ ] Call[^1] Eva^[at *noon*]\n\n[^1]: Soon" });
  const { outcome } = await screenOf(brain, { tool: "query_pages", arguments: { view: "kind: tasks" } });
  expect(sketch(outcome.steps[0].groups[0].rows[0].task.markup)).toBe("Call Eva (at <em>noon</em>)");
});

test.for(
  Object.entries({
    quotes: `${">".repeat(10_000)} a`,
    lists: `${"- ".repeat(5_000)}a`,
    stairs: Array.from({ length: 170 }, (_, depth) => `${"\t".repeat(depth)}- a`).join("\n"),
    cells: `|a|b|c|d|e|f|g|h|\n${"|-".repeat(8)}|\n${"|a|b|c|d|e|f|g|h|\n".repeat(30_000)}`,
  }),
)("what is nested too deeply or has too much markup is shown as typed: %s", async ([, text]) => {
  const context = await screenContext((await open({ "a.md": "" }).brain.snapshot()).reader);
  const [before, , asTyped] = (await showMarkdown(`*Before*\n\n${text}`, [], undefined, context)).parts;
  expect(sketch([before])).toBe("<p><em>Before</em></p>");
  expect(asTyped).toEqual({ kind: "code", text: text.trimEnd(), isAsTyped: true });
});

test.for(
  Object.entries({
    emphasis: `${"*a **b ".repeat(1_000)}${"b** a* ".repeat(1_000)}`,
    brackets: `${"![".repeat(2_500)}a${"](b)".repeat(2_500)}`,
    address: "www.a_".repeat(6_000),
    openings: "^[ ==a <!-- [^a $b ".repeat(1_000),
    line: "a ".repeat(400_000),
    list: "1. a\n".repeat(2_000),
  }),
)("a flood of markup is drawn to its end: %s", async ([, text]) => {
  const { page } = await screenOf(open({ "page.md": `${text}\n\n*End*` }), { page: "page.md" });
  expect(page.body.parts).toHaveLength(2);
  expect(sketch(page.body.parts.slice(1))).toBe("<p><em>End</em></p>");
});

test("a section borrows the links and footnotes that are defined elsewhere in its page", async () => {
  const other = "## A\n[See][r][^n]\n## B\n[r]: page.md\n[^n]: A *note*";
  expect(await drawn("![[other#A]]", { "other.md": other })).toMatch(
    /<link page\.md>See<\/link><sup>.*<li>.*A <em>note<\/em>/,
  );
});

test("line breaks follow the folder", async () => {
  const text = "one\ntwo  \nthree";
  const strict = { ".obsidian/app.json": '{"strictLineBreaks": true}' };
  const breaksIn = async (files) => (await drawn(text, files)).match(/<br>/g).length;
  expect([await breaksIn({}), await breaksIn(VAULT), await breaksIn(strict)]).toEqual([1, 2, 1]);
});

describe("a link", () => {
  test("follows Foam's definition, as the backlinks do", async () => {
    const files = { "todo.md": "", "later/list.md": "" };
    expect(await drawn("[[todo]]\n\n[todo]: later/list.md", files)).toBe(
      "<p><link later/list.md>todo</link></p>",
    );
  });

  test("in a computed view reaches a page with any name", async () => {
    const view = "```okf-view\nunder: q\n```";
    const brain = open({ "page.md": view, "q/What? Why #1 100%.md": "" });
    const { page } = await screenOf(brain, { page: "page.md" });
    expect(sketch(page.body.parts[0].groups[0].rows[0].name)).toMatch(/^<link q\/What\? Why #1 100%\.md>/);
  });

  test("from a section's row reaches the second of two like headings", async () => {
    const brain = open({ "a.md": "## Notes\nOne\n## Notes\nTwo" });
    const { outcome } = await screenOf(brain, { tool: "query_pages", arguments: { view: "kind: sections" } });
    const { page } = await screenOf(brain, { page: "a.md" });
    const lines = page.body.parts.flatMap(({ tag, line }) => (tag === "h2" ? line : []));
    expect(lines).toEqual([1, 3]);
    expect(outcome.steps[0].groups[0].rows.map(({ name }) => name[0].to.line)).toEqual(lines);
  });

  test("reaches a heading that is not drawn as it is typed", async () => {
    const text = "[[#The alpha rate]] [[#Last]]\n\n<h2>Last</h2>\n\n> ## The $\\alpha$ rate\n\nLast\n---";
    const [links, , quote, last] = (await screenOf(open({ "a.md": text }), { page: "a.md" })).page.body.parts;
    expect(links.children.flatMap(({ to }) => to?.line ?? [])).toEqual(
      [quote.children[0], last].map(({ line }) => line),
    );
  });

  test("from a row reaches its block, below front matter and a stored view that is not shown", async () => {
    const stored = "<!-- okf-view:snapshot -->\n- old\n<!-- /okf-view:snapshot -->";
    const text = `---\na: b\n---\n\`\`\`okf-view\nunder: x\n\`\`\`\n\n${stored}\n\n- One\n- [ ] Two`;
    const brain = open({ "a.md": text });
    const view = "kind: tasks\nas: table\ncolumns: text";
    const { outcome } = await screenOf(brain, { tool: "query_pages", arguments: { view } });
    expect(sketch(outcome.steps[0].groups[0].rows[0].markup[0])).toBe("<link a.md#13>Two</link>");
    const { page } = await screenOf(brain, { page: "a.md" });
    expect(sketch(page.body.parts)).not.toContain("old");
    expect(page.body.parts.at(-1).children.map(({ line }) => line)).toEqual([12, 13]);
  });

  test("reaches a view of a base", async () => {
    expect(await drawn("[[b.base#Top]]", { "x/b.base": "" })).toBe(
      "<p><link x/b.base#Top>b.base#Top</link></p>",
    );
  });

  test("to a deleted page opens no namesake", async () => {
    const { folder, refusal } = open({ "plan.md": "", "old/plan.md": "" });
    rmSync(join(folder, "plan.md"));
    expect(await refusal("widget_data", { page: "plan.md" })).toContain("moved or deleted");
  });
});

describe("an attachment", () => {
  const caller = { kind: "user", name: "eve", groups: [] };

  test("is drawn if it is a small picture, and otherwise named", async () => {
    const files = { "a.png": PIXEL, "big.png": Buffer.alloc(2_000_001), "b.svg": "<svg/>", "c.pdf": "%PDF" };
    expect(await drawn("![[a.png|400]] ![[big.png|400]] ![](b.svg) [[c.pdf]] ![[gone.png]]", files)).toBe(
      "<p><img 400></img> <span file>big.png (over the limit of 2 MB)</span> <img></img> <link c.pdf>c.pdf</link> <span broken>gone.png</span></p>",
    );
  });

  test("is drawn where its data is pasted into the page", async () => {
    const data = `data:image/png;base64,${"A".repeat(9_000)}`;
    const brain = open({ "page.md": `![][a] ![](${data})\n\n[a]: <${data}>` });
    const [{ children }] = (await screenOf(brain, { page: "page.md" })).page.body.parts;
    expect(children.flatMap(({ attributes }) => attributes?.src ?? [])).toEqual([data, data]);
  });

  test("that is an SVG is drawn for a signed-in caller only if they may read files", async () => {
    const drawnFor = (fileReaders) =>
      drawn("![[a.svg]]", { "a.svg": "<svg/>" }, { caller, policy: () => ({ fileReaders }) });
    expect(await drawnFor([])).toBe("<p><span file>a.svg</span></p>");
    expect(await drawnFor(["user:eve"])).toBe("<p><img></img></p>");
  });

  test("under a guarded path is as one that is not there", async () => {
    const options = { caller, policy: () => ({ access: [{ path: "hr" }] }) };
    const text = "![[chart.png]] ![](hr/chart.png)";
    const others = { "hr/a.md": "" };
    expect(await drawn(text, { ...others, "hr/chart.png": PIXEL }, options)).toBe(
      await drawn(text, others, options),
    );
  });
});

test("any text is drawn, with no tag that can act", async () => {
  const { reader } = await open({ "page.md": "", "a.png": PIXEL }).brain.snapshot();
  const pieces = [
    ..."[[ ]] ![[a.png]] [[page]] [a]( ) $ $$ == %% <!-- --> ^[ ] [^1] ` ``` * | \\ # > - ^id x 0".split(" "),
    ...[
      "\n",
      "\n\n",
      " ",
      "> [!a] ",
      "\n!!! a\n    ",
      "\n:   ",
      "<b>",
      "</b>",
      "<script>",
      "<a href='javascript:x'>",
      "<img src=x>",
      "<p id='",
      "<slot data-index='0'>",
    ],
  ];
  const texts = fc
    .array(fc.constantFrom(...pieces), { maxLength: 30, size: "max" })
    .map((all) => all.join(""));
  const property = fc.asyncProperty(texts, async (text) => {
    const { parts } = await showMarkdown(text, [], reader.page("page.md"), await screenContext(reader));
    expect(JSON.stringify(parts)).not.toMatch(/"tag":"(script|a|slot)"|"(href|url)":/);
  });
  await fc.assert(property, { seed: 21, numRuns: 200 });
});

test("an inline query's notes follow its value", async () => {
  expect(await drawn("`= this.file.nme`")).toContain("did you mean `name`?");
});
