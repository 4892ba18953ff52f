import { countBy } from "es-toolkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { tokenize } from "../../src/search/tokenize.js";
import { WordCounter } from "../../src/search/word-counter.js";

function tokenCounts(counter, text) {
  const counts = new Map();
  counter.count(text, (tokens, times) => {
    for (const token of tokens) counts.set(token, (counts.get(token) ?? 0) + times);
  });
  return Object.fromEntries(counts);
}

const expected = (text) => ({ ...countBy(tokenize(text), (token) => token) });

test("word by word, a text has the tokens that it has as a whole", () => {
  const counter = new WordCounter(tokenize);
  const unit = fc.constantFrom(..."aB19-_\\.+# \n/'é—語😀", "C++", "1.2");
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 40, size: "max" }), (text) => {
      expect(tokenCounts(counter, text)).toEqual(expected(text));
    }),
    { seed: 1, numRuns: 1_000 },
  );
});

test.each([
  ["many words", () => Array.from({ length: 270_000 }, (_, number) => `w${number}`).join(" ")],
  ["one long word", () => "x".repeat(5_000_000)],
])("counts stay right past the table's size: %s", (_, filler) => {
  const counter = new WordCounter((word) => (/^(first|last)$/.test(word) ? [word] : []));
  expect(tokenCounts(counter, `first ${filler()} last first last`)).toEqual({ first: 2, last: 2 });
  expect(tokenCounts(counter, "last w1 last")).toEqual({ last: 2 });
});
