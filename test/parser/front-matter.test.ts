import matter from "gray-matter";
import { expect, test } from "vitest";
import { splitFrontMatter } from "../../src/parser/front-matter/split.js";
import { parsePage } from "../../src/parser/page.js";

const LONG = "a: b\n".repeat(500);

test.for([
  ["---\na: b\n---\nBody", "yaml a: b"],
  ["---json\n{}\n---\nBody", "yaml {}"],
  ["+++\na = 1\n+++\nBody", "toml a = 1"],
  ["---\na: b\n--- c\n---\nBody", "yaml a: b\n--- c"],
  [`---\n${LONG}z: 1\n---\nBody`, `yaml ${LONG}z: 1`],
])("gray-matter hands the front matter to its language's engine: %#", ([text, expected]) => {
  const engine = (name: string) => (between) => `${name} ${text.slice(between.start, between.end)}`;
  const split = splitFrontMatter(text, { yaml: engine("yaml"), toml: engine("toml") });
  expect([split?.data, text.slice(split?.bodyOffset)]).toEqual([expected, "Body"]);
});

test.for(["js", "JS", "javascript", " js"])("front matter below ---%s is neither run nor cached", (name) => {
  const page = parsePage(`---${name}\n{ a: (globalThis.hasRun = true) }\n---\nBody`);
  expect(page).toMatchObject({ diagnostics: [{ code: "bad-frontmatter" }], bodyLine: 4 });
  expect([page.fields, globalThis.hasRun, matter.cache]).toEqual([{}, undefined, {}]);
});
