import matter from "gray-matter";
import { LIMITS } from "../platform/limits.js";
import type { Hint } from "../platform/suggest.js";
import { quote } from "../platform/text.js";
import { diagnose } from "./diagnostic.js";
import { noFields, type Reading } from "./front-matter/reading.js";
import { salvageYaml } from "./front-matter/salvage.js";
import { readToml } from "./front-matter/toml.js";
import { readYaml } from "./front-matter/yaml.js";
import type { Offsets } from "./ranges.js";
import type { Source } from "./source.js";

export interface FrontMatter {
  readonly reading: Reading;
  /** The index in the text at which the body starts. */
  readonly bodyOffset: number;
}

const USUAL_LENGTH = 400;
const TOO_LARGE = `The front matter is not read: with its aliases expanded it is over ${LIMITS.frontMatterBytes / 1024} KB, or it has absurd nesting.`;

export function parseFrontMatter(source: Source): FrontMatter {
  const { text, locator } = source;
  const [opening, delimiter = "+++", language = delimiter === "+++" ? "toml" : ""] =
    /^(?:(---)[ \t]*([a-z]*)|\+\+\+)(?=\n|$)/i.exec(text) ?? [];
  if (opening === undefined) return { reading: noFields(), bodyOffset: 0 };
  const unread = (code: "bad-frontmatter" | "too-large", message: string, hint?: Hint): Reading =>
    noFields(diagnose(code, locator.range(0, opening.length), message, hint));

  // gray-matter copies all that it is given, and most front matter is short.
  const head = text.slice(0, text.indexOf("\n", USUAL_LENGTH) + 1 || undefined);
  const between = split(head, opening, delimiter) ?? split(text, opening, delimiter);
  if (!between) {
    const message = `This ${quote(delimiter)} is never closed, so the page has no front matter.`;
    const hint = `end the front matter with a line of ${quote(delimiter)}`;
    return { reading: unread("bad-frontmatter", message, hint), bodyOffset: 0 };
  }
  const bodyOffset = Math.min(between.end + `\n${delimiter}\n`.length, text.length);
  if (!/^(ya?ml|json|toml)?$/i.test(language)) {
    const message = `Front matter in ${quote(language)} is not read, and never run.`;
    return {
      reading: unread("bad-frontmatter", message, "write it as YAML, below a plain `---`"),
      bodyOffset,
    };
  }
  const reading = read(source, between, language);
  if (reading === "too-large") return { reading: unread("too-large", TOO_LARGE), bodyOffset };
  if (reading !== "prose") return { reading, bodyOffset };
  const message = "What stands between the `---` lines is not `key: value` lines, so it is read as text.";
  return { reading: unread("bad-frontmatter", message), bodyOffset: 0 };
}

/** What stands between the opening line and the closing one, if there is one. */
function split(text: string, opening: string, delimiter: string): Offsets | undefined {
  // gray-matter runs code for some languages, so it never sees the page's own opening line. It also takes
  // quadratic time over a run of blank lines, so it sees dots for those.
  const rest = `${text.slice(opening.length)}\n`.replace(/[\n\u2028\u2029]\s{64,}(?=\s)/g, (run) =>
    ".".repeat(run.length),
  );
  // With its line end, the closing delimiter is not found at the start of a longer line.
  const options = {
    delimiters: [delimiter, `${delimiter}\n`] as [string, string],
    engines: { yaml: (): object => ({}) },
  };
  const { length } = matter(delimiter + rest, options).matter;
  return length < rest.length
    ? { start: opening.length + Math.min(length, 1), end: opening.length + length }
    : undefined;
}

function read(source: Source, between: Offsets, language: string): Reading | "too-large" | "prose" {
  if (Buffer.byteLength(source.text.slice(between.start, between.end)) > LIMITS.frontMatterBytes)
    return "too-large";
  if (language.toLowerCase() === "toml") return readToml(source, between);
  const result = readYaml(source, between);
  switch (result.kind) {
    case "fields":
      return result.reading;
    case "invalid":
      return salvageYaml(source, between, result);
    case "too-large":
      return "too-large";
    case "not-a-map":
      return "prose";
  }
}
