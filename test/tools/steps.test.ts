import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { contextFor } from "../../src/query/context.js";
import { readLink, readScalar } from "../../src/query/read-value.js";
import { toValue } from "../../src/query/value.js";
import { isSame } from "../../src/query/view/equality.js";
import { isAmong } from "../../src/query/view/membership.js";
import { renderRun } from "../../src/tools/render-run.js";
import { runTool } from "../../src/tools/run-tool.js";
import { findTool } from "../../src/tools/toolbox.js";
import { commit, daysAgo, makeFolder } from "../support/folders.js";
import { open, pathsIn } from "../support/in-process.js";
import { stepsPage } from "../support/tool-pages.js";

const pages = {
  "customers/oak.md":
    "---\narr: 900\nowner: Ada\nnext step: call\n---\n## Risks\n\nThe roof leaks.\n\n## Notes\n\n- [ ] Bring tea",
  "customers/elm.md": "---\narr: 500\nowner: Bruno\n---\n## Notes\n\n- [ ] Chase the bill",
  "customers/ash.md":
    "---\narr: 500\nowner: Ada\nsmall: true\n---\n## Risks\n\nMay move away.\n\n- [ ] Visit",
  "tickets/1.md": '---\ncustomer: "[[oak]]"\n---\n',
  "tickets/2.md": '---\ncustomer: "[[ash]]"\n---\n',
  "tickets/3.md": "---\ncustomer: Elm\n---\n",
};
const customers = (rest) => `name: top\nquiet\nview:\nunder: customers\n${rest}`;
const TOP = customers("where: small missing\nsort: arr desc");
const NONE = customers("where: arr > 5000");
const withSteps = (...parts) => open({ ...pages, "tools/t.md": stepsPage(...parts) });
const block = (text) => ({ block: text });
const run = (...blocks) => withSteps(...blocks.map(block)).text("tool_t");
const prose = async (first, text) => (await withSteps(block(first), text).text("tool_t")).split("\n")[0];

