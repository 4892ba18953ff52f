import { describe, expect, test } from "vitest";
import { toolPage, writeFiles } from "../support/folders.js";
import { open } from "../support/in-process.js";

const names = async (files) => (await open(files).report()).tools.map(({ name }) => name);

test("any page below a tools folder is a tool, but for folder notes and those that opt out", async () => {
  const paths = [
    "tools/Standup-Digest.md",
    "sales/tools/deep/_Résumé  (v2)_.markdown",
    "tools/index.md",
    "tools/README.md",
    "tools/_index.md",
    "mytools/a.md",
    "garden/tools/rake.md",
    "tools.md",
  ];
  const files = {
    ...Object.fromEntries(paths.map((path) => [`wiki/${path}`, "Do it."])),
    "wiki/tools/off.md": "---\ntool: false\n---\nx",
    "wiki/tools/猫.md": "---\ntool-name: Cat\n---\nx",
    "tools/outside.md": "x",
    "pagetools.json": '{"notTools":["wiki/garden/tools/**"]}',
  };
  expect(await names(files)).toEqual(["tool_resume_v2", "tool_standup_digest", "tool_cat"]);
});

test("a name is never empty or over 64 characters", async () => {
  const brain = open({
    "tools/猫.md": toolPage(""),
    [`tools/${"a".repeat(59)}.md`]: toolPage(""),
    [`tools/${"b".repeat(60)}.md`]: toolPage(""),
  });
  expect((await brain.report()).tools.map(({ name }) => name.length)).toEqual([64]);
  expect(await brain.codes()).toEqual(["bad-tool-name", "bad-tool-name"]);
});

describe("the 25 tools", () => {
  const many = (count) =>
    Object.fromEntries(Array.from({ length: count }, (_, n) => [`tools/t${n + 10}.md`, toolPage("")]));

  test("go in code-point order, and not to a malformed page or a duplicate", async () => {
    const brain = open({
      ...many(25),
      "tools/Z.md": toolPage(""),
      "tools/bad.md": toolPage("op: nope"),
      "tools/z.md": toolPage("", { prose: "Second." }),
    });
    const { tools, diagnostics } = await brain.report();
    expect([tools.length, tools[0].name, tools.at(-1).name]).toEqual([25, "tool_z", "tool_t33"]);
    expect(diagnostics.map(({ code, path }) => `${code} ${path}`)).toEqual([
      "unknown-op tools/bad.md",
      "tool-limit tools/t34.md",
      "duplicate-tool tools/z.md",
    ]);
    expect(await brain.text("tool_z")).toBe("Do it.");
  });

  test("when one goes, the next page is served at once", async () => {
    const brain = open(many(26));
    expect(await brain.refusal("tool_t35")).toContain("tool-limit");
    writeFiles(brain.folder, { "tools/t10.md": toolPage("op: nope") });
    expect(await brain.text("tool_t35")).toBe("Do it.");
    expect(await brain.refusal("tool_t10")).toContain("tools/t10.md:7:5 error unknown-op");
  });
});

test.each([
  ["input: a", "prompt"],
  ["op: list_pages\nwidget", "lookup"],
  ["# why\nview:\n  kind: pages\n  filter:\n    a: b\nwidget: true", "view"],
])("%j is a %s", async (block, kind) => {
  expect((await open({ "tools/a.md": toolPage(block) }).report()).tools).toMatchObject([{ kind }]);
});

test("a block has backticks or tildes, and one inside another fence is prose as typed", async () => {
  const prose = "Use [[links]], *stars* and\n\n````md\n```tool\nop: write_page\n```\n````";
  const brain = open({
    "tools/a.md": `${prose}\n\n~~~tool\ninput: x (default=1)\n~~~\n\nThen {{ x }}, \\{{x}} and {{date}}.\n\n\`\`\`tool-test\nexpect: Then\n\`\`\``,
  });
  expect(await brain.text("tool_a")).toBe(`${prose}\n\nThen 1, {{x}} and {{date}}.`);
});

// The block's first line is line 7 of the page.
test.each([
  ["inptu: a", "unknown-directive", "7:1", "`input`"],
  ["kind: pages", "unknown-directive", "7:1", "`view:`"],
  ["op: serch_pages", "unknown-op", "7:5", "`search_pages`"],
  ...["write_page", "run_tool", "validate", "check_tool", "tool_a", "constructor", "{{x}}"].map((op) => [
    `op: ${op}`,
    "unknown-op",
    "7:5",
    "",
  ]),
  ["op: list_pages\nop: read_page", "repeated-op", "8:1", "steps: true"],
  ["op: list_pages\nview:\nkind: pages", "op-with-view", "8:1", "steps: true"],
  ["op: list_pages\n```\n```tool\nop: list_pages", "extra-block", "9:1", "steps: true"],
  ["input: 1st", "bad-input", "7:8", "letter"],
  ["input: a (strng)", "bad-input", "7:11", "`string`"],
  ["input: a (number, defualt=1)", "bad-input", "7:19", "`default=`"],
  ["input: a (enum: x, y)", "bad-input", "7:20", "`|`"],
  ["input: a (number, min=2, max=1)", "bad-input", "7:23", ""],
  ["input: a\ninput: a", "duplicate-input", "8:8", ""],
  ["input: a (number, default=soon)", "bad-default", "7:27", ""],
  ["input: a (enum: x|y, default=z)", "bad-default", "7:30", ""],
  ["input: a (integer, min=5, default=1)", "bad-default", "7:35", ""],
  ["op: list_pages\narg: prefx = t", "unknown-arg", "8:6", "`prefix`"],
  ["op: search_pages\narg: qurey = t", "unknown-arg", "8:6", "`query`"],
  ["op: read_page", "missing-arg", "7:5", "arg: path"],
  ["op: list_pages\narg: limit = lots", "bad-arg", "8:14", ""],
  ["input: a (boolean)\nop: list_pages\narg: since = {{a}}", "bad-arg", "9:14", ""],
  ["arg: query = a", "bad-arg", "7:6", "op:"],
  ["input: a (string, optional)\nop: search_pages\narg: query = x {{a}}", "bad-arg", "9:14", "default"],
  ["input: a\nop: list_pages\narg: where = {{a}}", "bad-arg", "9:14", "FIELD OP VALUE"],
  ["input: topic\nop: search_pages\narg: query = {{topc}}", "unknown-placeholder", "9:14", "`topic`"],
  ["view:\ngroup_by: a", "bad-view", "8:1", "`group-by`"],
  ["view:\nkind: page", "bad-view", "8:7", "`pages`"],
  ["view:\nsort: file.modifed", "bad-view", "8:7", "`file.modified`"],
  ["view:\nwhere: a == 1", "bad-view", "8:10", ""],
  ["view:\nwhere: due < today-7", "bad-view", "8:14", "today-7d"],
  ["view:\nwhere: due < 2026-02-30", "bad-view", "8:14", ""],
  ["view:\nfilter: { a: b", "bad-view", "8:9", ""],
  ["input: a\nview:\nwhere: {{a}} = 1", "bad-view", "9:8", ""],
  ["input: a (optional)\nview:\nof: {{a}}", "bad-view", "9:5", "default"],
])("%j is %s at %s", async (block, code, place, hint) => {
  const { tools, diagnostics } = await open({ "tools/a.md": toolPage(block) }).report();
  expect(tools).toEqual([]);
  expect(diagnostics.map((found) => `${found.code} ${found.line}:${found.column}`)).toEqual([
    `${code} ${place}`,
  ]);
  expect(diagnostics[0].hint ?? "").toContain(hint);
});
