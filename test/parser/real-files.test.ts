import { describe, expect, test } from "vitest";
import { sectionsOf } from "../../src/parser/headings.js";
import { parsePage } from "../../src/parser/page.js";
import { textIn } from "../../src/parser/ranges.js";

const parse = (text, dialect) => parsePage(text, text, dialect);
const targets = (text, dialect) => parse(text, dialect).links.map(({ target }) => target);
const stairs = (depth, last) =>
  Array.from(
    { length: depth },
    (_, level) => `${"  ".repeat(level)}- ${level + 1 < depth ? "a" : last}\n`,
  ).join("");

describe("links", () => {
  test.each([
    "It costs $5 for [[a]] and $10 for more.",
    "From $5, see [[a]], to 7$.",
    "$1,200/[[a]] ($300 off)",
    "Cheap ($$) at [[a]], dear ($$) here.",
    "From $$ at [[a]] to $$$ here.",
    '<img alt="x > y" src="a">',
    '---\nmatch: "[a-z](x|y)"\n---\n[[a]]',
    "{ [[a]] }",
    "Set $HOME, [[a]] and ($PATH).",
    "\\$x [[a]] y$",
    "$x^2$ and [[a]] and $y$",
    "$$\nnever closed\n\n[[a]]",
    "Note[^1]\n\n[^1]: One.\n\n    Two.\n\n    [[a]]",
    '??? tip "Folded"\n    - [x](a)',
    "Text\n!!! note\n    [[a]]",
    '=== "Linux"\n\n    ```\n    [[b]]\n    ```\n\n    [[a]]',
    "<p align=center>\n<img\n  src='a'>\n<!-- <a href='b'> -->\n</p>",
    'See <A class="x" HREF="a#top">it</A> or <a href="https://example.com/b">this</a>.',
    "[[[a]]]",
    "[key:: [[a]]]",
    "%% c %% [[a]]",
    '<%* const b = "[[b]]";\n\nc = "[[c]]" %> [[a]]',
    "---\nsee: [the rules](a)\n---",
    '---\nsee:\n  - "[the rules](<a>)"\n  - "[web](https://example.com)"\n---',
    '+++\nsee = ["[[a]]"] # [[b]]\n+++',
    stairs(40, "[[a]]"),
    "It is 5$/[[a]] or 6$/day.",
    "$$ Luigi, [[a]]\n\nMario $$",
    "Thus $$\nR[[t]]\n$$\nand [[a]]\n\n$$\ny\n$$",
    "Thus $$\nx\n- y\n$$\n\n[[a]]\n\n$$\ny\n$$",
    "[[a]](1815)",
    '??? "Folded"\n\n    [[a]]',
    "!!! 注意\n\n\t[[a]]",
    "Term\n:   One.\n\n    [[a]]",
    '<div class="grid" markdown>\n- [x](a)\n</div>',
    '<Tabs>\n  <TabItem value="x">\n    [x](a)\n  </TabItem>\n</Tabs>',
    "---\nsee: \"[x](b c) [x](a 'title')\"\n---",
  ])("%j links to one page", (text) => {
    expect(targets(text)).toEqual(["a"]);
  });

  test.each([
    "The ring $R[[t]]$ and $a \\, #b$.",
    "So $$R[[t]]\n#b$$ holds.",
    "$$\nR[[t]]\n\n- [ ] #b\n$$",
    "> $$\n> R[[t]]\n>\n> $$",
    "[[[1, 2], [3, 4]]]",
    "[^1]: One.\n\n        [[code]]",
    "Press #️⃣",
    "$a +\nR[[t]]$",
    "$$a = b\n- R[[t]]\n\n$$",
    "$$\nR[[t]]\n\n#b\n$$ {#eq-1}",
    "## Start { #go }\n\n![](https://example.com/a.png){ width=3 #figure } text",
  ])("%j has no link, tag or task", (text) => {
    expect(parse(text)).toMatchObject({ links: [], tags: [], tasks: [] });
  });

  test("a tag may hold several addresses", () => {
    const text = '<video poster=a src=" b "><source srcset="c 1x, d 2x,e 3x, data:image/png;base64,f">';
    const found = parse(text).links.map((link) =>
      text.slice(link.targetColumn - 1, link.targetEndColumn - 1),
    );
    expect([targets(text), found]).toEqual([[..."abcde"], [..."abcde"]]);
  });

  test("a name may hold brackets", () => {
    expect(targets("[[a [b] c]] [[a [b]]] [[[a] b|c [d]]]")).toEqual(["a [b] c", "a [b]", "[a] b"]);
  });

  test("Dendron puts the label first", () => {
    const text = "[[the plan|a.b#c]] ![[dendron://vault/d#e,1:#*]] [[f#^begin]] ![[g.*]]";
    expect(parse(text, "dendron").links).toMatchObject([
      { target: "a.b", anchor: "c", label: "the plan", targetColumn: 12, targetEndColumn: 15 },
      { target: "d", anchor: "e", isEmbed: true },
      { target: "f", anchor: "" },
    ]);
    expect(targets("[[the plan|a.b]]")).toEqual(["the plan"]);
  });

  test("MDX code may hold blank lines, and text may follow a comment", () => {
    const text = "export const x = {\n  a: 1,\n\n  b: [[2]],\n\n}\n\n{/* [[no]] */} [a](a)";
    expect(targets(text, "mdx")).toEqual(["a"]);
  });

  test("MDX has Markdown inside its components, and none in its code", () => {
    const text = [
      'import { a } from "[[no]]";\n\n{/* [[no]]\n\n*/}\n# Title {/* #own */}',
      "<Tabs>\n  <Tab\n    f={() => 1}\n    x={[[1]]}>\n    {[[2]].map((n) => ({ n }))}\n    [a](a)\n    - [ ] Do\n    ```js\n\n    [[no]]\n    ```\n  </Tab>\n</Tabs>\n[b](b)",
    ].join("\n\n");
    expect(parse(text, "mdx")).toMatchObject({
      links: [{ target: "a" }, { target: "b" }],
      tasks: [{ text: "Do" }],
      headings: [{ text: "Title", id: "own" }],
    });
  });
});

