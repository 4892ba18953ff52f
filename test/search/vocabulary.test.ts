import fc from "fast-check";
import SearchableMap from "minisearch/SearchableMap";
import { expect, test } from "vitest";
import { Vocabulary } from "../../src/search/vocabulary.js";

test("a vocabulary finds what a tree of whole terms finds", () => {
  const term = fc.string({ unit: fc.constantFrom("a", "b", "c"), minLength: 1, maxLength: 7 });
  const terms = fc.uniqueArray(term, { minLength: 150, maxLength: 150 });
  for (const [added, typed] of fc.sample(fc.tuple(terms, terms), { seed: 1, numRuns: 5 })) {
    const [vocabulary, tree] = [new Vocabulary(), new SearchableMap()];
    for (const each of added) for (const store of [vocabulary, tree]) store.set(each, each.length);
    vocabulary.startingWith("a");
    for (const each of added.slice(0, 30)) for (const store of [vocabulary, tree]) store.delete(each);
    vocabulary.startingWith("a");
    for (const each of added.slice(20, 40))
      for (const store of [vocabulary, tree]) store.set(each, each.length);
    expect([...vocabulary.entries()].sort()).toEqual([...tree].sort());
    for (const each of typed) {
      expect(vocabulary.get(each)).toBe(tree.get(each));
      expect(vocabulary.startingWith(each).sort()).toEqual([...tree.atPrefix(each).keys()].sort());
      expect(vocabulary.oneEditFrom(each).sort()).toEqual([...tree.fuzzyGet(each, 1).keys()].sort());
    }
  }
});
