import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { commit, daysAgo, git, makeFolder, writeFiles } from "../support/folders.js";
import { makeHistory, wrapGit } from "../support/git-history.js";
import { open } from "../support/in-process.js";

const header = async (brain, path) => (await brain.text("read_page", { path })).split("\n")[0];
const touch = (folder, path, time) => utimesSync(join(folder, path), new Date(time), new Date(time));

test("in git a page has its last commit's date and author, or its own time while uncommitted", async () => {
  const folder = makeFolder();
  commit(folder, "Ada", "2026-01-05", {
    "docs/a é.md": "---\nauthor: Nobody\n---",
    "docs/b.md": "1",
    "other.md": "",
  });
  commit(folder, "Zoë", "2026-01-07", { "docs/b.md": "2" });
  const brain = open(join(folder, "docs"));
  expect(await header(brain, "a é")).toBe("a é.md · 2026-01-05 · Ada");
  expect(await header(brain, "b")).toBe("b.md · 2026-01-07 · Zoë");
  writeFiles(folder, { "docs/b.md": "3" });
  touch(folder, "docs/b.md", "2026-02-01T12:00Z");
  expect(await header(brain, "b")).toBe("b.md · 2026-02-01 · uncommitted");
  commit(folder, "Cy", "2026-02-02");
  expect(await header(brain, "b")).toBe("b.md · 2026-02-02 · Cy");
});

test("history follows HEAD through a checkout, a merge, a reset and packed refs", async () => {
  const folder = makeFolder({ "a.md": "0", "b.md": "0" });
  const brain = open(folder);
  await header(brain, "a");
  commit(folder, "Ada", "2026-01-01");
  git(folder, ["checkout", "-qb", "side"]);
  commit(folder, "Bo", "2026-01-02", { "a.md": "1" });
  expect(await header(brain, "a")).toBe("a.md · 2026-01-02 · Bo");
  git(folder, ["checkout", "-q", "main"]);
  expect(await header(brain, "a")).toBe("a.md · 2026-01-01 · Ada");
  commit(folder, "Cy", "2026-01-03", { "b.md": "1" });
  git(folder, ["merge", "-q", "--no-edit", "side"], { GIT_COMMITTER_DATE: "2026-01-04T12:00Z" });
  git(folder, ["pack-refs", "--all"]);
  expect(await header(brain, "a")).toBe("a.md · 2026-01-04 · Bo");
  git(folder, ["reset", "-q", "--hard", "side"]);
  git(folder, ["pack-refs", "--all"]);
  expect(await header(brain, "b")).toBe("b.md · 2026-01-01 · Ada");
});

test("a checkout that turns line ends into CRLF is not an edit", async () => {
  const folder = makeFolder();
  commit(folder, "Ada", "2026-01-01", { "a.md": "one\ntwo\n" });
  const clone = makeFolder();
  git(clone, ["clone", "-q", "-c", "core.autocrlf=true", folder, "."]);
  expect(readFileSync(join(clone, "a.md"), "utf8")).toContain("\r\n");
  expect(await header(open(clone), "a")).toBe("a.md · 2026-01-01 · Ada");
});

test("since names everyone in the window, and author matches whole words", async () => {
  const folder = makeFolder();
  commit(folder, "Old Timer", daysAgo(30), { "a.md": "x 0", "old.md": "x" });
  commit(folder, "Ada Lovelace", daysAgo(5), { "a.md": "x 1" });
  commit(folder, "Adam", daysAgo(2), { "a.md": "x 2", "b.md": "x" });
  const brain = open(folder);
  for (const since of [7, "7", "7d", "1w", daysAgo(5)]) {
    expect(await brain.text("search_pages", { query: "x", since })).toContain(
      `(a.md) · ${daysAgo(2)} · Adam, Ada Lovelace\n`,
    );
    expect(await brain.paths("list_pages", { since })).toEqual(["a.md", "b.md"]);
  }
  expect(await brain.paths("list_pages", { since: "7d", author: "ada" })).toEqual(["a.md"]);
  expect(await brain.paths("list_pages", { author: "ada" })).toEqual([]);
  expect((await brain.paths("list_pages", { sort: "modified" })).at(-1)).toBe("old.md");
  expect(await brain.refusal("list_pages", { since: "last week" })).toContain("`since`");
});