test.each([
  ["R&amp;D `&lt;`", "R&D &lt;"],
  ['Props <Badge type="tip" />', "Props"],
  ["The <code>x</code> ***flag*** of List<T>", "The x flag of List<T>"],
  ["The `<a>` tag and `a\\*`", "The <a> tag and a\\*"],
])("the heading %j is shown as %j", (typed, text) => {
  expect(parse(`## ${typed}`).headings).toMatchObject([{ text }]);
});

test("attributes give ids, and are no part of a heading", () => {
  expect(parse("## A { .wide }\n## B {  #b  }\n## Use {a, b}\n\n[](){#c} text")).toMatchObject({
    headings: [{ text: "A" }, { text: "B", id: "b" }, { text: "Use {a, b}" }],
    anchors: ["b", "c"],
  });
});

test.each([
  ["markdown", "**#a** ==#b== c*#d #e.f #[[g h]]", ["a", "b", "e"]],
  ["dendron", "#a.b. #[[c d]]", ["a.b"]],
  ["logseq", "- #v1.2. #[[c d]]", ["v1.2", "c d"]],
])("the tags in %s of %j", (dialect, text, tags) => {
  expect(parse(text, dialect).tags).toEqual(tags);
});

test("what is nested too deeply is named, and hides nothing after it", () => {
  const page = parse(`${stairs(60, "[[deep]]")}- [ ] Pay\n\n${">".repeat(200)} [[deep]]\n\n[[a]]`);
  expect(page).toMatchObject({ tasks: [{ text: "Pay" }], links: [{ target: "a" }] });
  expect(page.diagnostics).toMatchObject([
    { code: "too-complex", line: 51, endLine: 60 },
    { code: "too-complex", line: 63 },
  ]);
});

