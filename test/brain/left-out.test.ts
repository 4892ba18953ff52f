import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { commit, makeFolder, toolPage, writeFiles } from "../support/folders.js";
import { open } from "../support/in-process.js";

const OUTSIDER = { kind: "user", name: "bo", groups: [] };
const PAGES = { "notes/a.md": "Quokka.", "b.md": "", "wiki/people/ada.md": "" };

const found = async ({ report }) => (await report()).diagnostics.map(({ code, path }) => `${code} ${path}`);

describe("a folder named wiki", () => {
  test.each([".obsidian/app.json", "dendron.yml", "logseq/config.edn", ".foam/templates/t"])(
    "hides nothing beside %s, and its short paths work",
    async (marker) => {
      const tool = toolPage("op: list_pages\narg: prefix = people/");
      const brain = open({ ...PAGES, "wiki/tools/people.md": tool, [marker]: "{}" });
      expect(await brain.paths("search_pages", { query: "quokka" })).toEqual(["notes/a.md"]);
      expect(await brain.paths("tool_people")).toEqual(["wiki/people/ada.md"]);
      expect(await found(brain)).toEqual([]);
    },
  );

  test("beside a marker stops a start with sign-in, until `content` says which is meant", async () => {
    const vault = { ...PAGES, ".obsidian/app.json": "{}" };
    expect(() => open(vault, { hasSignIn: true })).toThrow("Set `content`");
    const brain = open({ ...vault, "pagetools.json": '{"content":["wiki","."]}' }, { hasSignIn: true });
    expect(await brain.paths("list_pages")).toHaveLength(3);
  });

  test("stays the only root if a marker arrives while users are signed in", async () => {
    const brain = open(PAGES, { hasSignIn: true });
    writeFiles(brain.folder, { ".obsidian/app.json": "{}" });
    expect(await brain.paths("list_pages")).toEqual(["wiki/people/ada.md"]);
    expect(brain.warnings).toEqual([expect.stringContaining("Set `content`")]);
  });

  test("is the default elsewhere, and the owner alone is told what lies outside", async () => {
    const brain = open({ ...PAGES, "build/c.md": "", ".gitignore": "build/" });
    const note = "leaves out 2 pages outside it";
    expect(await brain.text("validate")).toContain(note);
    expect(await brain.text("query_pages")).toContain(note);
    const outsider = open(brain.folder, { caller: OUTSIDER });
    expect((await outsider.text("validate")) + (await outsider.text("query_pages"))).not.toContain("outside");
    writeFiles(brain.folder, { "pagetools.json": '{"content":["wiki"]}' });
    expect(await found(brain)).toEqual([]);
    expect(await found(open({ "README.md": "", "wiki/a.md": "" }))).toEqual([]);
    expect(() => open({ "a.md": "", "b.md": "", "wiki/logo.png": "" })).toThrow(note);
  });
});

describe.each([false, true])("poll: %s", (poll) => {
  test("validate names linked folders as they come and go, unless they are ignored or hidden", async () => {
    const outside = makeFolder({ "b.md": "" });
    const brain = open(
      { "a.md": "", "hr/a.md": "", "pagetools.json": '{"ignore":["meant"]}' },
      { poll, caller: OUTSIDER, policy: () => ({ access: [{ path: "hr/" }] }) },
    );
    for (const path of ["more", "meant", "hr/more", "node_modules"])
      symlinkSync(outside, join(brain.folder, path));
    expect(await found(brain)).toEqual(["unserved-path more"]);
    rmSync(join(brain.folder, "more"));
    expect(await found(brain)).toEqual([]);
  });

  test("the other files are listed as they were when the snapshot was taken", async () => {
    const { brain, folder } = open(
      { "a.md": "", "b/z.csv": "", "x.log": "", ".gitignore": "*.log" },
      { poll },
    );
    const before = await brain.snapshot();
    writeFiles(folder, { "c.pdf": "", "y.log": "" });
    rmSync(join(folder, "b/z.csv"));
    expect((await brain.snapshot()).reader.otherPaths()).toEqual(["c.pdf"]);
    expect(before.reader.otherPaths()).toEqual(["b/z.csv"]);
  });
});

test("validate tells the owner of tracked pages that are ignored", async () => {
  const folder = makeFolder();
  const names = ["a.md", "build/b.md", "build/gone.md", "build/c.png", "drafts/d.md"];
  commit(folder, "Ada", "2026-01-01", Object.fromEntries(names.map((name) => [`docs/${name}`, name])));
  writeFiles(folder, {
    "docs/.gitignore": "build/\ndrafts/",
    "docs/build/untracked.md": "",
    "docs/pagetools.json": '{"ignore":["drafts"]}',
  });
  rmSync(join(folder, "docs/build/gone.md"));
  expect(await found(open(join(folder, "docs")))).toEqual(["unserved-path build/b.md"]);
  expect(await found(open(join(folder, "docs"), { caller: OUTSIDER }))).toEqual([]);
});