describe("a step's values", () => {
  test("in `path` read each page in order, and name one that fails", async () => {
    const text = await run(TOP, "op: read_page\narg: path = {{top}}\narg: section = Risks");
    expect(text).toMatch(/^customers\/oak\.md.*The roof leaks.*`customers\/elm\.md` has no section `Risks`/s);
    expect(text).not.toMatch(/tea|move away/);
  });

  test("fit the `path` of other ops, and a typed list", async () => {
    const text = await run(TOP, "op: find_inbound_links\narg: path = [{{top}}, ash]");
    expect(pathsIn(text)).toEqual(["tickets/1.md", "tickets/2.md"]);
  });

  test("in `path` say how many pages are past the limit", async () => {
    const many = Object.fromEntries(
      Array.from({ length: 120 }, (_, n) => [`n/${100 + n}.md`, "word ".repeat(999)]),
    );
    const tool = stepsPage(
      block("name: all\nquiet\nop: list_pages\narg: prefix = n/"),
      block("op: read_page\narg: path = {{all}}"),
    );
    const text = await open({ ...many, "tools/t.md": tool }).text("tool_t");
    expect(text.match(/^n\/\d+\.md/gm)).toHaveLength(20);
    expect(text).toContain("Only the first 20 of 120 pages");
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(40_000);
  });

  test.each([
    ["view:\nunder: tickets\nwhere: customer in {{top}}", ["tickets/1.md", "tickets/3.md"]],
    ["view:\nunder: tickets\nwhere: customer not in {{top}}", ["tickets/2.md"]],
    [
      "view:\nunder: tickets\nwhere: customer in [{{top}}, ash] and title != 1",
      ["tickets/2.md", "tickets/3.md"],
    ],
    ["view:\nwhere: file.path in {{top}}", ["customers/elm.md", "customers/oak.md"]],
    ["view:\nwhere: arr in {{top.arr}} and small exists", ["customers/ash.md"]],
    ["view:\nkind: tasks\nof: {{top}}", ["customers/oak.md", "customers/elm.md"]],
    ["view:\nkind: pages\nof: {{top}}", ["customers/oak.md", "customers/elm.md"]],
    ["view:\nof: {{top}}\nfollow: backlinks", ["tickets/1.md"]],
    ["op: list_pages\narg: where = customer in {{top}}", ["tickets/1.md", "tickets/3.md"]],
    ["op: search_pages\narg: query = risks\narg: where = file.path in {{top}}", ["customers/oak.md"]],
    ["view:\nformula: share = arr / {{top.arr}}.sum()\nwhere: share > 0.6", ["customers/oak.md"]],
  ])("select in %j", async (read, paths) => {
    expect(pathsIn(await run(TOP, read))).toEqual(paths);
  });

  test.each([
    "view:\nwhere: owner in {{top.owner}}",
    "view:\nfilter: { owner: [{{top.owner}}] }",
    "op: list_pages\narg: where = owner in {{top.owner}}",
    "op: read_page\narg: path = {{top}}",
    "view:\nkind: tasks\nof: {{top}}",
    "view:\nof: {{top}}\nfollow: links",
    "op: list_changes\narg: path = {{top}}",
  ])("that are none select nothing in %j", async (read) => {
    expect(await run(NONE, read)).not.toContain(".md");
  });

  test.each([
    [TOP, "{{top}}", "oak (customers/oak.md), elm (customers/elm.md)"],
    [TOP, "{{top.next step}}", "call"],
    [NONE, "{{top}}", "(none)"],
    [customers("formula: twice = arr * 2\nsort: arr desc\nlimit: 2"), "{{top.twice}}", "1800, 1000"],
    [
      customers("kind: sections\nwhere: arr = 900"),
      "{{top}}: {{top.heading}}",
      "oak (customers/oak.md): Risks, Notes",
    ],
    [
      customers("group-by: owner\nsort: sum(arr) desc\nlimit: 1\nas: count"),
      "{{top.owner}}: {{top.arr}}",
      "Ada: 500, 900",
    ],
    ["view:\nfilter:\n  name: x\nname: top\nquiet", "{{top}}", expect.stringContaining("field `name`")],
    ["name: top\nquiet\nop: search_pages\narg: query = roof", "{{top.owner}}", "Ada"],
    ["name: top\nquiet\nop: read_page\narg: path = tickets/1", "{{top.customer.owner}}", "Ada"],
  ])("of %j fill the prose %j", async (first, text, filled) => {
    expect(await prose(first, text)).toEqual(filled);
  });

  test("name a field that no row has, also for a quiet step", async () => {
    expect(await prose(TOP, "{{top.ownr}}")).toBe(
      "Step 1 (`top`): No page has the field `ownr`. Hint: did you mean `owner`?",
    );
  });

  test("are tested in linear work, however many they are", async () => {
    const rows = Array.from({ length: 5_000 }, (_, n) => `- item ${n}`).join("\n");
    const tool = stepsPage(
      block("name: all\nquiet\nview:\nkind: items"),
      block("view:\nkind: items\nwhere: text in {{all.text}}\nas: count"),
    );
    expect(await open({ "a.md": rows, "tools/t.md": tool }).text("tool_t")).toContain("**5000**");
  });

  test("match just where `=` would", async () => {
    const { reader } = await open(pages).brain.snapshot();
    const context = await contextFor(reader, "");
    const texts = [
      "[[oak]]",
      "[[customers/oak|Big]]",
      "[[yew]]",
      "OAK",
      "big",
      "yew",
      "1",
      "1.0",
      "$1",
      "true",
      "2026-03-01",
      "2026-03-01T10:00Z",
      "2026-03-01T11:00+01:00",
      "1 day",
      "24 hours",
    ];
    const values = texts.map((text) => readLink(text, "", context) ?? readScalar(text, context));
    for (const wanted of values) {
      const scope = { context: await contextFor(reader, "", new Map([["list", toValue([wanted])]])) };
      const found = values.filter((actual) => isAmong.call([actual, toValue("list")], scope, "in").value);
      expect(found).toEqual(values.filter((actual) => isSame(actual, wanted)));
    }
  });

  test("never become syntax", async () => {
    const tool = stepsPage(
      block("name: top\nquiet\nview:\nunder: from"),
      "<{{top.owner}}>",
      block(
        "view:\nunder: to\nformula: first = {{top.owner}}[0]\nwhere: owner in {{top.owner}} and first exists",
      ),
    );
    const { brain } = open({ ...pages, "tools/t.md": tool });
    const saved = await brain.snapshot();
    const piece = fc.constantFrom(
      "{{top}}",
      "{{today}}",
      ", ",
      '"',
      "]",
      ")",
      " or a != 1",
      "```",
      "$&",
      "\nop: read_page",
      "\\",
    );
    const staysData = async (pieces) => {
      const owner = `x${pieces.join("")}x`;
      const page = `---\nowner: ${JSON.stringify(owner)}\n---\n`;
      const snapshot = saved.overlay(
        new Map([
          ["from/a.md", page],
          ["to/a.md", page],
          ["to/b.md", "---\nowner: x\n---\n"],
        ]),
      );
      const text = renderRun(await runTool(snapshot.reader, findTool(snapshot, "t"), {}));
      expect(text).toContain(`<${owner.replace(/\s+/g, " ")}>`);
      expect(pathsIn(text)).toEqual(["to/a.md"]);
    };
    await fc.assert(fc.asyncProperty(fc.array(piece), staysData), { seed: 5, numRuns: 60 });
  });
});