test("only a heading of the page itself ends a section", () => {
  const page = parse(
    '## A {#x}\n> ## Quoted\n> b\n\n- # Listed\n\n%%\n## Hidden\n%%\n\n<!--\n## Hidden\n-->\n## B { k="v" #y .z }\nc',
  );
  expect(sectionsOf(page)).toMatchObject([
    { text: "A", id: "x", line: 1, lastLine: 13 },
    { text: "B", id: "y", line: 14, lastLine: 15 },
  ]);
  expect(page.headings.filter(({ isNested }) => isNested)).toMatchObject([
    { text: "Quoted", lastLine: 4 },
    { text: "Listed" },
  ]);
});

test("an id names its item, its whole block, or the block above it", () => {
  const blocks = ["One\ntwo ^a", "> One\n>\n> two ^b", "| a |\n|---|\n| b |\n\n^c", "- Item ^d\n  - child"];
  const stored = `${blocks.join("\n\n")}\n- Next`;
  expect(parse(stored).blocks.map((block) => textIn({ stored }, block))).toEqual(blocks);
});

describe("tasks", () => {
  test.each([
    ["[!] Go", { status: "!", done: false, cancelled: false }],
    ["[🔥] Go", { status: "🔥" }],
    ["[X] Go", { status: "X", done: true }],
    ["[-] Go", { status: "-", done: false, cancelled: true }],
    ...[
      "📆 2026-03-01",
      "🗓️2026-03-01",
      "🗓 2026-03-01",
      "@{2026-03-01}",
      "@[[2026-03-01]]",
      "@{2026-03-01 10:00}",
    ].map((date) => [`[ ] Go ${date}`, { text: "Go", source: `Go ${date}`, due: "2026-03-01" }]),
    [
      "[ ] Go ⏫ ➕ 2026-01-01 🛫 2026-01-02 ⏳ 2026-01-03 ✅ 2026-01-04",
      {
        priority: "high",
        created: "2026-01-01",
        start: "2026-01-02",
        scheduled: "2026-01-03",
        completed: "2026-01-04",
      },
    ],
    ["[ ] Go [priority:: low] [scheduled:: 2026-01-03]", { priority: "low", scheduled: "2026-01-03" }],
  ])("%s", (item, task) => {
    expect(parse(`- ${item}`).tasks).toMatchObject([task]);
  });

  test("an item has its own tags and fields, and not its neighbours'", () => {
    const page = parse("#page\n\n1. [ ] A #🌱seed/x [by:: Bo]\n   - b #child\n     by:: Al\n2) C");
    expect(page.items.map(({ marker, tags, parent }) => [marker, tags, parent])).toEqual([
      ["1.", ["🌱seed/x"], undefined],
      ["-", ["child"], 0],
      ["2)", undefined, undefined],
    ]);
    expect(page.inlineFields).toMatchObject([
      { value: "Bo", item: 0 },
      { value: "Al", item: 1 },
    ]);
  });

  test("Logseq indents bullets below an opening heading, and keeps dates below a bullet's heading", () => {
    const text = "## Plan\ncollapsed:: true\n\t- ## TODO Learn [[C#]] [#B]\n\t  DEADLINE: <2026-03-01 Sun>";
    expect(parse(text, "logseq")).toMatchObject({
      links: [{ target: "C#" }],
      tasks: [{ text: "Learn [[C#]]", due: "2026-03-01", priority: "medium" }],
    });
  });

  test("Logseq has words for boxes, and properties for front matter", () => {
    const text = [
      "title:: Plan\ntags:: a, [[b, c]]\n",
      "- DOING [#A] Order\n  DEADLINE: <2026-03-01 Sun>\n  SCHEDULED: <2026-02-01 Sun .+1d>\n  id:: 1",
      "\t- DONE [Dig]([[bed]])\n- CANCELED Sow\n- TODOs are words",
      "- #+BEGIN_QUERY\n  {:where [[?b :x]]}\n  #+END_QUERY\n- #+BEGIN_SRC\n  [[code]]\n- [[last]]",
    ].join("\n");
    expect(parse(text, "logseq")).toMatchObject({
      fields: { title: "Plan" },
      tags: ["a", "b, c"],
      links: [{ target: "a" }, { target: "b, c" }, { target: "bed" }, { target: "last" }],
      tasks: [
        { text: "Order", status: "DOING", priority: "high", due: "2026-03-01", scheduled: "2026-02-01" },
        { done: true },
        { cancelled: true },
      ],
    });
    expect(parse(text)).toMatchObject({ tasks: [], tags: [] });
  });
});

