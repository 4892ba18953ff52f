import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { hiddenByLogseq } from "../../src/brain/folder/logseq-config.js";
import { commit, git, makeFolder, PIXEL, writeFiles } from "../support/folders.js";
import { open } from "../support/in-process.js";

const OUTSIDER = { kind: "user", name: "bo", groups: [] };

const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, ""]));

function served(folder, options = {}) {
  const { brain, warnings } = open(folder, options);
  return { warnings, paths: async () => (await brain.snapshot()).reader.paths() };
}

describe.each([false, true])("poll: %s", (poll) => {
  test("each .gitignore above the brain hides what git ignores, as it changes", async () => {
    const top = makeFolder();
    commit(top, "Ada", "2026-01-01", empty("site/docs/a.md", "site/docs/build/tracked.md"));
    writeFiles(top, {
      ...empty(
        ...["private/s", "build/new", "a.tmp", "b.tmp", "c.tmp"].map((name) => `site/docs/${name}.md`),
      ),
      ".gitignore": "\uFEFF/site/docs/private/\r\nbuild/\r\n*.tmp.md\r\n",
      "site/.gitignore": "!/docs/b.tmp.md",
      "site/docs/.gitignore": "!c.tmp.md",
    });
    const { paths } = served(join(top, "site/docs"), { poll });
    const byGit = () =>
      git(join(top, "site/docs"), ["ls-files", "--cached", "--others", "--exclude-standard", "*.md"])
        .trim()
        .split("\n")
        .sort();
    expect(await paths()).toEqual(["a.md", "b.tmp.md", "build/tracked.md", "c.tmp.md"]);
    for (const change of [{ "site/.gitignore": "" }, { ".gitignore": "" }]) {
      writeFiles(top, change);
      expect(await paths()).toEqual(byGit());
    }
    // Whoever serves a folder that is ignored whole means to serve it.
    writeFiles(top, { ".gitignore": "site/" });
    expect(await paths()).toHaveLength(7);
  });

  test("Logseq's :hidden holds for a graph that is the brain, lies in it or lies around it", async () => {
    const folder = makeFolder({
      ...empty("graph/pages/a.md", "graph/pages/secret.md", "graph/private/b.md"),
      "graph/pages/.gitignore": "!*.md",
      "graph/logseq/config.edn": '{:hidden ["/private" "pages/secret.md"]}',
    });
    const brains = ["", "graph", "graph/pages"].map((path) => served(join(folder, path), { poll }));
    const all = () => Promise.all(brains.map(({ paths }) => paths()));
    expect(await all()).toEqual([["graph/pages/a.md"], ["pages/a.md"], ["a.md"]]);
    writeFiles(folder, { "graph/logseq/config.edn": '{:hidden ["/private" "/pages/a"]}' });
    expect(await all()).toEqual([["graph/pages/secret.md"], ["pages/secret.md"], ["secret.md"]]);
  });
});

test("only what :hidden really lists is hidden", () => {
  const config = `{;; :hidden ["/comment"]
    :title ":hidden [\\"/text\\"]" :favorites ["other"] #_:hidden #_["/discarded"]
    :hidden ; [
    ["/a;b", #_"/dropped" "" ; "/comment"
     "../assets/old"] :more ["x"]}`;
  expect(hiddenByLogseq(config)).toEqual(["logseq/bak/", "logseq/version-files/", "a;b", "assets/old"]);
});

test.each([
  ["is missing", { PATH: "" }],
  ["refuses the checkout", { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" }],
])("where git %s, its rules still hold, also in a linked worktree", async (_, environment) => {
  const folder = makeFolder({ patterns: "configured.md" });
  const [main, linked] = [join(folder, "main"), join(folder, "linked")];
  commit(main, "Ada", "2026-01-01", { "docs/a.md": "", ".gitignore": "above.md" });
  git(main, ["worktree", "add", linked]);
  git(main, ["config", "core.excludesFile", join(folder, "patterns")]);
  writeFiles(main, { ".git/info/exclude": "/docs/mine/" });
  for (const [name, value] of Object.entries(environment)) vi.stubEnv(name, value);
  for (const top of [main, linked]) {
    writeFiles(top, empty("docs/mine/b.md", "docs/above.md", "docs/configured.md"));
    const { paths, warnings } = served(join(top, "docs"));
    expect(await paths()).toEqual(["a.md"]);
    expect(warnings).toEqual([expect.stringContaining("git cannot say which files it tracks")]);
  }
});

test.each([
  ["is empty", (top) => mkdirSync(join(top, "brain/.git"), { recursive: true })],
  ["is half made", (top) => writeFiles(top, { "brain/.git/HEAD": "" })],
  [
    "is a symbolic link to a worktree's",
    (top) => {
      git(top, ["worktree", "add", "brain"]);
      rmSync(join(top, "brain/.git"));
      symlinkSync("../.git/worktrees/brain", join(top, "brain/.git"));
    },
  ],
  [
    "names a repository that is gone",
    (top) => {
      writeFiles(top, { "config/git/ignore": "brain/\nown.md", "brain/.git": "gitdir: gone" });
      vi.stubEnv("XDG_CONFIG_HOME", join(top, "config"));
    },
  ],
])("git's rules hold inside a repository, where the brain's own .git %s", async (_, prepare) => {
  const top = makeFolder();
  commit(top, "Ada", "2026-01-01", { "a.md": "" });
  prepare(top);
  writeFiles(top, { ...empty("brain/a.md", "brain/own.md"), ".git/info/exclude": "own.md" });
  expect(await served(join(top, "brain")).paths()).toEqual(["a.md"]);
});

test("an empty .git that becomes a repository brings its own rules", async () => {
  const top = makeFolder();
  commit(top, "Ada", "2026-01-01", empty("brain/a.md", "brain/own.md"));
  const folder = join(top, "brain");
  mkdirSync(join(folder, ".git"));
  const { paths } = served(folder);
  expect(await paths()).toEqual(["a.md", "own.md"]);
  git(folder, ["init"]);
  writeFiles(folder, { ".git/info/exclude": "own.md" });
  expect(await paths()).toEqual(["a.md"]);
});

test("an ignored picture is read for nobody, and only the owner learns that it is there", async () => {
  const shown = ["wiki/a.png", "assets/b.png"];
  const ignored = ["wiki/c.tmp.png", "wiki/old/d.png", "assets/own.png", "assets/mine/e.png", "drafts/f.png"];
  const folder = makeFolder();
  commit(folder, "Ada", "2026-01-01", {
    "wiki/a.md": "",
    ".gitignore": "*.tmp.png\nold/",
    "assets/.gitignore": "own.png",
    "pagetools.json": '{"ignore":["drafts"]}',
  });
  writeFiles(folder, {
    ...Object.fromEntries([...shown, ...ignored].map((path) => [path, PIXEL])),
    ".git/info/exclude": "mine/",
  });
  const { brain } = open(folder);
  for (const caller of [{ kind: "owner" }, OUTSIDER]) {
    const files = (await brain.snapshot(caller)).reader.otherFiles();
    const all = [...shown, ...ignored];
    expect(all.filter((path) => files.read(path, 1_000))).toEqual(shown);
    expect(all.filter((path) => files.targetOf({ kind: "path", target: `../${path}` }, "wiki/a.md"))).toEqual(
      caller === OUTSIDER ? shown : all,
    );
  }
});
