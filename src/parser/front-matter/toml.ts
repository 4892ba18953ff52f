import { parse, TomlDate, TomlError } from "smol-toml";
import { diagnose } from "../diagnostic.js";
import type { Offsets } from "../ranges.js";
import type { Source } from "../source.js";
import type { Fields, FieldValue, Quoted } from "../yaml-fields.js";
import { type FieldOffsets, linksIn, looksTyped, MAX_DEPTH, noFields, type Reading } from "./reading.js";

const STRING = String.raw`"""(?:[^\\]|\\[^])*?"{3,5}|'''[^]*?'{3,5}|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'`;
const NUMBER = String.raw`[+-]?\d[\w:.+-]*(?: \d\d:[\w:.+-]+)?`;
const IN_LIST = String.raw`(?=[+\d-])(?<=(?:,|= {0,9}\[)\s{0,40})${NUMBER}(?=\s{0,40}[,\]#])`;
/** A string or a comment, which is matched so that it is passed over, or else a number or date that is a value. */
const SCALAR = new RegExp(String.raw`(${STRING})|#.*|((?<==[ \t]{0,9})${NUMBER}|${IN_LIST})`, "g");
/** Starts a string that stands for a number or date as it was typed. No page that is text holds it. */
const AS_TYPED = "\0";

/** Reads a stretch of a page as TOML, as Hugo and Zola write it. */
export function readToml({ text, dialect, locator }: Source, { start, end }: Offsets): Reading | "too-large" {
  const toml = text.slice(start, end);
  try {
    parse(toml, { maxDepth: MAX_DEPTH, integersAsBigInt: "asNeeded" });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const lines = toml.split("\n", error.line);
    const lineEnd = start + lines.join("\n").length;
    const [reason] = error.message.replace(/^Invalid TOML document: /, "").split("\n");
    const at = locator.range(lineEnd - (lines.at(-1)?.length ?? 0), lineEnd);
    return noFields(diagnose("bad-frontmatter", at, `The front matter is not valid TOML: ${reason}.`));
  }
  // The library would turn `1.10` into 1.1.
  const asStrings = toml.replace(SCALAR, (typed, _, bare) =>
    bare ? JSON.stringify(AS_TYPED + bare) : typed,
  );
  const table = parse(asStrings, { integersAsBigInt: "asNeeded" });
  if (nestsTooDeeply(table, 0)) return "too-large";
  return {
    fields: textOf(table) as Fields,
    quoted: quotedIn(table) as Quoted | undefined,
    entries: entriesOf(toml, start),
    links: [...toml.matchAll(SCALAR)].flatMap(({ 1: string = "", index }) =>
      linksIn(string, start + index, dialect),
    ),
    diagnostics: [],
  };
}

function isCollection(value: unknown): value is object {
  return typeof value === "object" && !(value instanceof TomlDate);
}

/** The library's own limit leaves out dotted keys. */
function nestsTooDeeply(value: unknown, depth: number): boolean {
  return (
    depth > MAX_DEPTH ||
    (isCollection(value) && Object.values(value).some((part) => nestsTooDeeply(part, depth + 1)))
  );
}

function textOf(value: unknown): FieldValue {
  if (Array.isArray(value)) return value.map(textOf);
  if (isCollection(value))
    return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, textOf(part)]));
  return value instanceof TomlDate ? value.toISOString() : String(value).replace(AS_TYPED, "");
}

function quotedIn(value: unknown): Quoted | true | undefined {
  if (!isCollection(value)) return (typeof value === "string" && looksTyped(value)) || undefined;
  const marked = Object.entries(value)
    .map(([key, part]) => [key, quotedIn(part)])
    .filter(([, quoted]) => quoted);
  return marked.length > 0 ? Object.fromEntries(marked) : undefined;
}

/** The library gives no positions. These are the `key = value` lines above the first table. */
function entriesOf(toml: string, offset: number): FieldOffsets[] {
  const top = toml.slice(0, toml.search(/^\[|$(?![\s\S])/m));
  const keys = [...top.matchAll(/^([\w-]+)[ \t]*=[ \t]*/gm)];
  return keys.map(({ 0: opening, 1: name = "", index }, position) => {
    const start = offset + index;
    const { length } = top.slice(index, keys[position + 1]?.index).trimEnd();
    return {
      name,
      key: { start, end: start + name.length },
      value: { start: start + opening.length, end: start + length },
    };
  });
}
