import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commit, daysAgo, git, makeFolder, writeFiles } from "../support/folders.js";
import { makeHistory } from "../support/git-history.js";
import { open } from "../support/in-process.js";

const lines = (word: string) => Array.from({ length: 9 }, (_, line) => `- ${word} ${line}\n`).join("");
const header = async (brain, path) => (await brain.text("read_page", { path })).split("\n")[0];

const team = () =>
  makeHistory([
    {
      date: daysAgo(400),
      files: { "it/vpn.md": "Old.\n", "hr/leave.md": "Ask.\n", "a.md": lines("a"), "c.md": lines("c") },
    },
    { author: "Bo", date: daysAgo(40), files: { "a.md": null, "b.md": `${lines("a")}More.\n` } },
    { author: "Cy", date: daysAgo(20), files: { "c.md": null, "d.md": `${lines("c")}More.\n` } },
    { author: "Di", date: daysAgo(2), files: { "it/rota.md": "Rota.\n", "hr/leave.md": "Ask first.\n" } },
  ]);

function cloneOf(origin: string, option: string) {
  git(origin, ["config", "uploadpack.allowFilter", "true"]);
  const folder = makeFolder();
  git(folder, ["clone", "-q", option, `file://${origin}`, "."]);
  return open(folder);
}

test.each([
  ["--depth=1", /The clone is shallow/],
  ["--filter=tree:0", /lacks some of git's objects/],
])("a clone with %s credits its one commit with nothing, and says why", async (option, caveat) => {
  const brain = cloneOf(team(), option);
  expect(await header(brain, "vpn")).toContain(`it/vpn.md · ${daysAgo(2)} or earlier · The clone`);
  for (const [name, args] of [
    ["list_changes", {}],
    ["list_changes", { path: "vpn" }],
    ["list_pages", { since: "7d" }],
    ["list_pages", { author: "Di" }],
    ["query_pages", { view: "kind: changes" }],
    ["query_pages", { view: "where: file.modified >= today-7d" }],
    ["query_pages", { view: "where: file.created >= today-7d" }],
    ["query_pages", { view: "where: file.author = Di" }],
  ]) {
    const text = await brain.text(name, args);
    expect(text).toMatch(caveat);
    expect(text).not.toContain("(it/vpn.md)");
  }
  expect(await brain.refusal("read_page", { path: "vpn", at: "9d" })).toMatch(caveat);
  expect(await brain.text("read_page", { path: "vpn", at: "1d" })).toContain("Old.");
});

test("a shallow clone answers plainly for the days that it has, and for all once it is deepened", async () => {
  const brain = cloneOf(team(), "--depth=2");
  const digest = await brain.text("list_changes");
  expect(digest).toMatch(/^Found 2 changed pages since \S+\n/);
  expect(digest).toContain("-Ask.");
  git(brain.folder, ["fetch", "-q", "--unshallow"]);
  expect(await header(brain, "vpn")).toBe(`it/vpn.md · ${daysAgo(400)} · Ada`);
});

test("a merge is not credited with what a shallow clone lacks of its branch", async () => {
  const origin = makeHistory([
    { date: daysAgo(40), files: { "a.md": "1" } },
    { author: "Bo", date: daysAgo(30), files: { "a.md": "2" } },
    { author: "Merger", date: daysAgo(2), files: { "a.md": "2" }, parents: [0, 1] },
  ]);
  const digest = await cloneOf(origin, "--depth=2").text("list_changes");
  expect(digest).toMatch(/shallow.*edited.*\+2/s);
  expect(digest).not.toContain("Merger");
});

test("a clone without old texts has all dates and authors, and the texts that it holds", async () => {
  const brain = cloneOf(team(), "--filter=blob:none");
  expect(await header(brain, "b")).toBe(`b.md · ${daysAgo(40)} · Bo`);
  writeFiles(brain.folder, { "it/rota.md": "Changed.\n" });
  const digest = await brain.text("list_changes");
  expect(digest).toMatch(/leave\.md.*is not in this clone/);
  expect(digest).toContain("+Changed.");
  expect(await brain.text("list_changes", { path: "rota" })).toContain("-Rota.");
  commit(brain.folder, "Ed", daysAgo(1));
  expect(await brain.text("list_changes", { since: "50d", until: "2d" })).toContain("+Rota.");
});

test("one missing blob costs only the rename that needs it", async () => {
  const folder = team();
  const blob = git(folder, ["rev-parse", "HEAD~2:c.md"]).trim();
  rmSync(join(folder, ".git/objects", blob.slice(0, 2), blob.slice(2)));
  const brain = open(folder);
  expect(await header(brain, "vpn")).toBe(`it/vpn.md · ${daysAgo(400)} · Ada`);
  expect(await brain.text("list_changes", { since: "50d" })).toContain("renamed from a.md");
  expect(brain.warnings).toEqual([]);
});

test("a sparse checkout deletes nothing, and a deletion within it counts", async () => {
  const brain = open(team());
  await brain.text("list_changes");
  git(brain.folder, ["sparse-checkout", "set", "it"]);
  rmSync(join(brain.folder, "it/vpn.md"));
  const digest = await brain.text("list_changes");
  expect(digest).toMatch(/^Found 2 .*it\/vpn\.md · deleted/s);
  expect(digest).not.toContain("leave");
});

test("a page that git stores through a filter is edited only when it is", async () => {
  const folder = makeHistory([{ date: daysAgo(400), files: { ".gitattributes": "*.md filter=rot\n" } }]);
  for (const way of ["clean", "smudge"]) git(folder, ["config", `filter.rot.${way}`, "tr a-z n-za-m"]);
  commit(folder, "Bo", daysAgo(30), { "a.md": "plain\n" });
  const brain = open(folder);
  expect(await header(brain, "a")).toBe(`a.md · ${daysAgo(30)} · Bo`);
  expect(await brain.text("list_changes")).toMatch(/^No changes/);
  expect(await brain.text("read_page", { path: "a", at: "9d" })).toContain("plain");
  writeFiles(folder, { "a.md": "other\n" });
  expect(await header(brain, "a")).toContain("uncommitted");
  expect(await brain.text("list_changes")).toContain("filters are not run");
  expect(await brain.text("read_page", { path: "a", at: "9d" })).toContain("filters are not run");
});

test("a result that leans on dates says when git fails, and no other does", async () => {
  const folder = team();
  const head = git(folder, ["rev-parse", "HEAD"]).trim();
  rmSync(join(folder, ".git/objects", head.slice(0, 2)), { recursive: true });
  const brain = open(folder);
  for (const [name, args] of [
    ["list_changes", {}],
    ["list_pages", {}],
    ["list_pages", { author: "Di" }],
    ["query_pages", { view: "where: file.modified < today-180d" }],
  ])
    expect(await brain.text(name, args)).toContain("Git cannot read the history");
  expect(await brain.text("query_pages", { view: "as: count" })).not.toContain("Git");
});
