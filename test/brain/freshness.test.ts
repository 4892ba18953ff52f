import { existsSync, mkdirSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { makeFolder, writeFiles } from "../support/folders.js";
import { open } from "../support/in-process.js";

const NAMES = ["ada", "plan", "index"];
const FOLDERS = ["a", "b", "a/c", "tools"];
const path = fc
  .tuple(fc.constantFrom(...FOLDERS), fc.constantFrom(...NAMES))
  .map(([folder, name]) => `${folder}/${name}.md`);
const text = fc
  .array(
    fc.constantFrom(
      "apple",
      "apples pear",
      "pear pear",
      "[[ada]]",
      "[[Plan]]",
      "[x](../a/)",
      "\n# Plan\n",
      "\n- [ ] task\n",
      "猫",
    ),
    { maxLength: 5 },
  )
  .map((words) => words.join(" "));
const edit = fc.oneof(
  { weight: 4, arbitrary: fc.record({ kind: fc.constantFrom("save", "atomic save"), path, text }) },
  { weight: 1, arbitrary: fc.record({ kind: fc.constant("move"), path, to: path }) },
  {
    weight: 1,
    arbitrary: fc.record({
      kind: fc.constant("move"),
      path: fc.constantFrom(...FOLDERS),
      to: fc.constantFrom(...FOLDERS),
    }),
  },
  {
    weight: 1,
    arbitrary: fc.record({ kind: fc.constant("delete"), path: fc.oneof(path, fc.constantFrom(...FOLDERS)) }),
  },
  {
    weight: 1,
    arbitrary: fc.record({
      kind: fc.constant("save"),
      path: fc.constant(".gitignore"),
      text: fc.constantFrom("", "c/", "ada.md"),
    }),
  },
);

function apply(folder, { kind, path, text, to }) {
  const file = join(folder, path);
  if (kind === "save") writeFiles(folder, { [path]: text });
  if (kind === "delete") rmSync(file, { recursive: true, force: true });
  if (kind === "atomic save") {
    writeFiles(folder, { [`${path}~`]: text });
    renameSync(`${file}~`, file);
  }
  if (kind === "move" && existsSync(file) && !to.startsWith(path) && !path.startsWith(to)) {
    rmSync(join(folder, to), { recursive: true, force: true });
    mkdirSync(dirname(join(folder, to)), { recursive: true });
    renameSync(file, join(folder, to));
  }
}

async function readEverything({ call }) {
  const calls = [
    ...["apple pear", "aple", "plan", '"pear pear" 猫'].map((query) => ["search_pages", { query }]),
    ...[...NAMES, "a/index.md", "home"].flatMap((path) => [
      ["read_page", { path }],
      ["find_inbound_links", { path }],
    ]),
    ["list_pages"],
    ["run_tool"],
    ["validate"],
  ];
  const results = [];
  for (const [name, args] of calls) results.push(await call(name, args));
  return results;
}

test("after any edits, every read of a watched and of a polled brain equals a fresh brain's", async () => {
  const home = "```okf-view\nas: table\ncolumns: title, file.backlinks\n```\n```okf-view\nkind: tasks\n```";
  const folder = makeFolder({ "home.md": home });
  const live = [false, true].map((poll) => open(folder, { poll }));
  for (const edits of fc.sample(fc.array(edit, { minLength: 1, maxLength: 3 }), { seed: 4, numRuns: 30 })) {
    for (const one of edits) apply(folder, one);
    const fresh = open(folder);
    const [watched, polled, expected] = await Promise.all([...live, fresh].map(readEverything));
    expect({ watched, polled }, JSON.stringify(edits)).toEqual({ watched: expected, polled: expected });
    await fresh.brain.close();
  }
});

test.each([false, true])("an edit of the same size in the same instant is seen (poll: %s)", async (poll) => {
  const brain = open({ "a.md": "" }, { poll });
  for (let count = 100; count < 200; count++) {
    writeFileSync(join(brain.folder, "a.md"), `n${count}`);
    expect(await brain.text("search_pages", { query: `n${count}` })).toContain(`line 1: n${count}`);
  }
});

test("a burst that overflows the kernel's queue of events loses nothing", async () => {
  const brain = open({ "a.md": "old", "0.txt": "", "1.txt": "" });
  await brain.text("list_pages");
  // The kernel joins events that repeat, so two files take turns.
  for (let count = 0; count < 20_000; count++)
    utimesSync(join(brain.folder, `${count % 2}.txt`), count, count);
  writeFiles(brain.folder, { "a.md": "new", "b.md": "new" });
  expect(await brain.paths("search_pages", { query: "new" })).toEqual(["a.md", "b.md"]);
});

test("the brain's folder itself can be replaced", async () => {
  const folder = join(makeFolder({ "brain/a.md": "" }), "brain");
  const brain = open(folder);
  for (const name of ["b.md", "c.md"]) {
    rmSync(folder, { recursive: true });
    writeFiles(folder, { [name]: "" });
    expect(await brain.paths("list_pages")).toEqual([name]);
  }
});