test("without git, dates come from front matter and then from the file, in the brain's time zone", async () => {
  const brain = open({
    "pagetools.json": '{"timeZone":"Pacific/Auckland"}',
    "a.md": "---\nupdated: 2026-03-01\nauthor: '[[Ada]]'\n---",
    "b.md": "---\ngenerated: { by: agent, at: 2026-06-30T14:00:00Z }\n---",
    "c.md": "",
  });
  touch(brain.folder, "c.md", "2026-02-01T20:00Z");
  expect(await Promise.all(["a", "b", "c"].map((path) => header(brain, path)))).toEqual([
    "a.md · 2026-03-01 · Ada",
    "b.md · 2026-06-30 · agent",
    "c.md · 2026-02-02",
  ]);
});

test("if git is missing, the log says so once", async () => {
  const folder = makeFolder();
  commit(folder, "Ada", "2026-01-01", { "a.md": "" });
  touch(folder, "a.md", "2026-02-01T12:00Z");
  vi.stubEnv("PATH", "");
  const brain = open(folder);
  const headers = [await header(brain, "a"), await header(brain, "a")];
  vi.unstubAllEnvs();
  for (const line of headers) expect(line).toMatch(/^a\.md · 2026-02-01 · Git cannot read the history/);
  expect(brain.warnings).toEqual([expect.stringContaining("git is not installed")]);
});

test("no program that a repository names is run, by reads or by commits", async () => {
  const folder = makeFolder();
  commit(folder, "Ada", "2026-01-01", {
    "a.md": "1",
    "b.md": "1",
    ".gitattributes": "*.md diff=x\nb.md filter=x",
  });
  const signed = git(folder, ["cat-file", "commit", "HEAD"]).replace(
    "\n\n",
    "\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----\n\n",
  );
  const scratch = makeFolder({ signed });
  git(folder, [
    "update-ref",
    "HEAD",
    git(folder, ["hash-object", "-t", "commit", "-w", join(scratch, "signed")]).trim(),
  ]);
  const [program, marker] = [join(scratch, "program"), join(scratch, "ran")];
  const hooks = ["pre-commit", "post-commit", "reference-transaction", "post-index-change"].map((name) =>
    join(folder, ".git/hooks", name),
  );
  mkdirSync(join(folder, ".git/hooks"));
  for (const file of [program, ...hooks])
    writeFileSync(file, `#!/bin/sh\ntouch '${marker}'\n`, { mode: 0o755 });
  for (const key of [
    "core.fsmonitor",
    "core.pager",
    "gpg.program",
    "diff.external",
    "diff.x.textconv",
    "diff.x.command",
    "filter.x.clean",
    "filter.x.smudge",
    "filter.x.process",
  ]) {
    git(folder, ["config", key, program]);
  }
  for (const key of ["log.showSignature", "commit.gpgSign", "filter.x.required"])
    git(folder, ["config", key, "true"]);
  writeFiles(folder, { "b.md": "2" });

  const brain = open(folder, { commit: true });
  expect(await header(brain, "a")).toBe("a.md · 2026-01-01 · Ada");
  expect(await brain.text("write_page", { path: "a.md", old: "1", new: "2" })).toContain("Updated `a.md`.");
  expect(await header(brain, "a")).not.toContain("uncommitted");
  expect(await brain.text("write_page", { path: "b.md", old: "2", new: "3" })).toContain(
    "saved but not committed",
  );
  expect(existsSync(marker)).toBe(false);
  git(folder, ["log"]);
  expect(existsSync(marker)).toBe(true);
});

