import { expect, test } from "vitest";
import { daysAgo, toolPage } from "../support/folders.js";
import { open } from "../support/in-process.js";

const pages = {
  "projects/acme/a.md": '---\nstatus: open\ndue: 2026-03-01\nnote: "now, or never"\nwhat is: "[x]"\n---\n',
  "projects/zenith/b.md":
    "---\nstatus: done\nauthor: Grace Hopper\n---\n- [ ] Call\n\n%%\n- [ ] Hidden\n%%\n\n- [x] Write %% later %%\n",
};
const withView = (view) => open({ ...pages, "tools/t.md": toolPage(`view:\n${view}`) });

test.each([
  ["status = open, due < today+7d", "cannot be joined"],
  ["status = open; owner missing", "cannot be joined"],
  ["status = open, owner missing, due exists", "cannot be joined"],
  ["owner exists, due missing", "cannot be joined"],
  ["status is missing", "`is` is no part"],
  ["status not contains open", "`not` is no part"],
  ["status ~= open", "`~` is no part"],
  ["status = [open, done]", "not a list"],
  ["status = open or done", "not a list"],
  ["status contains open || done", "not a list"],
  ["status != null", "FIELD exists"],
  ['status != ""', "FIELD exists"],
  ["status = open # not done", "comment"],
  ["due < tomorrow", "not a date"],
  ["due > 7 days ago", "not a date"],
  ["due < date(today)", "not a date"],
  ["due < {{today+7d}}", "not a date"],
  ["due < 04/03/2026", "not a date"],
  ["due < 2026/02/30", "not a day"],
  ["file.modified > 7d", "not a date"],
  ["File.changed > today", "not a file field"],
])("the condition %s is refused, in a call and in a page", async (where, reason) => {
  const brain = withView(`where: ${where}`);
  expect(await brain.refusal("list_pages", { where })).toContain(reason);
  expect(await brain.codes()).toEqual(["bad-view"]);
});

test.each([
  "note = now, or never",
  '"what is" = "[x]"',
  "due = 2026-3-1",
  "due = 2026/03/01",
  "status = [[open]]",
])("the condition %s holds", async (where) => {
  expect(await open(pages).paths("list_pages", { where })).toEqual(["projects/acme/a.md"]);
});

test.each([
  ["group-by: status, due", "bad-view"],
  ["describe: [status]", "bad-view"],
  ["sort: -status", "bad-view"],
  ["filter: { due: today+7d }", "bad-view"],
  ["as: count\nlimit: 3", "ignored-key"],
  ["as: count\ngroup-by: status\norder: desc", "ignored-key"],
  ["kind: tasks\nof: b\nunder: projects", "ignored-key"],
])("the view %j is reported once", async (view, code) => {
  expect(await withView(view).codes()).toEqual([code]);
});

test("a task in a comment is no task, and a task's fields are named in any case", async () => {
  const text = await withView("kind: tasks\nwhere: Done = false\nas: count").text("tool_t");
  expect(text).toContain("**1** task");
});

test.each([
  [{ prefix: "projects/Acme/" }, " No page is under `projects/Acme/`. Hint: did you mean `projects/acme/`?"],
  [{ where: "stauts = open" }, " No page has the field `stauts`. Hint: did you mean `status`?"],
  [{ author: "hoper" }, " No page's author is `hoper`. Hint: did you mean `Hopper`?"],
  [{ author: "grace", prefix: "projects/acme/" }, ""],
  [
    { prefix: "projects/acme/", where: "status = done" },
    " No row here has `done` in `status`. Hint: it has `open`",
  ],
])("an empty answer to %j names a slip, if there is one", async (args, cause) => {
  const brain = open(pages);
  expect(await brain.text("list_pages", args)).toBe(`No pages match.${cause}`);
  expect(await brain.text("search_pages", { query: "open", ...args })).toBe(`No pages match.${cause}`);
});

test.each(["stauts missing", "stauts != open"])("%s lets every page through, and says why", async (where) => {
  const brain = open(pages);
  const doubt = /^Found .*\. No page has the field `stauts`\. Hint: did you mean `status`\?\n/;
  expect(await brain.text("list_pages", { where })).toMatch(doubt);
  expect(await brain.text("search_pages", { query: "open", where })).toMatch(doubt);
});

test.each([
  ["filter: { when: today }", ["date.md"]],
  ['filter: { when: "today" }', ["word.md"]],
  ['where: when = "now or never"', ["other.md"]],
  ["where: when = [[now or never]]", ["other.md"]],
])("the view %j tells the date from the word", async (view, paths) => {
  const brain = open({
    "date.md": `---\nwhen: ${daysAgo(0)}\n---\n`,
    "word.md": "---\nwhen: today\n---\n",
    "other.md": "---\nwhen: now or never\n---\n",
    "tools/t.md": toolPage(`view:\n${view}`),
  });
  expect(await brain.paths("tool_t")).toEqual(paths);
});

test.each(["list", "count"])("an empty %s names the folder that a caller mistyped", async (style) => {
  const brain = open({
    ...pages,
    "tools/t.md": toolPage(`input: p\nview:\nunder: projects/{{p}}\nas: ${style}`),
  });
  expect(await brain.text("tool_t", { p: "Acme" })).toMatch(/\. No page is under .* `projects\/acme\/`\?$/);
});

test("a tool that counts the links to itself is told how to count pages", async () => {
  const { diagnostics } = await withView("kind: count\nfilter: { status: open }").report();
  expect(diagnostics).toMatchObject([{ code: "empty-scope", hint: expect.stringContaining("as: count") }]);
});

test.each([
  ["kind: tasks\nwhere: done = no", ["bad-view"]],
  ["kind: tasks\nfilter: { done: open }", ["bad-view"]],
  ["where: status = {{status | lower}}", ["unknown-placeholder"]],
  ["where: status = \\{{status | lower}}", []],
])("the view %j gives %j", async (view, codes) => {
  expect(await withView(view).codes()).toEqual(codes);
});

test("a misspelt tool-name is reported", async () => {
  const brain = open({ "tools/t.md": "---\ndescription: D\ntool_name: other\n---\nDo it." });
  expect(await brain.codes()).toEqual(["ignored-key"]);
});

test("a section is told from one with the same letters, in any case", async () => {
  const brain = open({ "a.md": "## C++\nplus\n## C#\nsharp" });
  expect(await brain.text("read_page", { path: "a", section: "c#" })).toMatch(/sharp$/);
});

test.skipIf(process.platform === "win32")(
  "a listed path with a bar and a percent sign can be read",
  async () => {
    const brain = open({ "a%20b|c.md": "Found" });
    const [path] = await brain.paths("list_pages");
    expect(await brain.text("read_page", { path })).toMatch(/Found$/);
  },
);
