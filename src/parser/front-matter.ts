import { LIMITS } from "../platform/limits.js";
import type { Hint } from "../platform/suggest.js";
import { quote } from "../platform/text.js";
import { diagnose } from "./diagnostic.js";
import { noFields, type Reading } from "./front-matter/reading.js";
import { salvageYaml } from "./front-matter/salvage.js";
import { type Engine, splitFrontMatter } from "./front-matter/split.js";
import { readToml } from "./front-matter/toml.js";
import { readYaml } from "./front-matter/yaml.js";
import type { Offsets } from "./ranges.js";
import type { Source } from "./source.js";

export interface FrontMatter {
  readonly reading: Reading;
  /** The index in the text at which the body starts. */
  readonly bodyOffset: number;
}

type Outcome = Reading | "too-large" | "not-a-map";

const TOO_LARGE = `The front matter is not read: with its aliases expanded it is over ${LIMITS.frontMatterBytes / 1024} KB, or it has absurd nesting.`;

export function parseFrontMatter(source: Source): FrontMatter {
  const split = splitFrontMatter(source.text, {
    yaml: engineFor(source, readOrSalvageYaml),
    toml: engineFor(source, readToml),
  });
  if (!split) return { reading: noFields(), bodyOffset: 0 };
  const { opening, language, between, bodyOffset, data = noFields() } = split;
  const unread = (code: "bad-frontmatter" | "too-large", message: string, hint?: Hint): Reading =>
    noFields(diagnose(code, source.locator.range(0, opening.length), message, hint));

  if (!between) {
    const delimiter = quote(opening.slice(0, 3));
    const message = `This ${delimiter} is never closed, so the page has no front matter.`;
    const hint = `end the front matter with a line of ${delimiter}`;
    return { reading: unread("bad-frontmatter", message, hint), bodyOffset };
  }
  if (language === "other") {
    const message = `Front matter in ${quote(opening.slice(3))} is not read, and never run.`;
    const hint = "write it as YAML, below a plain `---`";
    return { reading: unread("bad-frontmatter", message, hint), bodyOffset };
  }
  if (data === "too-large") return { reading: unread("too-large", TOO_LARGE), bodyOffset };
  if (data !== "not-a-map") return { reading: data, bodyOffset };
  const message = "What stands between the `---` lines is not `key: value` lines, so it is read as text.";
  return { reading: unread("bad-frontmatter", message), bodyOffset: 0 };
}

function engineFor(source: Source, read: (source: Source, between: Offsets) => Outcome): Engine<Outcome> {
  return (between) =>
    Buffer.byteLength(source.text.slice(between.start, between.end)) > LIMITS.frontMatterBytes
      ? "too-large"
      : read(source, between);
}

function readOrSalvageYaml(source: Source, between: Offsets): Outcome {
  const result = readYaml(source, between);
  switch (result.kind) {
    case "fields":
      return result.reading;
    case "invalid":
      return salvageYaml(source, between, result);
    case "too-large":
    case "not-a-map":
      return result.kind;
  }
}