test("a page that a merge itself added has that merge's date and author", async () => {
  const folder = makeFolder();
  commit(folder, "Ada", "2026-01-01", { "docs/a.md": "0" });
  for (const [branch, author, day] of [
    ["one", "Bo", "2026-01-03"],
    ["two", "Cy", "2026-01-05"],
  ]) {
    git(folder, ["checkout", "-qb", branch, branch === "one" ? "main" : "main~1"]);
    commit(folder, "Ada", "2026-01-02", { [`docs/${branch}.md`]: "1" });
    git(folder, ["checkout", "-q", "main"]);
    git(folder, ["merge", "-q", "--no-ff", "--no-commit", branch]);
    commit(folder, author, day, { [`docs/with-${branch}.md`]: "2" });
  }
  const brain = open(join(folder, "docs"));
  expect(await header(brain, "with-one")).toBe("with-one.md · 2026-01-03 · Bo");
  expect(await header(brain, "with-two")).toBe("with-two.md · 2026-01-05 · Cy");
  expect(await header(brain, "one")).toBe("one.md · 2026-01-03 · Ada");
});

test("a change that a merge discards gets no credit, and a conflict's resolution does", async () => {
  const brain = open(
    makeHistory([
      { date: "2026-01-01", files: { "a.md": "0", "b.md": "0" } },
      { author: "Kept", date: "2026-01-02", files: { "a.md": "ours", "b.md": "ours" } },
      { author: "Lost", date: "2026-01-03", files: { "a.md": "theirs", "b.md": "theirs" }, parents: [0] },
      { author: "Merger", date: "2026-01-04", files: { "b.md": "both" }, parents: [1, 2] },
    ]),
  );
  expect(await header(brain, "a")).toBe("a.md · 2026-01-02 · Kept");
  expect(await header(brain, "b")).toBe("b.md · 2026-01-04 · Merger");
  expect(await brain.paths("list_pages", { since: "2026-01-01", author: "Lost" })).toEqual(["b.md"]);
});

test("a page in a submodule has that repository's history, and follows its HEAD", async () => {
  const inner = makeHistory([{ author: "Bo", date: "2026-01-02", files: { "docs/b.md": "1" } }]);
  const folder = makeHistory([{ date: "2026-01-01", files: { "a.md": "1" } }]);
  git(folder, ["-c", "protocol.file.allow=always", "submodule", "--quiet", "add", inner, "team"]);
  commit(folder, "Cy", "2026-01-03");
  const brain = open(folder);
  expect(await header(brain, "b")).toBe("team/docs/b.md · 2026-01-02 · Bo");
  commit(join(folder, "team"), "Di", "2026-01-04", { "docs/b.md": "2" });
  expect(await header(brain, "b")).toBe("team/docs/b.md · 2026-01-04 · Di");
  expect(await header(brain, "a")).toBe("a.md · 2026-01-01 · Ada");
});

test.each([
  ["a linked worktree", (top) => git(top, ["worktree", "add", "-q", "brain"])],
  [
    "a worktree whose .git is a symbolic link",
    (top) => {
      git(top, ["worktree", "add", "-q", "brain"]);
      rmSync(join(top, "brain/.git"));
      symlinkSync("../.git/worktrees/brain", join(top, "brain/.git"));
    },
  ],
  ["a folder whose own .git is empty", (top) => mkdirSync(join(top, "brain/.git"), { recursive: true })],
  ["a folder whose own .git is half made", (top) => writeFiles(top, { "brain/.git/HEAD": "" })],
])("history follows HEAD in %s", async (_, prepare) => {
  const top = makeHistory([{ date: "2026-01-01", files: { "a.md": "0" } }]);
  prepare(top);
  const folder = join(top, "brain");
  commit(folder, "Bo", "2026-01-02", { "a.md": "1" });
  const brain = open(folder);
  expect(await header(brain, "a")).toBe("a.md · 2026-01-02 · Bo");
  commit(folder, "Cy", "2026-01-03", { "a.md": "2" });
  expect(await header(brain, "a")).toBe("a.md · 2026-01-03 · Cy");
});