test.each([
  ["Basic Field:: Some value\n**Bold**:: Nice!", { "Basic Field": "Some value", Bold: "Nice!" }],
  ["> クリスマス::ゲーム", { クリスマス: "ゲーム" }],
  [
    "A [crew:: [[Al|B]]] with (help:: Bo (twice)), [🎅:: a, b].",
    { crew: "[[Al|B]]", help: "Bo (twice)", "🎅": "a, b" },
  ],
  ["- [ ] Call the bank owner:: Priya", { owner: "Priya" }],
  ["empty::", { empty: "" }],
  ["Use std::vector, `a:: b`, $c:: d$ <% [e:: f] %>\n\n    g:: h", {}],
  ["%%\nhidden:: yes\n%%\n\nText %% [aside:: 1] %%", { hidden: "yes", aside: "1" }],
  ["Pages read::80\n[Would rewatch::yes]", { "Pages read": "80", "Would rewatch": "yes" }],
])("the inline fields of %j", (text, fields) => {
  expect(Object.fromEntries(parse(text).inlineFields.map(({ key, value }) => [key, value]))).toEqual(fields);
});

describe("front matter", () => {
  test("merges several maps, of which the first wins", () => {
    const { fields, quoted } = parse(
      '---\na: &a { x: "1" }\nb: &b { x: 2, y: 2, z: 2 }\n<<: [*a, *b]\nz: 3\n---',
    );
    expect(fields).toMatchObject({ x: "1", y: "2", z: "3" });
    expect(quoted).toEqual({ a: { x: true }, x: true });
  });

  test("remembers which numbers and booleans were quoted", () => {
    const { quoted } = parse("---\na: 5\nb: '5'\nc: [true, \"true\", 'x']\nd: !!str 1.5\n---");
    expect(quoted).toEqual({ b: true, c: { 1: true }, d: true });
  });

  test("in TOML keeps values as typed", () => {
    const toml =
      'v = 1.10\nvs = [1.10,\n  2.0]\nday = 2026-03-01\nn = "5"\ntag = ["a = 1"]\n[extra]\ndraft = true';
    expect(parse(`+++\n${toml}\n+++\n# A`)).toMatchObject({
      fields: { v: "1.10", vs: ["1.10", "2.0"], day: "2026-03-01", n: "5", extra: { draft: "true" } },
      quoted: { n: true },
      tags: ["a = 1"],
      bodyLine: 11,
    });
    expect(parse("+++\na = 1\nb = \n+++").diagnostics).toMatchObject([{ code: "bad-frontmatter", line: 3 }]);
  });

  test.each([" ", "\n", "\u00a0\n"])("loses nothing to a run of %j", (blank) => {
    const page = parse(
      `---\na: "x${blank.replace("\n", "\n ").repeat(500)}y"\n${"\n".repeat(50_000)}b: 1\n---\n# A`,
    );
    expect(page).toMatchObject({ fields: { b: "1" }, diagnostics: [], headings: [{ text: "A" }] });
  });

  test("ends only at a line that is the delimiter alone", () => {
    expect(parse("---\na: 1\n---b: 2\n---\n").fields).toEqual({ a: "1", "---b": "2" });
    expect(parse("---\n---\nText")).toMatchObject({ bodyLine: 3, diagnostics: [] });
  });
});
