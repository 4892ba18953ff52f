import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { withHint } from "../../src/platform/suggest.js";
import { filesIn } from "../authoring/files.js";
import { startEditor } from "../lsp/editor.js";
import { makeFolder } from "../support/folders.js";
import { open } from "../support/in-process.js";

const STATUS = { enum: ["stable", "retired"] };
const METRIC = {
  required: ["status"],
  properties: { status: STATUS, tags: { items: { enum: ["a", "b"] } } },
};

const page = (fields) => `---\n${fields}\n---\nText.\n`;
const settings = (schema, glob = "m/**") => ({
  "pagetools.json": JSON.stringify({ schemas: { [glob]: schema } }),
});
const field = (schema) => ({ properties: { x: schema } });

/** Each diagnostic as the text that it marks, and its words. */
async function findings(schema, stored, more = {}) {
  const { diagnostics } = await open({
    ...settings(schema),
    "m/a.md": stored,
    "b.md": "B",
    ...more,
  }).report();
  const lines = stored.split(/\r?\n/);
  return diagnostics.map(
    ({ line, column, endColumn, message, hint }) =>
      `${lines[line - 1].slice(column - 1, endColumn - 1)} → ${withHint(message, hint)}`,
  );
}

describe("validate", () => {
  test.each([
    [
      METRIC,
      "status: stabel",
      "stabel → `status` cannot be `stabel`. It takes one of `stable`, `retired`. Hint: did you mean `stable`?",
    ],
    [
      METRIC,
      "title: A",
      "--- → `status` is required, and is missing. Hint: it takes one of `stable`, `retired`",
    ],
    [METRIC, "status:", "status → `status` is required, and is empty."],
    [METRIC, "Status: stable", "Status → `status` is required, and is missing. Hint: did you mean `status`?"],
    [METRIC, "status: stable\ntags:\n  - a\n  - zed", "zed → An item of `tags` cannot be `zed`."],
    [field({ type: "string" }), "x: 1.10", "1.10 → `x` must be text, and is `1.10`. Hint: put it in quotes"],
    [
      field({ type: "integer" }),
      'x: "5"',
      '"5" → `x` must be a whole number, and is `5`. Hint: leave out the quotes',
    ],
    [field({ type: "string", ...STATUS }), "x: 5", "5 → `x` cannot be `5`."],
    [field({ format: "date" }), "x: 2026-02-30", "2026-02-30 → `x` must be a date such as `2026-03-01`"],
    [
      field({ pattern: "^A\\-\\d+$" }),
      "x: A-b",
      "A-b → `x` must match the pattern `^A\\-\\d+$`, and is `A-b`.",
    ],
    [field({ properties: { n: { maximum: 3 } } }), "x: { n: 4 }", "4 → `x.n` must be at most 3, and is `4`."],
    [
      field({ oneOf: [{ const: "low" }, { const: "high" }] }),
      "x: hihg",
      "hihg → `x` cannot be `hihg`. It takes one of `low`, `high`.",
    ],
    [
      { ...field({ anyOf: [{ $ref: "#/$defs/n" }, { type: "array" }] }), $defs: { n: { type: "number" } } },
      "x: y",
      "y → `x` fits none of the schema's forms. Mend one of these: `x` must be a number, and is `y`. `x` must be a list",
    ],
    [
      { properties: { owner: {} }, additionalProperties: false },
      "onwer: a",
      "onwer → The schema allows no field `onwer`. Hint: did you mean `owner`?",
    ],
    [
      JSON.parse('{ "if": { "required": ["a"] }, "then": { "required": ["constructor"] } }'),
      "a: 1",
      "--- → `constructor` is required",
    ],
    [
      { $schema: "http://json-schema.org/draft-07/schema#", ...field({ items: [{ type: "number" }] }) },
      "x: [a]",
      "a → An item of `x` must be a number",
    ],
  ])("%j marks %j once", async (schema, fields, start) => {
    const found = await findings(schema, page(fields).replaceAll("\n", "\r\n"));
    expect(found.map((text) => text.slice(0, start.length))).toEqual([start]);
  });

  test("takes values as YAML types them, and a key with no value as absent", async () => {
    const types = { a: "number", b: "boolean", c: "string", d: "string", e: "array", f: "null" };
    const properties = Object.fromEntries(Object.entries(types).map(([key, type]) => [key, { type }]));
    const stored = page('a: 1.5\nb: true\nc: 2026-03-01\nd: "7"\ne:\nf:');
    expect(await findings({ properties, required: ["f"] }, stored)).toEqual([]);
  });

  test("reads TOML, and a schema's file as it is now, from a content root too", async () => {
    const brain = open({
      ...settings("./s.json"),
      "s.json": "\uFEFF{}",
      "wiki/m/a.md": '+++\nstatus = "x"\n+++\n',
    });
    expect(await brain.codes()).toEqual([]);
    writeFileSync(join(brain.folder, "s.json"), JSON.stringify(METRIC));
    expect((await brain.report()).diagnostics).toMatchObject([
      { code: "schema-breach", line: 2, column: 10 },
    ]);
  });

  const doubling = Object.fromEntries(
    Array.from({ length: 60 }, (_, n) => [
      n,
      n < 59 ? { allOf: [1, 2].map(() => ({ $ref: `#/$defs/${n + 1}` })) } : {},
    ]),
  );

  test.each([
    ["gone.json", "is missing"],
    ["../outside.json", "is missing"],
    ["broken.json", "`broken.json` is not valid JSON"],
    [{ $ref: "other.json" }, "reaches nothing outside"],
    [{ required: "x" }, "required must be array"],
    [field({ pattern: "(" }), "no regular expression"],
    [field({ pattern: "^(a+)+$" }), "its pattern `^(a+)+$` takes too long"],
    [{ $ref: "#/$defs/0", $defs: doubling }, "it takes too long"],
    [{ requird: ["x"] }, "did you mean `required`?"],
  ])("says why %j has no effect", async (schema, cause) => {
    const found = await findings(schema, page(`x: ${"a".repeat(60)}!`), { "broken.json": "{ secret" });
    expect(found).toEqual([expect.stringContaining(cause)]);
    expect(found[0]).not.toContain("secret");
  });
});

