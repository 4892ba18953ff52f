import fc from "fast-check";
import { expect, test } from "vitest";
import { blobId } from "../../src/history/blob-id.js";
import { git } from "../support/folders.js";
import { makeHistory } from "../support/git-history.js";
import { open } from "../support/in-process.js";

const PATHS = ["a.md", "b.md", "x/a.md", "x/c.md", "y/d.md"];
const dayAt = (index: number) => new Date(Date.UTC(2026, 0, 10 + index)).toISOString().slice(0, 10);

const steps = fc.array(
  fc.record({
    /** How far back each parent is. */
    back: fc.uniqueArray(fc.nat(4), { minLength: 1, maxLength: 3 }),
    /** For each path, which parent a merge takes it from. */
    sides: fc.array(fc.nat(2), { minLength: PATHS.length, maxLength: PATHS.length }),
    /** A squash takes from several parents and names only the first. */
    isSquash: fc.boolean(),
    /** Each path is written, or else deleted. */
    writes: fc.dictionary(fc.constantFrom(...PATHS), fc.boolean(), { maxKeys: 2 }),
    rename: fc.option(fc.shuffledSubarray(PATHS, { minLength: 2, maxLength: 2 }), { freq: 2 }),
    /** A rebased commit was written this many days before it was committed. */
    waited: fc.nat(9),
  }),
  { minLength: 12, maxLength: 24 },
);

/** Branches, squashes and merges that keep either side or neither, with renames and deletions. A commit a day. */
function historyOf(generated) {
  const textOf = (path, index) => `${path} of day ${index}\n`.repeat(9);
  const trees = [Object.fromEntries(PATHS.slice(1).map((path) => [path, textOf(path, 0)]))];
  const history = [{ author: "A0", date: dayAt(0), files: { ...trees[0], "kept.md": "kept" } }];
  for (const { back, sides, isSquash, writes, rename, waited } of generated) {
    const index = trees.length;
    const parents = [...new Set(back.map((distance) => Math.max(index - 1 - distance, 0)))];
    const tree = Object.fromEntries(
      PATHS.map((path, at) => [path, trees[parents[sides[at] % parents.length]][path] ?? null]),
    );
    for (const [path, isWritten] of Object.entries(writes))
      tree[path] = isWritten ? textOf(path, index) : null;
    if (rename) [tree[rename[0]], tree[rename[1]]] = [null, tree[rename[0]]];
    trees.push(tree);
    const dates = { date: dayAt(index), written: dayAt(index - waited) };
    history.push({
      author: `A${index}`,
      ...dates,
      files: tree,
      parents: isSquash ? parents.slice(0, 1) : parents,
    });
  }
  return history;
}

/** The branch's states by git's own account, the newest first: each commit's day, and its blobs by path. */
function statesIn(folder: string) {
  const lines = (...args) => git(folder, args).trim().split("\n");
  return lines("log", "--first-parent", "--format=%cs %H").map((line) => {
    const [day, id] = line.split(" ");
    const entries = lines("ls-tree", "-r", id).map((entry) => entry.split(/\s/));
    return { day, blobs: Object.fromEntries(entries.map(([, , blob, path]) => [path, blob])) };
  });
}

test("a digest has the pages that differ between the branch's states, and `at` gives those states", {
  timeout: 120_000,
}, async () => {
  const windows = fc.array(fc.tuple(fc.nat(24), fc.nat(12)), { minLength: 8, maxLength: 8 });
  const property = fc.asyncProperty(steps, windows, async (generated, spans) => {
    const history = historyOf(generated);
    const folder = makeHistory(history);
    const brain = open(folder);
    const commits = git(folder, ["rev-list", "HEAD"]).trim().split("\n");
    for (const head of [commits[Math.floor(commits.length / 2)], commits[0]]) {
      git(folder, ["reset", "--quiet", "--hard", head]);
      const states = statesIn(folder);
      const stateOn = (last) => states.find(({ day }) => day <= last) ?? { blobs: {} };
      for (const [start, length] of spans) {
        const [since, until] = [dayAt(start), dayAt(start + length)];
        const [before, after] = [stateOn(dayAt(start - 1)).blobs, stateOn(until).blobs];
        const differing = [...PATHS, "kept.md"].filter((path) => before[path] !== after[path]);
        const digest = await brain.text("list_changes", { since, until, diff: false });
        const named = [
          ...digest.matchAll(/^- .*?([\w/]+\.md)\)? · \w+(?: from (\S+))?(?: (?:to|as) (\S+))?/gm),
        ];
        const ends = new Set(named.flatMap(([, now, from, then]) => [then ?? now, from ?? []].flat()));
        // A page can leave a path that another with the same bytes then takes, which only a rename tells.
        const isRenamed = (path) =>
          named.some(([, now, from, then]) => from && [from, then ?? now].includes(path));
        expect([...ends].filter((path) => differing.includes(path) || !isRenamed(path)).sort()).toEqual(
          differing.sort(),
        );

        for (const path of PATHS) {
          const { text, isError } = await brain.call("read_page", { path, at: until });
          if (isError) continue;
          const [, then, day, body] = /^(\S+) · (\S+).*?\n(.*)$/s.exec(text);
          expect(day <= until).toBe(true);
          expect(blobId(Buffer.from(body))).toBe(after[then]);
        }
      }
      const { reader } = await brain.brain.snapshot();
      for (const page of await reader.pages()) {
        const { day } = (await reader.history()).lastChange(page);
        const [, written] = /day (\d+)/.exec(page.text) ?? [0, 0];
        expect(day >= dayAt(Number(written))).toBe(true);
        expect(Object.values(stateOn(day).blobs)).toContain(page.hash);
      }
    }
  });
  await fc.assert(property, {
    seed: 15,
    numRuns: Number(process.env.PROPERTY_RUNS ?? 8),
    endOnFailure: true,
  });
});