test("an input in `follow` is one field's name, and in `of` one page's", async () => {
  const brain = withSteps(
    block("input: x\ninput: start (default=1)\nview:\nof: tickets/{{start}}\nfollow: {{x}}"),
  );
  expect(await brain.paths("tool_t", { x: "customer" })).toEqual(["customers/oak.md"]);
  const piece = fc.constantFrom(
    "{{start}}",
    "\nfollow: links",
    "\nkind: pages",
    " or ",
    '"',
    "]",
    ", 2",
    "*",
  );
  const staysData = async (pieces) => {
    const rest = `${pieces.join("")}z`;
    for (const args of [{ x: `customer${rest}` }, { x: "customer", start: `1${rest}` }])
      expect(pathsIn((await brain.call("tool_t", args)).text)).toEqual([]);
  };
  await fc.assert(fc.asyncProperty(fc.array(piece), staysData), { seed: 5, numRuns: 40 });
});

test("an input is no list in `path`, no pattern in `pattern`, and stays in the folder of `like`", async () => {
  const call = (read, x) => withSteps(block(`input: x\n${read}`)).call("tool_t", { x });
  expect((await call("op: read_page\narg: path = {{x}}", '["oak","elm"]')).isError).toBe(true);
  const search = "op: search_pages\narg: pattern = ^The {{x}}";
  expect(pathsIn((await call(search, "roof")).text)).toEqual(["customers/oak.md"]);
  expect(pathsIn((await call(search, "r..f")).text)).toEqual([]);
  expect((await call("op: search_pages\narg: like = tickets/{{x}}", "../customers/oak")).text).toContain(
    "`..` segment",
  );
});

test("a quiet step says so if its op cannot pass on all that it found", async () => {
  const many = Object.fromEntries(Array.from({ length: 401 }, (_, n) => [`${n}.md`, ""]));
  const folder = makeFolder({
    ...many,
    "tools/t.md": stepsPage(block("name: all\nquiet\nop: list_changes")),
  });
  commit(folder, "Ada", daysAgo(1));
  expect(await open(folder).text("tool_t")).toContain("Step 1 (`all`): It found more than the 400");
});

test.each(["list_pages", "search_pages\narg: query = Risks", "search_pages\narg: pattern = Risks"])(
  "a quiet %j that finds pages still says what it could not compare",
  async (op) => {
    const tool = stepsPage(block(`name: big\nquiet\nop: ${op}\narg: where = arr > 600`), "{{big}}");
    const yew = "---\narr: plenty\n---\n## Risks";
    const text = await open({ ...pages, "customers/yew.md": yew, "tools/t.md": tool }).text("tool_t");
    expect(text).toMatch(/Step 1 \(`big`\): .*`plenty` in `customers\/yew\.md`.*oak\.md/s);
    expect(text).not.toContain("Found");
  },
);

test("a step that fails is named", async () => {
  expect(
    await withSteps(block(TOP), block("name: one\nop: read_page\narg: path = yew")).refusal("tool_t"),
  ).toMatch(/^Step 2 \(`one`\): There is no page `yew`/);
});

test.each([
  [[TOP, "view:\nwhere: a in {{tpo.owner}}"], "unknown-placeholder", "did you mean `top.owner`"],
  [["view:\nwhere: a in {{top}}", TOP], "bad-step", "has not run yet"],
  [["name: top\nview:\nwhere: a in {{top}}"], "bad-step", "has not run yet"],
  [[TOP, "view:\nwhere: a = {{top}}"], "bad-step", "is a list"],
  [[TOP, "view:\nunder: {{top}}"], "bad-step", "is a list"],
  [[TOP, "op: search_pages\narg: query = {{top.owner}}"], "bad-step", "is a list"],
  [[TOP, "op: read_page\narg: path = customers/{{top}}"], "bad-step", "is a list"],
  [[TOP, TOP], "bad-step", "already names the step"],
  [[`input: top\n${TOP}`], "bad-step", "already names the input"],
  [["name: a.b\nop: list_pages"], "bad-step", "cannot name a step"],
  [["input: x\nop: search_pages\narg: pattern = ({{x}}"], "bad-arg", "no regular expression"],
  [["input: x (optional)\nop: search_pages\narg: pattern = {{x}}"], "bad-arg", "would have no value"],
  [["name: top"], "bad-step", "reads nothing"],
  [["quiet\nop: list_pages"], "ignored-key", "give the step a `name:`"],
])("%j is reported", async (blocks, code, words) => {
  const { diagnostics } = await withSteps(...blocks.map(block)).report();
  expect(diagnostics.map((found) => `${found.code} ${found.message} ${found.hint}`)).toEqual([
    expect.stringMatching(new RegExp(`^${code} .*${words}`)),
  ]);
});