describe("a change", () => {
  const files = {
    ...settings(METRIC),
    "m/good.md": page("status: stable"),
    "m/old.md": page("status: gone\ntags: [z]"),
    "loose.md": "Loose.",
  };

  test.each([
    ["write_page", { path: "m/good.md", set: { status: "stabel" } }],
    ["write_page", { path: "m/good.md", old: "status: stable\n", new: "" }],
    ["write_page", { path: "m/new.md", content: "New." }],
    ["write_page", { path: "m/old.md", set: { status: "other" } }],
    ["write_page", { path: "m/old.md", set: { tags: ["z", "z"] } }],
    ["move_page", { path: "loose.md", to: "m/loose.md" }],
    ["move_page", { path: "loose.md", to: "m/loose.md", dry_run: true }],
  ])("that adds a breach is refused: %s %j", async (name, args) => {
    const brain = open(files);
    expect(await brain.refusal(name, args)).toMatch(/must fit its schema.*one of `/s);
    expect(filesIn(brain.folder)).toEqual({ ...files, m: null });
  });

  const idIn = (reply) => ({ id: /Change id: (\w+)/.exec(reply)[1] });

  test("that leaves old breaches goes through, and the undo of a repair does not", async () => {
    const { text, refusal } = open(files);
    await text("write_page", { path: "m/old.md", append: "More." });
    await text("write_page", { path: "m/old.md", set: { tags: ["a", "z"], owner: "Ada" } });
    await text("move_page", { path: "m/old.md", to: "m/past/old.md" });
    await text("undo_change", idIn(await text("delete_page", { path: "m/past/old.md" })));
    const repair = await text("write_page", { path: "m/past/old.md", set: { status: "retired" } });
    expect(await refusal("undo_change", idIn(repair))).toContain("cannot be `gone`");
  });
});

describe("a caller who may not see", () => {
  const caller = { kind: "user", name: "bo", groups: [] };
  const policy = () => ({ writers: ["user:bo"], access: [{ path: "hr", allow: [] }] });
  const answers = async (files) => {
    const { call } = open({ "m/a.md": page("status: x"), ...files }, { caller, policy });
    const set = { path: "m/a.md", set: { status: "y" } };
    return JSON.stringify([await call("validate"), await call("query_pages"), await call("write_page", set)]);
  };

  test("a schema's file gets the answers for a missing one, and cannot write past it", async () => {
    const hidden = await answers({ ...settings("hr/s.json"), "hr/s.json": JSON.stringify(METRIC) });
    expect(hidden).toBe(await answers(settings("hr/s.json")));
    expect(hidden).toContain("Nothing was written");
    expect(hidden).not.toMatch(/hr\/|retired/);
  });

  test.each(["hr/**", "{hr,m}/**"])("a folder is not told of it by %s", async (glob) => {
    expect(await answers({ ...settings(METRIC, glob), "hr/a.md": "A" })).not.toMatch(/\bhr\b/);
  });
});

test("the overview has the required fields and the choices", async () => {
  const overview = await open({ ...settings(METRIC), "m/a.md": "A" }).text("query_pages");
  expect(overview).toContain("- m/**: status* (stable|retired), tags (a|b)");
});

test("the editor completes keys and values", async () => {
  const people = { items: { properties: { role: { enum: ["lead", "1.0"] }, name: {} } } };
  const schema = { allOf: [{ $ref: "#/$defs/metric" }], properties: { people }, $defs: { metric: METRIC } };
  const editor = await startEditor(makeFolder({ ...settings(schema), "m/a.md": "" }));
  const offered = async (text) =>
    (await editor.ask("completion", "m/a.md", text))?.items.map(({ textEdit }) => textEdit.newText);
  expect(await offered(page("tags: []\n‸"))).toEqual(["status: ", "people: "]);
  expect(await offered("---\nstatus: r‸")).toEqual(["retired"]);
  expect(await offered(page("tags: [a, b‸]"))).toEqual(["b"]);
  expect(await offered(page("tags:\n- ‸"))).toEqual(["a", "b"]);
  expect(await offered(page("people:\n  - name: Ada\n    role: ‸"))).toEqual(["lead", '"1.0"']);
  expect(await offered(`${page("")}status: ‸`)).toBeUndefined();
});
