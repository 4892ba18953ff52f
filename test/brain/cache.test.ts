import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { serve } from "../support/command.js";
import { commit, makeFolder, writeFiles } from "../support/folders.js";
import { runCommand } from "../support/run-command.js";

async function cachedBrain() {
  // The times of a file count only once they are some seconds old.
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  const [folder, cache] = [makeFolder(), makeFolder()];
  commit(folder, "Ada", "2026-01-01", {
    "a.md": "---\ntitle: Apple\n---\nfruit [[b]]",
    "b.md": "fruit fruit",
  });
  const search = (env = { XDG_CACHE_HOME: cache }) =>
    runCommand(["call", "search_pages", "query=fruit", "--brain", folder], { env });
  const first = await search();
  const files = readdirSync(cache, { recursive: true })
    .map((name) => join(cache, name))
    .filter((file) => statSync(file).isFile());
  const stamps = () => files.map((file) => statSync(file, { bigint: true }).ctimeNs);
  /** The caches that a search wrote anew, as it does with each that it could not use. */
  const rebuiltBySearch = async () => {
    const before = stamps();
    expect(await search()).toEqual(first);
    const after = stamps();
    return files.filter((_, index) => after[index] !== before[index]).map((file) => basename(file));
  };
  return { folder, search, first, files, rebuiltBySearch };
}

test("a warm cache is used, gives the same answer, is for its owner alone, and sees edits made meanwhile", async () => {
  const { folder, search, first, files, rebuiltBySearch } = await cachedBrain();
  expect(first.stdout).toContain("[Apple](a.md) · 2026-01-01 · Ada");
  expect(files.map((file) => statSync(file).mode & 0o777)).toEqual([0o600, 0o600, 0o600]);
  expect(await rebuiltBySearch()).toEqual([]);
  commit(folder, "Bo", "2026-01-02", { "a.md": "stone", "c.md": "fruit" });
  expect(await search()).toEqual(await search({ XDG_CACHE_HOME: makeFolder() }));
});

test("a cache that is damaged gives the right answer, and is rebuilt", async () => {
  const { files, rebuiltBySearch } = await cachedBrain();
  const damages = {
    truncated: (text) => text.slice(0, 20),
    empty: () => "",
    garbage: () => "\0\xff{]".repeat(50),
    "subtly altered": (text) => text.replace(/Apple|Ada|fruit|a\.md/g, (word) => "w".repeat(word.length)),
  };
  for (const [name, damage] of Object.entries(damages)) {
    for (const file of files) writeFileSync(file, damage(readFileSync(file, "latin1")), "latin1");
    expect(await rebuiltBySearch(), name).toEqual(["history", "pages", "search"]);
  }
  expect(await rebuiltBySearch()).toEqual([]);
});

test("a cache folder that cannot be written gives the right answer", async () => {
  const { search, first } = await cachedBrain();
  // Unlike a folder's mode, a file in the way stops root too.
  expect(await search({ XDG_CACHE_HOME: join(makeFolder({ file: "" }), "file") })).toEqual(first);
});

test("two servers on one brain both stay right, and so does the next", async () => {
  const folder = makeFolder({ "a.md": "first" });
  const servers = [await serve(folder), await serve(folder)];
  for (const word of ["second", "third"]) {
    writeFiles(folder, { "a.md": word });
    for (const { call } of servers)
      expect((await call("search_pages", { query: word })).text).toContain(`line 1: ${word}`);
  }
  await Promise.all(servers.map(({ client }) => client.close()));
  const { call } = await serve(folder);
  expect((await call("search_pages", { query: "first second third" })).text).toMatch(
    /Found 1 page.*line 1: third$/s,
  );
});
