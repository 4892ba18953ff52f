import { expect, test } from "vitest";
import { chooseFrom, didYouMean } from "../../src/platform/suggest.js";

test.each([
  ["eip-7683", "eip-7883"],
  ["adr-12", "adr-21"],
  ["release-1.2", "release-1.20"],
  ["Cat", "cao"],
  ["#ai", "#ui"],
])("%s is not taken for a typo of %s", (typed, other) => {
  expect(didYouMean(typed, [other])).toBeUndefined();
});

test.each([
  ["epi-7683", "eip-7683"],
  ["custmers", "customers"],
  ["tga", "tag"],
  ["ar", "arr"],
])("%s may be a typo of %s", (typed, suggestion) => {
  expect(didYouMean(typed, [suggestion])).toEqual({ suggestion });
});

test("a closed list offers its nearest word, however short", () => {
  expect(chooseFrom("asx", ["asc", "desc"])).toEqual({ suggestion: "asc" });
});
