import { renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { makeFolder, toolPage, writeFiles } from "../support/folders.js";
import { open } from "../support/in-process.js";

/** All that a reader tells of its brain, as plain data. */
async function everythingIn(reader) {
  const [pages, links] = [await reader.pages(), await reader.links()];
  const paths = (list) => list.map(({ path }) => path);
  return {
    paths: reader.paths(),
    texts: reader.paths().map((path) => reader.page(path).text),
    listed: pages.map(({ text }) => text),
    tools: paths([...reader.toolPages()]),
    named: paths(await reader.named(["ada", "plan"])).sort(),
    targets: pages.map((page) => page.links.map((link) => paths(links.targetsOf(link, page)))),
    inbound: pages.map((page) => links.backlinksOf(page).map(({ path }) => path)),
  };
}

describe.each([false, true])("poll: %s", (poll) => {
  test("a snapshot stays as it was while files change and other calls see that", async () => {
    const files = { "a.md": "# Ada\napple [[b]]", "b.md": "[[Ada]]", "c.md": "apple", "tools/t.md": "" };
    const { brain, folder, paths, text } = open(files, { poll });
    const { reader } = await brain.snapshot();
    const before = await everythingIn(reader);

    writeFiles(folder, {
      "a.md": "# Plan\npear",
      "d.md": "# Ada\napple [[b]]",
      "tools/t.md": "---\ntool: no\n---",
    });
    rmSync(join(folder, "c.md"));
    expect(await paths("search_pages", { query: "apple" })).toEqual(["d.md"]);
    expect(await text("find_inbound_links", { path: "Ada" })).toContain("linking to `d.md`");

    expect(await everythingIn(reader)).toEqual(before);
    const hits = (await reader.search("apple")).best(10, () => true).pages;
    expect(hits.map(({ text }) => text).sort()).toEqual([files["a.md"], "apple"]);
    expect(await paths("search_pages", { query: "apple" })).toEqual(["d.md"]);
  });

  test("the steps of a call agree while the page is edited all through it", async () => {
    const block = (lines) => `\`\`\`tool\n${lines}\n\`\`\`\n`;
    const read = block("op: read_page\narg: path = a.md");
    const steps = [read, block("op: search_pages\narg: query = edition"), block("op: list_pages"), read];
    const { brain, folder, text } = open(
      { "a.md": "# edition 0", "tools/all.md": `---\ndescription: x\nsteps: true\n---\n${steps.join("")}` },
      { poll },
    );
    const seen = new Set();
    let edition = 0;
    for (let round = 0; round < 3; round++) {
      let isDone = false;
      const call = text("tool_all").finally(() => {
        isDone = true;
      });
      while (!isDone) {
        writeFiles(folder, { "a.tmp": `# edition ${++edition}` });
        renameSync(join(folder, "a.tmp"), join(folder, "a.md"));
        (await brain.snapshot()).reader.page("a.md");
      }
      const editions = (await call).match(/edition \d+/g);
      expect(editions.length).toBeGreaterThanOrEqual(4);
      expect(new Set(editions).size).toBe(1);
      seen.add(editions[0]);
    }
    expect(seen.size).toBe(3);
  });

  test("pages and their list are the same objects until they change", async () => {
    const { brain, folder } = open({ "a.md": "a", "b.md": "b" }, { poll });
    const pages = async () => (await brain.snapshot()).reader.pages();
    const first = await pages();
    writeFiles(folder, { "other.txt": "" });
    expect(await pages()).toBe(first);
    writeFiles(folder, { "b.md": "new" });
    const [a, b] = await pages();
    expect(a).toBe(first[0]);
    expect(b.text).toBe("new");
  });

  test("a page that goes before it was ever read is listed, and says so", async () => {
    const { brain, folder } = open({ "a.md": "a", "b.md": "b" }, { poll });
    const { reader } = await brain.snapshot();
    rmSync(join(folder, "b.md"));
    await nextTurn();
    const reasons = (await reader.pages()).map(({ unreadable }) => unreadable?.message);
    expect(reasons).toEqual([undefined, "The file was moved or removed just now."]);
  });

  test("bases are served beside the pages, under the same rules", async () => {
    const { brain, folder } = open(
      {
        "wiki/a.md": "",
        "wiki/Books.base": "views: [] # [[a]]\r\n",
        "wiki/tools/t.base": "",
        "wiki/hr/Pay.base": "",
        "wiki/old.base": "",
        "outside.base": "",
        "pagetools.json": '{"content":["wiki"]}',
        ".gitignore": "old.base",
        ".obsidian/types.json": '{"types":{"Rating":"number","odd":1}}',
      },
      { poll, policy: () => ({ access: [{ path: "wiki/hr/" }] }) },
    );
    const look = async () => (await brain.snapshot({ kind: "user", name: "bo", groups: [] })).reader;
    const reader = await look();
    expect(reader.basePaths()).toEqual(["wiki/Books.base", "wiki/tools/t.base"]);
    expect(reader.base("wiki/Books.base")).toMatchObject({ text: "views: [] # [[a]]\n", links: [] });
    expect([
      reader.base("wiki/hr/Pay.base"),
      reader.base("wiki/a.md"),
      reader.page("wiki/Books.base"),
    ]).toEqual([undefined, undefined, undefined]);
    expect([reader.paths(), [...reader.toolPages()]]).toEqual([["wiki/a.md"], []]);
    expect([...reader.layout.propertyTypes]).toEqual([["rating", "number"]]);

    writeFiles(folder, { "wiki/Books.base": "new", "wiki/New.base": "" });
    expect((await look()).base("wiki/Books.base").text).toBe("new");
    expect((await look()).basePaths()).toContain("wiki/New.base");
    expect(reader.base("wiki/Books.base").text).toContain("views");
    writeFiles(folder, { ".obsidian/types.json": "{" });
    expect((await look()).layout.propertyTypes.size).toBe(0);
  });
});

test("an overlay reads as the saved files would, and leaves its snapshot alone", async () => {
  const path = fc.constantFrom(
    "ada.md",
    "a/ada.md",
    "a/plan.md",
    "tools/plan.md",
    "ignored/ada.md",
    ".a/b.md",
  );
  const text = fc
    .array(fc.constantFrom("[[ada]]", "[[Plan]]", "[x](plan.md)", "\n# Plan\n", "\n# Ada\n"), {
      maxLength: 3,
    })
    .map((words) => words.join(" "));
  const changes = fc.array(fc.tuple(path, fc.option(text, { nil: undefined })), { maxLength: 3 });
  const folder = makeFolder({ "home.md": "[[ada]] [[plan]]", ".gitignore": "ignored/" });
  const { brain } = open(folder);
  for (const sample of fc.sample(changes, { seed: 1, numRuns: 40 })) {
    const saved = await brain.snapshot();
    const before = await everythingIn(saved.reader);
    const overlaid = await everythingIn(saved.overlay(new Map(sample)).reader);
    expect(await everythingIn(saved.reader)).toEqual(before);
    for (const [path, text] of new Map(sample)) {
      if (text === undefined) rmSync(join(folder, path), { force: true });
      else writeFiles(folder, { [path]: text });
    }
    expect(overlaid, JSON.stringify(sample)).toEqual(
      await everythingIn((await open(folder).brain.snapshot()).reader),
    );
  }
});

test("an overlay reaches symbolic links, and a link to a page that it removes is broken", async () => {
  const folder = makeFolder({ "a.md": "old", "b.md": "[[a]]" });
  symlinkSync("a.md", join(folder, "link.md"));
  const saved = await open(folder).brain.snapshot();
  expect(saved.overlay(new Map([["a.md", "new"]])).reader.page("link.md").text).toBe("new");
  const { reader } = saved.overlay(new Map([["a.md", undefined]]));
  expect(reader.paths()).toEqual(["b.md"]);
  expect(reader.otherFiles().targetOf(reader.page("b.md").links[0], "b.md")).toBeUndefined();
});

test("check_tool tries a draft in a brain that has it, and leaves no trace", async () => {
  const { text, paths } = open({ "a.md": "" });
  const source = toolPage("op: search_pages\narg: query = zebra\narg: prefix = tools", {
    prose: "See [[zebra]].",
  });
  const review = await text("check_tool", { source, path: "tools/zebra.md" });
  expect(review).toContain("Found 1 page");
  expect(review).not.toContain("broken-link");
  expect(await paths("search_pages", { query: "zebra", prefix: "tools" })).toEqual([]);
});
