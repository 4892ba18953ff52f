import fc from "fast-check";
import { expect, test } from "vitest";
import { git } from "../support/folders.js";
import { makeHistory } from "../support/git-history.js";
import { open } from "../support/in-process.js";

const PATHS = ["a.md", "b.md", "x/a.md", "x/c.md", "y/d.md"];
const TEXTS = ["one", "two", "three"].map((word) => `${word}\n`.repeat(9));

const steps = fc.array(
  fc.record({
    /** How far back each parent is. */
    back: fc.uniqueArray(fc.nat(4), { minLength: 1, maxLength: 3 }),
    /** For each path, which parent a merge takes it from. */
    sides: fc.array(fc.nat(2), { minLength: PATHS.length, maxLength: PATHS.length }),
    writes: fc.dictionary(fc.constantFrom(...PATHS), fc.constantFrom(...TEXTS, null), { maxKeys: 2 }),
    rename: fc.option(fc.shuffledSubarray(PATHS, { minLength: 2, maxLength: 2 }), { freq: 2 }),
    /** Clocks disagree, so a commit may be dated before its parents. */
    skew: fc.nat(6),
  }),
  { minLength: 12, maxLength: 24 },
);

/** Branches and merges that keep either side or neither, with renames, deletions and reverts. */
function historyOf(generated) {
  const trees = [Object.fromEntries(PATHS.slice(1).map((path) => [path, `${path}\n`]))];
  const history = [{ author: "A0", date: "2026-01-01", files: { ...trees[0], "kept.md": "kept" } }];
  for (const { back, sides, writes, rename, skew } of generated) {
    const index = trees.length;
    const parents = [...new Set(back.map((distance) => Math.max(index - 1 - distance, 0)))];
    const merged = PATHS.map((path, at) => [path, trees[parents[sides[at] % parents.length]][path] ?? null]);
    const tree = { ...Object.fromEntries(merged), ...writes };
    if (rename) [tree[rename[0]], tree[rename[1]]] = [null, tree[rename[0]]];
    trees.push(tree);
    const date = new Date(Date.UTC(2026, 0, 10 + index - skew)).toISOString().slice(0, 10);
    history.push({ author: `A${index}`, date, files: tree, parents });
  }
  return history;
}

test("each page's date and author are those of git log, wherever HEAD moves", {
  timeout: 120_000,
}, async () => {
  const property = fc.asyncProperty(steps, async (generated) => {
    const folder = makeHistory(historyOf(generated));
    const { brain } = open(folder);
    const commits = git(folder, ["rev-list", "HEAD"]).trim().split("\n");
    for (const head of [commits[Math.floor(commits.length / 2)], commits[0], commits[1]]) {
      git(folder, ["reset", "--quiet", "--hard", head]);
      const { reader } = await brain.snapshot();
      const history = await reader.history();
      for (const page of await reader.pages()) {
        const { day, authors } = history.lastChange(page);
        const expected = git(folder, ["log", "-1", "--format=%as %aN", "--", page.path]).trim();
        expect(`${page.path} ${day} ${authors}`).toBe(`${page.path} ${expected}`);
      }
    }
  });
  await fc.assert(property, {
    seed: 15,
    numRuns: Number(process.env.PROPERTY_RUNS ?? 8),
    endOnFailure: true,
  });
});
