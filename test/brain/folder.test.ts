import { mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { commit, git, makeFolder, writeFiles } from "../support/folders.js";
import { open } from "../support/in-process.js";

const OUTSIDER = { kind: "user", name: "bo", groups: [] };

describe.each([false, true])("poll: %s", (poll) => {
  test("a symbolic link that is repointed is followed, with its settings and history", async () => {
    const folder = makeFolder();
    commit(join(folder, "one"), "Ada", "2026-01-01", { "a.md": "old", "gone.md": "old" });
    commit(join(folder, "two"), "Bo", "2026-01-02", {
      "a.md": "new",
      "draft.md": "new",
      "pagetools.json": '{"ignore":["draft.md"]}',
    });
    symlinkSync("one", join(folder, "current"));
    const { brain, text, paths } = open(join(folder, "current"), { poll });
    const { reader } = await brain.snapshot();
    symlinkSync("two", join(folder, "next"));
    renameSync(join(folder, "next"), join(folder, "current"));
    await brain.snapshot();

    expect(reader.page("a.md").text).toBe("old");
    expect(await paths("search_pages", { query: "old new" })).toEqual(["a.md"]);
    expect(await text("read_page", { path: "a" })).toMatch(/2026-01-02 · Bo\n.*new$/s);
    writeFiles(folder, { "two/b.md": "" });
    expect((await paths("list_pages")).sort()).toEqual(["a.md", "b.md"]);
  });

  test.each([
    ["folder", "brain"],
    ["content root", "brain/docs"],
  ])("a %s that is gone is an error until it is back", async (what, path) => {
    const folder = makeFolder({ "brain/docs/a.md": "fruit", "brain/pagetools.json": '{"content":["docs"]}' });
    const { refusal, paths, warnings } = open(join(folder, "brain"), { poll });
    renameSync(join(folder, path), join(folder, "away"));
    for (const tool of ["search_pages", "list_pages"]) {
      const message = await refusal(tool, { query: "fruit" });
      expect(message).toContain(`The brain's ${what} is gone`);
      expect(message).not.toContain(folder);
    }
    expect(warnings.filter((warning) => warning.includes("is gone"))).toHaveLength(1);
    renameSync(join(folder, "away"), join(folder, path));
    expect(await paths("search_pages", { query: "fruit" })).toEqual(["docs/a.md"]);
  });

  test("a user's own git ignores hide untracked pages, as they change", async () => {
    const [top, home] = [makeFolder(), makeFolder({ "git/ignore": "*.local.md\r\n", other: "kept.md" })];
    vi.stubEnv("XDG_CONFIG_HOME", home);
    onTestFinished(() => void vi.unstubAllEnvs());
    commit(top, "Ada", "2026-01-01", { "docs/mine/tracked.md": "", "docs/.gitignore": "!shared.local.md" });
    const names = ["kept", "mine/new", "a.local", "shared.local"];
    writeFiles(top, Object.fromEntries(names.map((name) => [`docs/${name}.md`, ""])));
    writeFiles(top, { ".git/info/exclude": "/docs/mine/" });
    const { brain } = open(join(top, "docs"), { poll });
    const paths = async () => (await brain.snapshot()).reader.paths();
    expect(await paths()).toEqual(["kept.md", "mine/tracked.md", "shared.local.md"]);

    git(top, ["add", "--force", "docs/a.local.md"]);
    expect(await paths()).toContain("a.local.md");
    git(top, ["config", "core.excludesFile", join(home, "other")]);
    expect(await paths()).not.toContain("kept.md");
    writeFiles(top, { ".git/info/exclude": "" });
    expect(await paths()).toContain("mine/new.md");
    // Left out whole, the brain is no part of the repository around it.
    writeFiles(top, { ".git/info/exclude": "docs/" });
    expect(await paths()).toHaveLength(5);
  });

  test("search counts the documents that it does not read, if there are many", async () => {
    const many = (name) => [1, 2, 3, 4, 5].map((number) => [name.replace("N", number), ""]);
    const files = ["N.PDF", "N.png", "hr/N.docx", "old/N.pdf", ".N.pdf"].flatMap(many);
    const { folder, text } = open(
      { ...Object.fromEntries(files), "a.md": "fruit", ".gitignore": "old/" },
      { poll, caller: OUTSIDER, policy: () => ({ access: [{ path: "hr/" }] }) },
    );
    expect(await text("search_pages", { query: "fruit" })).toContain("Not read: 5 PDF files.");
    rmSync(join(folder, "1.PDF"));
    expect(await text("search_pages", { query: "fruit" })).not.toContain("Not read");
  });
});

test("listeners hear of a repointed link, though no event tells of it", async () => {
  const folder = makeFolder({ "one/a.md": "", "two/b.md": "" });
  symlinkSync("one", join(folder, "current"));
  const { brain } = open(join(folder, "current"));
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const heard = new Promise((resolve) => brain.onChange(resolve));
  rmSync(join(folder, "current"));
  symlinkSync("two", join(folder, "current"));
  vi.runOnlyPendingTimers();
  await heard;
  expect(brain.root).toBe(join(folder, "two"));
});

test("polling sees a change to files and folders whose times had settled", async () => {
  const { brain, folder } = open({ "a/a.md": "one", "a/b.md": "", "a/.gitignore": "c.md" }, { poll: true });
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  const texts = async () => (await (await brain.snapshot()).reader.pages()).map(({ text }) => text);
  expect(await texts()).toEqual(["one", ""]);
  writeFiles(folder, { "a/a.md": "other", "a/.gitignore": "b.md\n" });
  expect(await texts()).toEqual(["other"]);
  mkdirSync(join(folder, "a/new"));
  writeFiles(folder, { "a/new/d.md": "new" });
  expect(await texts()).toEqual(["other", "new"]);
});

test("Logseq's copies of pages are left out, and only Logseq's", async () => {
  const copies = ["logseq/bak/pages/a/1.md", "logseq/version-files/a/1.md", "about/logseq/bak/a.md"];
  const { brain } = open({
    ...Object.fromEntries(copies.map((path) => [path, ""])),
    "logseq/config.edn": "",
  });
  expect((await brain.snapshot()).reader.paths()).toEqual(["about/logseq/bak/a.md"]);
});

test("reading an attachment says what it is, unless it is hidden", async () => {
  const hidden = [".env", ".trash/a.pdf", "hr/pay.pdf", "old.pdf", "drafts/b.pdf"];
  const { refusal } = open(
    {
      ...Object.fromEntries(
        [...hidden, "files/My scan.doc", "logo.bmp", "a.zip", "a.md"].map((path) => [path, ""]),
      ),
      ".gitignore": "old.pdf",
      "pagetools.json": '{"ignore":["drafts"]}',
    },
    { caller: OUTSIDER, policy: () => ({ access: [{ path: "hr/" }], fileReaders: ["user:bo"] }) },
  );
  const read = (path) => refusal("read_page", { path });
  for (const path of ["files/My scan.doc", "![[my scan.doc]]", "./files/My%20scan.doc"])
    expect(await read(path)).toContain("`files/My scan.doc` is not a page. It is a Word file");
  expect(await read("logo.bmp")).toContain("It is an image file");
  expect(await read("a.zip")).toContain("It is a file of type `zip`");
  for (const path of hidden) expect(await read(path)).toContain("There is no page");
});
