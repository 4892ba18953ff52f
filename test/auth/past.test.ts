import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commit, daysAgo, toolPage, writeFiles } from "../support/folders.js";
import { makeHistory } from "../support/git-history.js";
import { open } from "../support/in-process.js";

const text = (word) => Array.from({ length: 9 }, (_, line) => `- ${word} ${line}\n`).join("");
const ROWS = toolPage("view:\nkind: changes\nas: table\ncolumns: file.path, change, author, message, added");

function history(...steps) {
  const first = { files: { "home.md": "Home.\n", "tools/rows.md": ROWS } };
  return makeHistory([first, ...steps].map((step, index) => ({ date: daysAgo(20 - index), ...step })));
}

function as(folder, guarded, historyReaders = ["user:bo"]) {
  const policy = { access: guarded.map((path) => ({ path })), historyReaders };
  return open(folder, { caller: { kind: "user", name: "bo", groups: [] }, policy: () => policy });
}

/** All that history tells, of the whole brain and of these paths. */
async function told(brain, ...paths) {
  const calls = [
    ["list_changes", { since: "30d" }],
    ["list_changes", { since: "30d", until: "19d" }],
    ["tool_rows", {}],
    ...paths.flatMap((path) => [
      ["list_changes", { path }],
      ...[19, 18, 17].map((days) => ["read_page", { path, at: `${days}d` }]),
    ]),
  ];
  return (await Promise.all(calls.map(([name, args]) => brain.call(name, args))))
    .map(({ text }) => text)
    .join("\n");
}

test("without historyReaders a signed-in caller gets dates and authors, and is told why", async () => {
  const folder = history(
    { message: "SECRET", files: { "a.md": "SECRET\n", "SECRET.md": "x" } },
    { author: "Cy", files: { "a.md": "Clean.\n", "SECRET.md": null } },
  );
  const brain = as(folder, [], []);
  expect(await told(brain, "a.md")).not.toContain("SECRET");
  expect(await brain.text("list_changes", { since: "18d" })).toMatch(
    /historyReaders.*\(a\.md\) · \S+ · Cy$/s,
  );
  expect(await brain.text("tool_rows")).toContain("historyReaders");
  expect(await brain.refusal("read_page", { path: "a.md", at: "19d" })).toContain("historyReaders");
  expect(await told(as(folder, []), "a.md")).toContain("+SECRET");
});

