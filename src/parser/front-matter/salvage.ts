import { LIMITS } from "../../platform/limits.js";
import type { Hint } from "../../platform/suggest.js";
import { quote } from "../../platform/text.js";
import { type Diagnostic, diagnose, type Range } from "../diagnostic.js";
import type { Offsets } from "../ranges.js";
import type { Source } from "../source.js";
import { linksIn, noFields, type Reading } from "./reading.js";
import { readYaml } from "./yaml.js";

const MAX_ENTRIES = 500;
const MAX_CHARACTERS = 32_000;

function invalidYaml(at: Range, reason: string, hint?: Hint): Diagnostic {
  return diagnose("bad-frontmatter", at, `The front matter is not valid YAML: ${reason}.`, hint);
}

/** Reads each top-level entry of invalid YAML alone, so that one error costs no other field. */
export function salvageYaml(
  source: Source,
  yaml: Offsets,
  error: { at: Range; reason: string },
): Reading | "too-large" {
  const original = invalidYaml(error.at, error.reason);
  const entries = source.text.slice(yaml.start, yaml.end).split(/\n(?=[^\s#\]}-])/);
  if (entries.length > MAX_ENTRIES || yaml.end - yaml.start > MAX_CHARACTERS) return noFields(original);
  const parts: Reading[] = [];
  let { start } = yaml;
  for (const { length } of entries) {
    const entry = { start, end: start + length };
    const result = readYaml(source, entry);
    if (result.kind === "too-large") return "too-large";
    parts.push(result.kind === "fields" ? result.reading : readAsText(source, entry));
    start = entry.end + 1;
  }
  const fields = Object.fromEntries(parts.flatMap((part) => Object.entries(part.fields)));
  if (JSON.stringify(fields).length > LIMITS.frontMatterBytes) return "too-large";
  const diagnostics = parts.flatMap((part) => part.diagnostics);
  return {
    fields,
    quoted: Object.fromEntries(parts.flatMap((part) => Object.entries(part.quoted ?? {}))),
    entries: parts.flatMap((part) => part.entries),
    links: parts.flatMap((part) => part.links),
    diagnostics: diagnostics.length > 0 ? diagnostics : [original],
  };
}

function readAsText({ text, dialect, locator }: Source, { start, end: entryEnd }: Offsets): Reading {
  const entry = text.slice(start, entryEnd).trimEnd();
  const end = start + entry.length;
  const [opening, key] = /^([^:\n]+):[ \t]*/.exec(entry) ?? [];
  if (opening === undefined || key === undefined)
    return noFields(invalidYaml(locator.range(start, end), "this line is not `key: value`"));
  const name = key.trim();
  const value = { start: start + opening.length, end };
  const lines = entry
    .slice(opening.length)
    .split("\n")
    .filter((line) => !line.startsWith("#"));
  const reason = `the value of ${quote(key)} is read as plain text`;
  const hint = "put the value in quotes, and indent with spaces";
  return {
    fields: { [name]: looseValue(lines) },
    entries: [{ name, key: { start, end: start + key.trimEnd().length }, value }],
    links: linksIn(entry, start, dialect),
    diagnostics: [invalidYaml(locator.range(value.start, end), reason, hint)],
  };
}

/** A list, with dashes or in brackets, or else one text. */
function looseValue(lines: readonly string[]): string | string[] {
  const trimmed = lines.map((text) => text.trim());
  if (trimmed[0] === "" && trimmed.every((text) => text === "" || text.startsWith("- ")))
    return trimmed.filter(Boolean).map((text) => text.slice(2));
  const text = trimmed.join(" ").trim();
  const items = /^\[([^[\]]*)\]$/.exec(text)?.[1];
  return items?.split(",").map((item) => item.trim()) ?? text;
}
