import { range } from "es-toolkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { makePage } from "../../src/brain/page.js";
import { parsePage } from "../../src/parser/page.js";
import { cleanText } from "../../src/platform/text.js";
import { writeFiles } from "../support/folders.js";
import { open } from "../support/in-process.js";

const pageOf = (text) =>
  makePage({ path: "a.md", area: { path: "", role: "content" }, modifiedAt: 0 }, Buffer.from(text));

test("a page gives back all that the parser found in it", () => {
  const line = fc.constantFrom(
    ...["# Café {#id}", "> ## Nested", "Text with #tag, key:: value and `= 1` ^block", "<a id='x'></a>"],
    ...["- [ ] Do [[a#b|c]] 📅 2026-01-01 #t", "  - [x] Done [k:: v] ^id", "- [ ]", "1. An item\n   goes on"],
    ...[
      "[text][ref] ![[image.png]]",
      "[ref]: other.md",
      "```tool\nop: list_pages\n```",
      "trailing  ",
      "e\u0301",
      "",
    ],
  );
  const front = fc.constantFrom("", '---\na: "5"\n__proto__: [b, "[[c]]"]\n---\n', "---\na: [\n---\n");
  const texts = fc.tuple(front, fc.array(line, { maxLength: 12 }), fc.constantFrom("\n", "\r\n"));
  for (const [start, lines, end] of fc.sample(texts, { seed: 1, numRuns: 200 })) {
    const stored = start + lines.join(end);
    const expected = { ...parsePage(cleanText(stored), stored), stored, text: cleanText(stored) };
    const page = pageOf(stored);
    expect(Object.fromEntries(Object.keys(expected).map((key) => [key, page[key]]))).toEqual(expected);
    for (const task of page.tasks) expect(page.items).toContain(task);
  }
});

test("a link's definition is held once, however often it is used", () => {
  const page = pageOf(`${"[a] ".repeat(1_000)}\n\n[a]: ${"x".repeat(2_000)}.md`);
  expect(page.links).toHaveLength(1_000);
  expect(page.packed.length).toBeLessThan(100_000);
});

test("pages that are loaded together, large ones on another thread, are as they are when read one by one", async () => {
  const files = Object.fromEntries(
    range(20).map((number) => [`${number}.md`, `# Page ${number}\r\n[[${number + 1}]]`]),
  );
  const { brain, folder, paths } = open(
    { ...files, "large.md": "# Large\r\n[[1]] ".padEnd(300_000, "x"), "huge.md": "x".repeat(6_000_000) },
    { poll: true },
  );
  const describe = ({ path, title, stored, links, modifiedAt, unreadable }) => [
    path,
    title,
    stored,
    links,
    modifiedAt,
    unreadable,
  ];
  const expectSame = async () => {
    const { reader } = await open(folder).brain.snapshot();
    expect((await (await brain.snapshot()).reader.pages()).map(describe)).toEqual(
      reader.paths().map((path) => describe(reader.page(path))),
    );
  };
  await expectSame();
  writeFiles(folder, { ...files, "7.md": "Changed." });
  await expectSame();
  expect(await paths("search_pages", { query: "changed" })).toEqual(["7.md"]);
});
