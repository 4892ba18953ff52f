import { expect, test } from "vitest";
import { open } from "../support/in-process.js";

const files = {
  "eip-7883.md": "A.",
  "cao.md": "B.",
  "location.md": "C.",
  "cart.md": "D.",
  "onboarding.md": "---\naliases: [First week]\n---\nE.",
  "summer-budget.md": "F.",
  "café.md": "G.",
  "two.md": "Text first.\n\n## Intro\n\n# Appendix\n",
};

test.each([
  ["onbaording", ["onboarding.md"]],
  ["frist week", ["onboarding.md"]],
  ["budget", ["summer-budget.md"]],
  ["cafe", ["café.md"]],
  ["epi-7883", ["eip-7883.md"]],
  ["eip-7683", []],
  ["eip-788", []],
  ["Cat", []],
  ["Appendix", []],
])("for %s, the nearest pages are %j", async (path, paths) => {
  const text = await open(files).refusal("read_page", { path });
  expect(text.match(/[^`]+\.md/g) ?? []).toEqual(paths);
});
