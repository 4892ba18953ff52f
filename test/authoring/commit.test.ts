import { chmodSync, existsSync, readFileSync, rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { syncBrain } from "../../src/authoring/git/sync.js";
import { commit, git, makeFolder, PIXEL, writeFiles } from "../support/folders.js";
import { connectHttp } from "../support/http.js";
import { open } from "../support/in-process.js";
import { startHttpHere } from "../support/run-command.js";
import { changeId } from "./files.js";

const onDisk = (folder, path) => readFileSync(join(folder, path), "utf8");
const status = (folder) => git(folder, ["status", "--short"]);
const log = (folder) => git(folder, ["log", "--format=%an: %s"]).trim().split("\n");
const as = (name) => ({
  commit: true,
  caller: { kind: "user", name, groups: [] },
  policy: () => ({ writers: [`user:${name}`] }),
});

function repository(files = { "a.md": "a\n" }) {
  const folder = makeFolder();
  commit(folder, "Bo", "2026-01-01", files);
  return folder;
}

/** Each look at the clock finds it a second later, so that a wait for git soon ends. */
function hurry() {
  let now = Date.now();
  const clock = vi.spyOn(Date, "now").mockImplementation(() => {
    now += 1_000;
    return now;
  });
  onTestFinished(() => clock.mockRestore());
  return () => clock.mockRestore();
}

test("a write is a commit of that file alone, in the caller's name", async () => {
  const folder = repository({ "a.md": "a", "b.md": "b" });
  writeFiles(folder, { "a.md": "staged", "b.md": "dirty" });
  git(folder, ["add", "a.md"]);
  const brain = open(folder, as("ada"));
  expect(await brain.text("write_page", { path: '-*"é.md', content: "new" })).not.toContain("not committed");
  expect(git(folder, ["show", "--name-only", "-z", "--format=%an: %s"])).toBe(
    'ada: Add -*"é.md\0\n-*"é.md\0',
  );
  expect(status(folder)).toBe("M  a.md\n M b.md\n");
});

test("a brain below the top of a checkout with no commit yet, and with converted line ends", async () => {
  const folder = makeFolder({
    "docs/a.md": "a",
    ".gitattributes": "* text=auto\n",
    ".gitignore": "docs/out.md\n",
  });
  git(folder, ["init", "--quiet"]);
  const brain = open(join(folder, "docs"), as("ada"));
  await brain.text("write_page", { path: "b.md", content: "one\r\ntwo\r\n" });
  await brain.text("write_page", { path: "b.md", old: "two", new: "2" });
  expect(git(folder, ["show", "HEAD:docs/b.md"])).toBe("one\n2\n");
  expect(log(folder)).toEqual(["ada: Update b.md", "ada: Add b.md"]);
});

describe("while git could drop it, a write is refused", () => {
  test.each([
    [["rebase", "other"], "rebase"],
    [["merge", "other"], "merge"],
    [["cherry-pick", "other"], "cherry-pick"],
    [["revert", "--no-edit", "other"], "revert"],
    [["checkout", "--detach"], "detached"],
  ])("git %j", async (command, reason) => {
    const folder = repository();
    git(folder, ["checkout", "-qb", "other"]);
    commit(folder, "Bo", "2026-01-02", { "a.md": "theirs\n" });
    git(folder, ["checkout", "-q", "main"]);
    commit(folder, "Bo", "2026-01-03", { "a.md": "ours\n" });
    if (reason === "detached") git(folder, command);
    else expect(() => git(folder, command)).toThrow();
    const before = status(folder);
    hurry();
    expect(await open(folder, as("ada")).refusal("write_page", { path: "b.md", content: "b" })).toContain(
      reason,
    );
    expect(status(folder)).toBe(before);
  });
});

test("a write waits for an operation that soon ends", async () => {
  const folder = repository();
  git(folder, ["checkout", "-q", "--detach"]);
  const written = open(folder, as("ada")).text("write_page", { path: "b.md", content: "b" });
  setTimeout(() => git(folder, ["checkout", "-q", "main"]), 100);
  await written;
  expect(git(folder, ["show", "main:b.md"])).toBe("b");
});

test("commits that a locked index held up are made later, by any server, as their authors wrote them", async () => {
  const folder = repository({ "a.md": "a\n", "own.md": "own\n" });
  writeFiles(folder, { ".git/index.lock": "" });
  const slowDown = hurry();
  const [ada, cy] = [open(folder, as("ada")), open(folder, as("cy"))];
  expect(await ada.text("write_page", { path: "a.md", old: "a", new: "ada" })).toMatch(
    /index\.lock.*next chance/,
  );
  await cy.text("write_page", { path: "a.md", old: "ada", new: "ada, cy" });
  slowDown();
  writeFiles(folder, { "a.md": "ada, cy\nby hand\n", "own.md": "by hand\n" });
  rmSync(join(folder, ".git/index.lock"));
  await open(folder, as("di")).text("write_page", { path: "b.md", content: "b" });
  expect(log(folder)).toEqual(["di: Add b.md", "cy: Update a.md", "ada: Update a.md", "Bo: Edit"]);
  expect(git(folder, ["show", "HEAD:a.md"])).toBe("ada, cy\n");
  expect(status(folder)).toBe(" M a.md\n M own.md\n");
});

test("a person's uncommitted edit to the same page stays theirs", async () => {
  const folder = repository({ "a.md": "one\n\ntwo\n\nthree\n" });
  writeFiles(folder, { "a.md": "mine\n\ntwo\n\nthree\n", "draft.md": "draft\n" });
  const brain = open(folder, as("ada"));
  await brain.text("write_page", { path: "a.md", old: "three", new: "3" });
  expect(git(folder, ["show", "HEAD:a.md"])).toBe("one\n\ntwo\n\n3\n");
  for (const [path, old] of Object.entries({ "a.md": "mine", "draft.md": "draft" }))
    expect(await brain.text("write_page", { path, old, new: "ours" })).toContain("saved but not committed");
  expect(onDisk(folder, "a.md")).toBe("ours\n\ntwo\n\n3\n");
  expect([log(folder).length, status(folder)]).toEqual([2, " M a.md\n?? draft.md\n"]);
});

test("a person's staged edit stays staged, on top of the commit", async () => {
  const text = (first, last) => `${first}\n\ntwo\n\n${last}\n`;
  const folder = repository({ "a.md": text("one", "three") });
  writeFiles(folder, { "a.md": text("staged", "three") });
  git(folder, ["add", "a.md"]);
  writeFiles(folder, { "a.md": text("unstaged", "three") });
  const brain = open(folder, as("ada"));
  const versions = (path) => [
    git(folder, ["show", `HEAD:${path}`]),
    git(folder, ["show", `:${path}`]),
    onDisk(folder, path),
  ];
  const expected = ["one", "staged", "unstaged"].map((first) => text(first, "3"));
  await brain.text("write_page", { path: "a.md", old: "three", new: "3" });
  expect(versions("a.md")).toEqual(expected);
  await brain.text("move_page", { path: "a.md", to: "b.md" });
  expect([versions("b.md"), status(folder)]).toEqual([expected, "MM b.md\n"]);
});

test("a folder's attachments are committed and undone as git had them, whatever their size or filter", async () => {
  const folder = repository({ "n/a.md": "a", "n/p.png": PIXEL, ".gitattributes": "*.png filter=lfs\n" });
  writeFiles(folder, { "n/film.mov": "" });
  truncateSync(join(folder, "n/film.mov"), 2 ** 32);
  const brain = open(folder, as("ada"));
  const id = changeId(await brain.text("move_page", { path: "n/", to: "m/" }));
  expect([git(folder, ["ls-files", "m"]), status(folder)]).toEqual(["m/a.md\nm/p.png\n", "?? m/film.mov\n"]);
  await brain.text("undo_change", { id });
  expect([readFileSync(join(folder, "n/p.png")), status(folder)]).toEqual([PIXEL, "?? n/film.mov\n"]);
});

test("undoing a deletion commits only what git had before", async () => {
  const folder = repository({ "a.md": "a\n", "b.md": "b\n" });
  writeFiles(folder, { "b.md": "mine\n", "draft.md": "draft\n" });
  const brain = open(folder, as("ada"));
  for (const path of ["a.md", "b.md", "draft.md"]) {
    const id = changeId(await brain.text("delete_page", { path }));
    expect((await brain.text("undo_change", { id })).includes("not committed")).toBe(path !== "a.md");
  }
  expect([onDisk(folder, "b.md"), status(folder)]).toEqual(["mine\n", "?? b.md\n?? draft.md\n"]);
});

test("two servers commit all of their writes", async () => {
  const folder = repository();
  const servers = [open(folder, as("ada")), open(folder, as("cy"))];
  await Promise.all(
    [0, 1, 2, 3, 4, 5].map((n) => servers[n % 2].text("write_page", { path: `${n}.md`, content: "x" })),
  );
  expect([log(folder).length, status(folder)]).toEqual([7, ""]);
});

function clones() {
  const [theirs, remote, folder] = [repository(), makeFolder(), makeFolder()];
  git(theirs, ["clone", "-q", "--bare", ".", remote]);
  git(theirs, ["clone", "-q", remote, folder]);
  const push = (files) => {
    commit(theirs, "Bo", "2026-01-02", files);
    git(theirs, ["push", "-q", "--force", remote, "main"]);
  };
  return { theirs, remote, folder, push, sync: () => syncBrain(open(folder).brain, { warn: console.warn }) };
}

test("a sync goes on beside a person's uncommitted edit, and leaves it uncommitted", async () => {
  const { folder, push, sync } = clones();
  commit(folder, "Ada", "2026-01-02", { "ours.md": "ours\n" });
  writeFiles(folder, { "a.md": "mine\n" });
  push({ "theirs.md": "theirs\n" });
  expect(await sync()).toBe("Pulled 1 commit and pushed 2.");
  expect([onDisk(folder, "a.md"), status(folder)]).toEqual(["mine\n", " M a.md\n"]);
});

test("a sync does not bring back what a forced push removed", async () => {
  const { theirs, remote, folder, push, sync } = clones();
  push({ "secret.md": "secret\n" });
  await sync();
  git(theirs, ["reset", "--hard", "HEAD~"]);
  push({ "clean.md": "clean\n" });
  await expect(sync()).rejects.toThrow("a forced push has removed 1 commit");
  git(folder, ["pull", "--rebase"]);
  expect(await sync()).toBeUndefined();
  expect(git(remote, ["ls-tree", "--name-only", "main"])).toBe("a.md\nclean.md\n");
  git(folder, ["config", "branch.main.merge", "refs/heads/absent"]);
  await expect(sync()).rejects.toThrow("has no upstream");
});

test("after a conflict, results, /readyz and the log say since when the brain is behind, until it is settled", async () => {
  const { folder, push, sync } = clones();
  push({ "a.md": "theirs\n" });
  commit(folder, "Ada", "2026-01-02", { "a.md": "ours\n" });
  const { url, stderr } = await startHttpHere(folder);
  const { call } = await connectHttp(url);
  const readiness = async () => (await fetch(new URL("/readyz", url))).json();
  await expect.poll(readiness).toEqual({ status: "ready" });

  await expect(sync()).rejects.toThrow("both sides");
  const behind = await readiness();
  expect(behind).toEqual({ status: "ready", behindSince: expect.stringMatching(/^\d{4}-/) });
  await expect(sync()).rejects.toThrow("both sides");
  expect(await readiness()).toEqual(behind);
  const { text } = await call("search_pages", { query: "absent" });
  expect([text.includes(`behind since ${behind.behindSince.slice(0, 10)}`), text.includes("a.md")]).toEqual([
    true,
    false,
  ]);
  expect(stderr()).toMatch(/behind its remote since.*a\.md/);

  git(folder, ["merge", "--quiet", "--strategy-option=ours", "--no-edit", "origin/main"]);
  expect([await readiness(), (await call("list_pages")).text]).toEqual([
    { status: "ready" },
    expect.not.stringContaining("behind"),
  ]);
});

test("writes that race a sync with a conflict pending are all kept, and go out once it is settled", async () => {
  const { remote, folder, push, sync } = clones();
  push({ "a.md": "theirs\n" });
  const server = open(folder, as("ada"));
  await server.text("write_page", { path: "a.md", old: "a", new: "ours" });

  // The hook holds the rebase until the writes have been sent, so that they surely meet it.
  const hook = join(folder, ".git/hooks/post-checkout");
  writeFiles(folder, {
    ".git/hooks/post-checkout": "#!/bin/sh\nuntil [ -e .git/sent ]; do sleep 0.02; done\n",
  });
  chmodSync(hook, 0o755);
  const paths = ["0.md", "1.md", "2.md"];
  const syncing = expect(sync()).rejects.toThrow("both sides have changed `a.md`");
  await expect.poll(() => existsSync(join(folder, ".git/rebase-merge"))).toBe(true);
  const writing = paths.map((path) => server.text("write_page", { path, content: path }));
  setTimeout(() => writeFiles(folder, { ".git/sent": "" }), 100);
  await Promise.all([syncing, ...writing]);
  expect([paths.filter((path) => !existsSync(join(folder, path))), status(folder)]).toEqual([[], ""]);

  expect(() => git(folder, ["pull", "--no-rebase"])).toThrow();
  await expect(sync()).rejects.toThrow("a git merge is in progress");
  commit(folder, "Bo", "2026-01-03", { "a.md": "settled\n" });
  push({ "later.md": "later\n" });
  expect(await sync()).toMatch(/^Pulled 1 commit and pushed \d+\.$/);
  expect(git(remote, ["ls-tree", "--name-only", "main"]).trim().split("\n")).toEqual(
    [...paths, "a.md", "later.md"].sort(),
  );
  expect(await sync()).toBeUndefined();
});
