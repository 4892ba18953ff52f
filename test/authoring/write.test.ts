import {
  appendFileSync,
  chmodSync,
  linkSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { pick } from "es-toolkit";
import { describe, expect, test } from "vitest";
import { makeFolder, toolPage, writeFiles } from "../support/folders.js";
import { open } from "../support/in-process.js";
import { changeId } from "./files.js";

const onDisk = (brain, path) => readFileSync(join(brain.folder, path), "utf8");

async function readRaw(brain, path) {
  const [, version, content] = /^.* · version: (\w+)\n([\s\S]*)$/.exec(
    await brain.text("read_page", { path, raw: true }),
  );
  return { version, content };
}

test.each([
  "\uFEFF---\r\na: 1\r\n---\r\nText  \r\n",
  "mixed\r\nends\nand cafe\u0301",
  "```okf-view\nkind: pages\n```\n<!-- okf-view:snapshot -->\nold\n<!-- /okf-view:snapshot -->\n",
  "",
])("a raw read of %j written back changes no byte", async (stored) => {
  const brain = open({ "a.md": stored });
  await brain.text("write_page", { path: "a.md", ...(await readRaw(brain, "a")) });
  expect(onDisk(brain, "a.md")).toBe(stored);
});

test("a change keeps the mark, the line ends, the mode and the name on disk", async () => {
  const name = "cafe\u0301.md";
  const brain = open({ [name]: "\uFEFFone\r\ntwo\r\n" });
  chmodSync(join(brain.folder, name), 0o640);
  await brain.text("write_page", { path: "café.md", old: "one\ntwo", new: "1\n$&\n2" });
  expect(onDisk(brain, name)).toBe("\uFEFF1\r\n$&\r\n2\r\n");
  await brain.text("write_page", {
    path: "café",
    content: "a\nb\n",
    version: (await readRaw(brain, "café")).version,
  });
  expect(onDisk(brain, name)).toBe("\uFEFFa\r\nb\r\n");
  expect(readdirSync(brain.folder)).toEqual([name]);
  expect(statSync(join(brain.folder, name)).mode & 0o777).toBe(0o640);
});

test("an edit, a move and an undo keep the file itself, with its creation time and hard links", async () => {
  const brain = open({ "a.md": "[[b]] and a long ending", "b.md": "", "sub/c.md": "" });
  linkSync(join(brain.folder, "a.md"), join(brain.folder, "sub/same.md"));
  const identity = () => pick(statSync(join(brain.folder, "a.md")), ["ino", "birthtimeMs", "nlink"]);
  const before = identity();
  await brain.text("read_page", { path: "sub/same.md" });
  await brain.text("write_page", { path: "a.md", old: " and a long ending", new: "!" });
  expect((await readRaw(brain, "sub/same.md")).version).toBe((await readRaw(brain, "a.md")).version);
  const id = changeId(await brain.text("move_page", { path: "b.md", to: "longer.md" }));
  expect([onDisk(brain, "sub/same.md"), identity()]).toEqual(["[[longer]]!", before]);
  await brain.text("undo_change", { id });
  expect([onDisk(brain, "sub/same.md"), identity()]).toEqual(["[[b]]!", before]);
});

test("a write rereads a page that changed without an event", async () => {
  const [brain, elsewhere] = [open({ "a.md": "- one\n" }), join(makeFolder(), "a.md")];
  linkSync(join(brain.folder, "a.md"), elsewhere);
  await brain.text("read_page", { path: "a.md" });
  appendFileSync(elsewhere, "- two\n");
  await brain.text("write_page", { path: "a.md", append: "- three" });
  expect(onDisk(brain, "a.md")).toBe("- one\n- two\n- three\n");
});

test("a new page names its twin, and no page that only has the same digits", async () => {
  const brain = open({ "my-plans/garden-layout.md": "", "2026-1-11.md": "" });
  const reply = (path) => brain.text("write_page", { path, content: "Text" });
  expect(await reply("My Plans/Gärden Layout.md")).toContain("`my-plans/garden-layout.md`");
  expect(await reply("2026-11-1.md")).not.toContain("2026-1-11");
});

test("no change makes a wiki/ that would hide other pages", async () => {
  const brain = open({ "notes/a.md": "", "b.md": "" });
  const move = { path: "notes/", to: "wiki/" };
  for (const [name, args] of [
    ["write_page", { path: "wiki/x.md", content: "X" }],
    ["move_page", move],
    ["move_page", { ...move, dry_run: true }],
  ])
    expect(await brain.refusal(name, args)).toContain("hide every other page");
  await brain.text("delete_page", { path: "b.md" });
  await brain.text("move_page", move);
  expect(await brain.paths("list_pages")).toEqual(["wiki/a.md"]);
});

test("old may come from a clean read, and must be there exactly once", async () => {
  const brain = open({ "a.md": "keep  \nthe cafe\u0301  \nis open\naaa  \n" });
  expect(await brain.refusal("write_page", { path: "a.md", old: "aa", new: "" })).toContain("more than once");
  expect(await brain.refusal("write_page", { path: "a.md", old: "shut", new: "" })).toContain(
    "not in the page",
  );
  await brain.text("write_page", { path: "a.md", old: "café\nis", new: "bar was" });
  expect(onDisk(brain, "a.md")).toBe("keep  \nthe bar was open\naaa  \n");
});

test.each([
  ["Mira  \n4 Quay  \nPort\n", "Mira\n4 Quay", "Mira\n6 Quay", "Mira  \n6 Quay  \nPort\n"],
  ["a  \r\nb\t\nc \r\n", "a\nb\nc", "a\nB\nc", "a  \r\nB\t\nc \r\n"],
  ["a  \nb  \nc\n", "a\nb\n", "a\nnew\nb\n", "a  \nnew\nb  \nc\n"],
  ["a  \nb\n", "a  \nb", "a\nb", "a\nb\n"],
  ["e\u0301 cafe\u0301, x e\u0301\n", "café, x", "café. y", "e\u0301 cafe\u0301. y e\u0301\n"],
  ["\u1112\u1161\u11ab one  \ntwo", "one\ntwo", "1\ntwo", "\u1112\u1161\u11ab 1  \ntwo"],
])("in %j, %j to %j changes only the bytes that differ", async (stored, old, replacement, expected) => {
  const brain = open({ "a.md": stored });
  await brain.text("write_page", { path: "a.md", old, new: replacement });
  expect(onDisk(brain, "a.md")).toBe(expected);
});

test.skipIf(process.platform === "win32")(
  "a name that Windows cannot hold is written, with a warning",
  async () => {
    const brain = open({ "a.md": "" });
    for (const path of ["Retro: why?.md", "Q: why.md", "aux.md", "notes./b.md"])
      expect(await brain.text("write_page", { path, content: "x" })).toMatch(
        /^Created.*Windows cannot hold/s,
      );
    expect(await brain.text("write_page", { path: "console.md", content: "x" })).not.toContain("Windows");
  },
);

test("a person's edit is never overwritten", async () => {
  const brain = open({ "a.md": "first", "latin.md": Buffer.from("café x", "latin1") });
  const { version } = await readRaw(brain, "a");
  writeFiles(brain.folder, { "a.md": "theirs" });
  expect(await brain.refusal("write_page", { path: "a.md", content: "mine", version })).toContain(
    "has changed",
  );
  expect(await brain.refusal("write_page", { path: "a.md", content: "mine" })).toContain("exists");
  expect(await brain.refusal("write_page", { path: "gone.md", content: "mine", version })).toContain(
    "There is no page",
  );
  expect(await brain.refusal("write_page", { path: "a.md", content: "mine", old: "t", new: "" })).toContain(
    "either",
  );
  expect(await brain.refusal("write_page", { path: "latin.md", old: "x", new: "y" })).toContain("not UTF-8");
  expect(onDisk(brain, "a.md")).toBe("theirs");
});

test("no reply gives the version of a page too long to read whole", async () => {
  const brain = open({ "a.md": `start\n${"line\n".repeat(20_000)}` });
  const calls = [
    ["read_page", { raw: true }],
    ["write_page", { old: "start", new: "top" }],
    ["write_page", { content: "x" }],
    ["write_page", { content: "x", version: "0" }],
  ];
  for (const [name, args] of calls)
    expect((await brain.call(name, { path: "a.md", ...args })).text).not.toMatch(/[\da-f]{16}/);
  expect(onDisk(brain, "a.md")).toHaveLength(100_004);
});

test("only pages inside a content root are written", async () => {
  const outside = makeFolder({ "x.md": "outside" });
  const folder = makeFolder({
    "wiki/a.md": "a",
    "wiki/real/b.md": "b",
    ".gitignore": "private/",
    "pagetools.json": '{"ignore":["wiki/drafts/**"]}',
  });
  const links = {
    out: outside,
    "out.md": join(outside, "x.md"),
    "in.md": "a.md",
    alias: "real",
    "dangling.md": join(outside, "new.md"),
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(folder, "wiki", name));
  const brain = open(folder);
  const before = readdirSync(folder, { recursive: true });
  const paths = [
    "../x.md",
    "wiki/../x.md",
    "wiki\\..\\..\\x.md",
    join(outside, "y.md"),
    "/wiki/y.md",
    "C:\\y.md",
    "top.md",
    "wiki/.git/x.md",
    "wiki/node_modules/x.md",
    "pagetools.json",
    "wiki/x.js",
    "wiki/x",
    "wiki/private/x.md",
    "wiki/drafts/x.md",
    "wiki/x\0.md",
    "wiki/out/y.md",
    "wiki/out.md",
    "wiki/in.md",
    "wiki/alias/y.md",
    "wiki/dangling.md",
  ];
  for (const path of paths)
    expect(await brain.refusal("write_page", { path, content: "x" }), path).toContain("cannot be written");
  expect(readdirSync(folder, { recursive: true })).toEqual(before);
  await brain.text("write_page", { path: "wiki/new/deep/c.md", content: "c" });
  expect(await brain.paths("list_pages", { prefix: "new" })).toEqual(["wiki/new/deep/c.md"]);
});

describe("a tool page", () => {
  const full = Object.fromEntries(
    Array.from({ length: 25 }, (_, n) => [`tools/m${n + 10}.md`, toolPage("")]),
  );

  test.each([
    ["tools/m10.md", { old: "```tool", new: "```tool\nop: write_page" }, "unknown-op"],
    ["tools/a.md", { content: toolPage("") }, "push out `tool_m34` (tools/m34.md)"],
    ["tools/z.md", { content: toolPage("") }, "tool-limit"],
    ["a/tools/m20.md", { content: toolPage("") }, "push out `tool_m20`"],
    ["z/tools/m20.md", { content: toolPage("") }, "duplicate-tool"],
  ])("at %s is refused, with the reason", async (path, args, reason) => {
    const brain = open(full);
    const before = await brain.report();
    expect(await brain.refusal("write_page", { path, ...args })).toContain(reason);
    expect(await brain.report()).toEqual(before);
  });

  test("can be changed in a full brain", async () => {
    expect(await open(full).text("write_page", { path: "tools/m34.md", old: "Do it", new: "Go" })).toContain(
      'run_tool with {"name":"tool_m34"',
    );
  });
});