test("a version needs both its path then and its path now", async () => {
  const folder = history(
    { message: "SECRET", files: { "hr/out.md": `${text("out")}SECRET\n` } },
    { message: "SECRET", files: { "in.md": text("SECRET") } },
    {
      message: "SECRET",
      files: { "hr/out.md": null, "out.md": text("out"), "in.md": null, "hr/in.md": text("SECRET") },
    },
  );
  const all = await told(as(folder, ["hr"]), "out.md", "in.md");
  expect(all).toContain("(out.md) · added");
  expect(all).not.toMatch(/SECRET|hr\//);
});

test("a message is withheld if its commit touched a hidden page", async () => {
  const folder = history(
    { message: "SECRET", files: { "a.md": "1", "hr/pay.md": "1" } },
    { message: "Plain", files: { "a.md": "2", "logo.png": "" } },
  );
  const all = await told(as(folder, ["hr"]), "a.md");
  expect(all).toContain("Plain");
  expect(all).not.toContain("SECRET");
});

test.each([
  ["a picture", [{ "hr/scan.png": "1" }]],
  ["a base that it deleted", [{ "hr/Staff.base": null }]],
  ["a file that it moved out", [{ "hr/Staff.base": null, "Staff.base": text("base") }]],
  [
    "a file that was moved in later",
    [{ "pay.csv": text("pay") }, { "pay.csv": null, "hr/pay.csv": text("pay") }],
  ],
  [
    "a file whose folder got the guarded name later",
    [
      { "old/scan.png": "1", "old/b.md": "b" },
      { "old/scan.png": null },
      { "old/b.md": null, "hr/b.md": "b" },
    ],
  ],
])("a message is withheld if its commit touched %s", async (_, [files, ...later]) => {
  const folder = history(
    { files: { "hr/Staff.base": text("base") } },
    { message: "SECRET", files: { "a.md": "1", ...files } },
    ...later.map((files) => ({ files })),
  );
  expect(await told(open(folder), "a.md")).toContain("SECRET");
  expect(await told(as(folder, ["hr"]), "a.md")).not.toContain("SECRET");
});

test("a message stays withheld once its picture's folder is renamed, before that is committed", async () => {
  const folder = history(
    { files: { "hr/b.md": text("b") } },
    { message: "SECRET", files: { "a.md": "1", "hr/scan.png": "1" } },
  );
  renameSync(join(folder, "hr"), join(folder, "people"));
  expect(await told(as(folder, ["people"]), "a.md")).not.toContain("SECRET");
});

test("a page that was only moved out of a guarded folder does not name who wrote it there", async () => {
  const folder = history(
    { author: "Secret", files: { "hr/a.md": text("a") } },
    { author: "Cy", files: { "hr/a.md": null, "a.md": text("a") } },
  );
  const { catalogue, text: ask } = as(folder, ["hr"], []);
  const owners = await catalogue.callTool({ caller: { kind: "owner" } }, "list_pages", {});
  expect(JSON.stringify(owners)).toContain("Secret");
  expect(await ask("read_page", { path: "a" })).toContain(`a.md · ${daysAgo(18)} · Cy\n`);
});

test.each([
  ["a new folder", {}, ["rules"]],
  ["one that was there", { "people/index.md": "" }, ["rules", "leave"]],
])("a deleted page follows its folder to %s, though a page stays behind", async (_, there, moved) => {
  const pagesIn = (folder, textOf) =>
    Object.fromEntries(moved.map((name) => [`${folder}/${name}.md`, textOf(name)]));
  const folder = history(
    { files: { "hr/pay.md": "SECRET\n", "hr/left.md": "Stays.\n", ...pagesIn("hr", text), ...there } },
    { files: { "hr/pay.md": null } },
    { files: { ...pagesIn("hr", () => null), ...pagesIn("people", text) } },
  );
  const all = await told(as(folder, ["people"]), "hr/pay.md", "pay#Top", "hr/left.md");
  expect(all).not.toContain("SECRET");
  expect(all).toContain("+Stays.");
});

test("a page that a branch moved into a guarded folder and then rewrote has no open past", async () => {
  const folder = history(
    { files: { "a.md": text("SECRET") } },
    { files: { "a.md": null, "hr/b.md": text("SECRET") } },
    { files: { "hr/b.md": "Rewritten.\n" } },
    { files: { "a.md": null, "hr/b.md": "Rewritten.\n" }, parents: [1, 3] },
  );
  expect(await told(as(folder, ["hr"]), "a.md")).not.toContain("SECRET");
});

test("a deleted page stays guarded through its folder's renames, committed or not", async () => {
  const folder = history(
    { files: { "hr/pay/2025.md": "SECRET\n", "hr/rules.md": text("rule") } },
    { files: { "hr/pay/2025.md": null } },
    { files: { "hr/rules.md": null, "people/rules.md": text("rule") } },
  );
  const paths = ["hr/pay/2025.md", "people/pay/2025.md", "2025"];
  expect(await told(open(folder), ...paths)).toContain("SECRET");
  expect(await told(as(folder, ["people"]), ...paths)).not.toMatch(/SECRET|rule/);
  renameSync(join(folder, "people"), join(folder, "staff"));
  writeFiles(folder, { "staff/rules.md": "Rewritten.\n" });
  expect(await told(as(folder, ["staff"]), ...paths)).not.toMatch(/SECRET|rule/);
});

test.each([
  ["an attachment stays behind", [{ "hr/rules.md": null, "people/rules.md": text("rule") }], "hr/logo.png"],
  ["its pages are rewritten on the way", [{ "hr/rules.md": null, "people/rules.md": "Rewritten.\n" }]],
  ["it is copied and then deleted", [{ "people/rules.md": text("rule") }, { "hr/rules.md": null }]],
  ["it is deleted and then added", [{ "hr/rules.md": null }, { "people/rules.md": text("rule") }]],
])("a folder's past stays guarded under its new name if %s", async (_, moves, other = "logo.png") => {
  const folder = history(
    { files: { "hr/pay.md": "SECRET\n", "hr/rules.md": text("rule"), [other]: "" } },
    { files: { "hr/pay.md": null } },
    ...moves.map((files) => ({ files })),
  );
  expect(await told(as(folder, ["people"]), "hr/pay.md")).not.toMatch(/SECRET|rule/);
});

test("moving one page into a guarded folder hides nothing else", async () => {
  const folder = history(
    { files: { "team/a.md": text("a"), "team/b.md": "Once.\n", "team/c.md": "c", "hr/index.md": "" } },
    { files: { "team/b.md": null } },
    { files: { "team/a.md": null, "hr/a.md": text("a") } },
  );
  expect(await told(as(folder, ["hr"]), "team/b.md")).toContain("+Once.");
});

test("today's ignore rules and skipped folders apply to the past, also for the owner", async () => {
  const paths = ["drafts/a.md", "private/b.md", ".trash/c.md", "keys.txt"];
  const folder = history(
    { files: Object.fromEntries(paths.map((path) => [path, `${text(path.length)}SECRET\n`])) },
    { files: { ...Object.fromEntries(paths.map((path) => [path, null])), "keys.md": text(8) } },
  );
  commit(folder, "Ada", daysAgo(1), {
    ".gitignore": "drafts/\n",
    "pagetools.json": '{"ignore":["private"]}',
  });
  expect(await told(open(folder), ...paths, "keys.md")).not.toContain("SECRET");
});
