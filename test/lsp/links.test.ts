import { mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { makeFolder, PIXEL, toolPage } from "../support/folders.js";
import { FILES, NOTE, TOOL } from "./brain.js";
import { applyEdits, startEditor } from "./editor.js";

async function places(editor, method, path, text, includeDeclaration = false) {
  const found = await editor.ask(method, path, text, { context: { includeDeclaration } });
  return found.map(
    ({ uri, range: { start } }) =>
      `${uri.slice(editor.uriOf("wiki/").length)}:${start.line}:${start.character}`,
  );
}

test("a link leads to its page, heading, block or file, as the editor spells the folder", async () => {
  const alias = join(makeFolder(), "alias");
  symlinkSync(makeFolder({ ...FILES, "wiki/a b.png": PIXEL }), alias);
  const editor = await startEditor(alias);
  const definitions = (text) => places(editor, "definition", NOTE, text);
  expect(await definitions("😀 [[Coun‸tess]]")).toEqual(["people/ada.md:0:0"]);
  expect(await definitions("[ri‸sks](customers/acme.md#open-risks)")).toEqual(["customers/acme.md:9:0"]);
  expect(await definitions("[[acme#^la‸te]]")).toEqual(["customers/acme.md:11:0"]);
  expect(await definitions("[[pl‸an]]")).toEqual(["people/plan.md:0:0", "projects/plan.md:0:0"]);
  expect(await definitions("![[a b‸.png]]")).toEqual(["a%20b.png:0:0"]);
  expect(await definitions("[[now‸here]]")).toEqual([]);
});

test("references are the links to a link's page, to a heading or to the open page", async () => {
  const editor = await startEditor(makeFolder(FILES));
  const saved = ["customers/fern.md:5:5", "customers/zenith.md:6:4"];
  expect(await places(editor, "references", NOTE, "[[ac‸me]]")).toEqual([...saved, "note.md:0:0"]);
  expect(await places(editor, "references", NOTE, "[[to‸do]] [[todo]]")).toEqual([
    "note.md:0:0",
    "note.md:0:9",
  ]);
  const inAcme = (text) => places(editor, "references", "wiki/customers/acme.md", text);
  expect(await inAcme("# Ac‸me\n## Open risks\n")).toEqual(saved);
  expect(await inAcme("# Acme\n## Open ‸risks\n")).toEqual([saved[1]]);
});

test("a placeholder and its input find each other, also in a tool with errors", async () => {
  const editor = await startEditor(makeFolder(FILES));
  const page = toolPage("input: days\ninput: other\n# {{days}}\nop: nope\narg: since = {{days}}d", {
    prose: "😀 {{days}} \\{{days}} {{other}}",
  });
  const uses = ["tools/draft.md:3:3", "tools/draft.md:10:13"];
  expect(await places(editor, "definition", TOOL, page.replace("{{days}}d", "{{da‸ys}}d"))).toEqual([
    "tools/draft.md:6:7",
  ]);
  expect(await places(editor, "references", TOOL, page.replace(": days", ": d‸ays"))).toEqual(uses);
  expect(await places(editor, "references", TOOL, page.replace("{{days", "{{d‸ays"), true)).toHaveLength(3);
});

/** Does what an editor does, and gives a way to read the files afterwards. */
async function rename(files, renames: Record<string, string>, unsaved = {}) {
  const folder = makeFolder(files);
  const editor = await startEditor(folder);
  for (const [path, text] of Object.entries(unsaved)) await editor.put(path, text);
  const pairs = Object.entries(renames);
  const edit = await editor.connection.sendRequest("workspace/willRenameFiles", {
    files: pairs.map(([from, to]) => ({ oldUri: editor.uriOf(from), newUri: editor.uriOf(to) })),
  });
  for (const [path, text] of Object.entries(unsaved)) writeFileSync(join(folder, path), text);
  for (const [uri, edits] of Object.entries(edit?.changes ?? {}))
    writeFileSync(fileURLToPath(uri), applyEdits(readFileSync(fileURLToPath(uri), "utf8"), edits));
  for (const [from, to] of pairs) {
    mkdirSync(dirname(join(folder, to)), { recursive: true });
    renameSync(join(folder, from), join(folder, to));
  }
  return { read: (path) => readFileSync(join(folder, path), "utf8"), messages: editor.messages };
}

test("renaming a page rewrites the links to it and from it, in unsaved text too", async () => {
  const { read } = await rename(
    { "a.md": "[b](b.md)", "b.md": "😀\r\n😀 [[a|A]] [a](a.md#top)\r\n", "c.md": "Old." },
    { "a.md": "new/z z.md" },
    { "c.md": "New.\n\n[[a]]" },
  );
  expect(read("new/z z.md")).toBe("[b](../b.md)");
  expect(read("b.md")).toBe("😀\r\n😀 [[z z|A]] [a](new/z%20z.md#top)\r\n");
  expect(read("c.md")).toBe("New.\n\n[[z z]]");
});

test("a folder takes its attachments along, and the views that name it are pointed out", async () => {
  const { read, messages } = await rename(
    {
      "old/a.md": "![](p.png) ![[p.png]] ![](../q.png)",
      "old/p.png": PIXEL,
      "q.png": PIXEL,
      "b.md": "[a](old/a.md) ![](old/p.png)\n\n```okf-view\nunder: old\n```\n",
    },
    { old: "deep/new" },
  );
  expect(read("deep/new/a.md")).toBe("![](p.png) ![[p.png]] ![](../../q.png)");
  expect(read("b.md")).toContain("[a](deep/new/a.md) ![](deep/new/p.png)");
  expect(messages).toEqual([expect.stringContaining("`b.md:4`")]);
});

test("several files, attachments among them, are renamed as one", async () => {
  const { read } = await rename(
    { "a.md": "[b](b.md) [c](c.md) ![](p.png)", "b.md": "", "c.md": "[a](a.md) ![[p.png]]", "p.png": PIXEL },
    { "a.md": "x/a.md", "b.md": "x/b.md", "p.png": "x/photo.png" },
  );
  expect(read("x/a.md")).toBe("[b](b.md) [c](../c.md) ![](photo.png)");
  expect(read("c.md")).toBe("[a](x/a.md) ![[photo.png]]");
});

test("a page that becomes another kind of file keeps its links", async () => {
  const { read } = await rename({ "a.md": "", "b.md": "[[a]]" }, { "a.md": "a.txt" });
  expect(read("b.md")).toBe("[[a.txt]]");
});

test("a name that no link can hold is said", async () => {
  const { read, messages } = await rename({ "a.md": "", "b.md": "[[a]]" }, { "a.md": "a#1.md" });
  expect(read("b.md")).toBe("[[a]]");
  expect(messages).toEqual([expect.stringContaining("No link was rewritten")]);
});