test("history follows a change to git's configuration", async () => {
  const folder = makeHistory([{ author: "ada", date: "2026-01-01", files: { "a.md": "1" } }]);
  writeFiles(folder, { ".git/names": "Ada Byron <ada@example.com>\n" });
  const brain = open(folder);
  expect(await header(brain, "a")).toBe("a.md · 2026-01-01 · ada");
  git(folder, ["config", "mailmap.file", join(folder, ".git/names")]);
  expect(await header(brain, "a")).toBe("a.md · 2026-01-01 · Ada Byron");
});

test("outside a repository, git is never started", async () => {
  const calls = wrapGit();
  const brain = open({ "a.md": "" });
  await Promise.all([brain.text("validate"), brain.text("list_pages")]);
  expect(calls()).toEqual([]);
});

test("a changed .mailmap reaches history that is held or cached", async () => {
  const folder = makeHistory([{ author: "ada", date: "2026-01-01", files: { "docs/a.md": "1" } }]);
  const brain = open(join(folder, "docs"), { savesCaches: true });
  expect(await header(brain, "a")).toBe("a.md · 2026-01-01 · ada");
  writeFiles(folder, { ".mailmap": "Ada Byron <ada@example.com>\n" });
  expect(await header(brain, "a")).toBe("a.md · 2026-01-01 · Ada Byron");
  await brain.brain.close();
  writeFiles(folder, { ".mailmap": "Ada Lovelace <ada@example.com>\n" });
  expect(await header(open(join(folder, "docs")), "a")).toBe("a.md · 2026-01-01 · Ada Lovelace");
});

test("a merge or an amend reads only the new commits", async () => {
  const folder = makeHistory([
    { date: "2026-01-01", files: { "a.md": "1" } },
    { date: "2026-01-02", files: { "a.md": "2" } },
    { date: "2026-01-03", files: { "b.md": "1" } },
  ]);
  const brain = open(folder);
  await header(brain, "a");
  const firstTree = git(folder, ["rev-parse", "HEAD~2^{tree}"]).trim();
  git(folder, ["checkout", "-qb", "side", "HEAD~1"]);
  commit(folder, "Bo", "2026-01-04", { "a.md": "3" });
  git(folder, ["checkout", "-q", "main"]);
  git(folder, ["merge", "-q", "--no-edit", "side"], { GIT_COMMITTER_DATE: "2026-01-04T12:00Z" });
  // Without this object, git fails if it compares the first commits again.
  rmSync(join(folder, ".git/objects", firstTree.slice(0, 2), firstTree.slice(2)));
  expect(await header(brain, "a")).toBe("a.md · 2026-01-04 · Bo");
  writeFiles(folder, { "a.md": "4" });
  git(folder, ["commit", "-qa", "--amend", "--no-edit", "--author=Cy <c@example.com>"], {
    GIT_COMMITTER_DATE: "2026-01-05T12:00Z",
  });
  expect(await header(brain, "a")).toBe("a.md · 2026-01-05 · Cy");
});

test.each(["rev-parse", "diff-tree", "check-mailmap"])(
  "a passing failure of %s is over at the next call",
  async (command) => {
    const folder = makeHistory([{ date: "2026-01-01", files: { "a.md": "1" } }]);
    touch(folder, "a.md", "2026-02-01T12:00Z");
    const broken = join(makeFolder({ broken: "" }), "broken");
    const calls = wrapGit(`case "$*" in *${command}*) test -e '${broken}' && echo busy >&2 && exit 1;; esac`);
    const brain = open(folder);
    expect(await header(brain, "a")).toMatch(/^a\.md · 2026-02-01 · Git cannot/);
    rmSync(broken);
    expect(await header(brain, "a")).toBe("a.md · 2026-01-01 · Ada");
    expect(brain.warnings).toEqual([expect.stringContaining("busy")]);
    // The listing asks git about ignore rules in its own time.
    const readsOfHistory = () => calls().filter((call) => /rev-list|diff-tree|check-mailmap/.test(call));
    const before = readsOfHistory();
    await header(brain, "a");
    expect(readsOfHistory()).toEqual(before);
  },
);
