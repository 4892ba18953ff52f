import { expect, test } from "vitest";
import { open, pathsIn } from "../support/in-process.js";

const cursorIn = (text) => /cursor: (\S+)$/.exec(text)?.[1];

async function allParts(brain, name, args) {
  const parts = [await brain.text(name, args)];
  while (cursorIn(parts.at(-1)))
    parts.push(await brain.text(name, { ...args, cursor: cursorIn(parts.at(-1)) }));
  for (const part of parts) expect(Buffer.byteLength(part)).toBeLessThanOrEqual(40_000);
  return parts;
}

test.each([
  ["list_pages", { prefix: "n/" }, 100],
  ["search_pages", { query: "note" }, 10],
  ["find_inbound_links", { path: "hub" }, 50],
])("%s pages through everything once, by count and by size", async (name, args, preset) => {
  const notes = Array.from({ length: 130 }, (_, n) => [
    `n/${n}.md`,
    `# ${"猫".repeat(200)}\nA note on [[hub]].`,
  ]);
  const brain = open({ "hub.md": "", ...Object.fromEntries(notes) });
  for (const limit of [undefined, 1000]) {
    const parts = await allParts(brain, name, { ...args, limit });
    expect(parts[0]).toContain("of 130");
    expect(pathsIn(parts[0]).length).toBeLessThanOrEqual(limit ?? preset);
    expect(parts.flatMap(pathsIn).sort()).toEqual(notes.map(([path]) => path).sort());
  }
});

test.each([
  ["lines", Array.from({ length: 3000 }, (_, n) => `## Part ${n}\nSome 猫 text.\n`).join("")],
  ["one line", "😀é".repeat(30_000)],
])("a long page of %s is read whole through cursors, and never shows a version", async (_, text) => {
  const parts = await allParts(open({ "a.md": text }), "read_page", { path: "a", raw: true });
  expect(parts.join()).not.toContain("version:");
  expect(parts[0].includes("Outline")).toBe(text.includes("##"));
  expect(parts.map((part) => part.replace(/^.*\n|\n(Outline;[\s\S]*|Cut for length.*)$/g, "")).join("")).toBe(
    text,
  );
});

test("a section runs to the next heading that is not below it", async () => {
  const brain = open({
    "a.md": "# A\n## The *Role*\nOne\n### Sub\n```\n## Not a heading\n```\n## Next\nTwo",
  });
  for (const section of ["The Role", "the-role", "## The Role"]) {
    expect(await brain.text("read_page", { path: "a", section })).toMatch(
      /^.*\n## The \*Role\*\nOne\n### Sub\n```\n## Not a heading\n```$/,
    );
  }
  expect(await brain.text("read_page", { path: "a", section: "Next", raw: true })).toMatch(
    /^a\.md · [\d-]+\n## Next\nTwo$/,
  );
  expect(await brain.refusal("read_page", { path: "a", section: "Nxt" })).toContain("It has `Next`, `A`");
});

test("where takes one condition or several, and names a bad one", async () => {
  const brain = open({
    "a.md": "---\nstatus: open\nsize: 10\n---\nx",
    "b.md": "---\nstatus: open\nsize: 9\n---\nx",
    "c.md": "---\nstatus: '{{x}}'\n---\nx",
  });
  expect(await brain.paths("list_pages", { where: "status = OPEN" })).toEqual(["a.md", "b.md"]);
  expect(await brain.paths("search_pages", { query: "x", where: ["status = open", "size > 9"] })).toEqual([
    "a.md",
  ]);
  expect(await brain.paths("list_pages", { where: "status = {{x}}" })).toEqual(["c.md"]);
  expect(await brain.refusal("list_pages", { where: "status is open" })).toContain("is not a condition");
  expect(await brain.refusal("list_pages", { prefx: "a", limit: 0 })).toMatch(
    /did you mean `prefix`.*`limit` takes a whole number from 1/,
  );
});
