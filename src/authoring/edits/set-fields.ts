import { diffArrays } from "diff";
import { intersection, isEqual, isPlainObject, union } from "es-toolkit";
import {
  type Document,
  isCollection,
  isMap,
  isScalar,
  isSeq,
  type Pair,
  type ParsedNode,
  parseDocument,
  visit,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import { splitFrontMatter } from "../../parser/front-matter/split.js";
import type { Offsets } from "../../parser/ranges.js";
import { RequestError } from "../../platform/errors.js";
import { LIMITS } from "../../platform/limits.js";
import { cleanText, composed, quoteAll } from "../../platform/text.js";
import { LINE_END, linesOf, MAX_DIFFERENCES, type Splice, spliced, withLineEndsOf } from "./stored-text.js";
import { yamlOf } from "./yaml-text.js";

type Field = Pair<ParsedNode, ParsedNode | null>;
type Values = Readonly<Record<string, unknown>>;

const LATE_FRONT_MATTER = /^\s+---[ \t]*\r?\n[\w-]+:/;
/** JSON needs more quotes and escapes than YAML, but not this many times the room. */
const MAX_JSON_BYTES = 8 * LIMITS.frontMatterBytes;

/** Sets front matter keys, and removes those whose value is `null`. Every other byte stays. */
export function setFields(stored: string, fields: Values): string {
  const text = cleanText(stored.replace(/^\uFEFF/, ""));
  const split = splitFrontMatter(text);
  if (split && (!split.between || split.language !== "yaml" || /json/i.test(split.opening)))
    throw cannotSet("is not YAML between two lines of `---`");
  if (!split && LATE_FRONT_MATTER.test(stored))
    throw cannotSet("has blanks before it, and so is read as text");
  if ("" in fields) throw new RequestError("A key of `set` cannot be empty.");
  const lineEnd = withLineEndsOf(stored, "\n");
  if (!split) {
    const source = withFields("", fields, lineEnd);
    return stored.replace(/^\uFEFF?/, (mark) => mark + (source && `---${lineEnd}${source}---${lineEnd}`));
  }
  const lines = linesOf(stored);
  const closing = text.slice(0, split.between?.end).split("\n").length;
  const source = withFields(lines.slice(1, closing).join(""), fields, lineEnd);
  return [lines[0], source, ...lines.slice(closing)].join("");
}

function withFields(source: string, fields: Values, lineEnd: string): string {
  if (Buffer.byteLength(JSON.stringify(fields)) > MAX_JSON_BYTES) throw tooLarge();
  const document = parse(source);
  const { contents } = document;
  if (!isValid(document) || (contents && !isMap(contents))) throw cannotSet("is not valid YAML");
  const existing = isMap(contents) ? (contents.items as Field[]) : [];
  const byName = new Map(existing.map((field) => [nameOf(field), field]));
  const expected = new Map(Object.entries(valuesOf(document) ?? {}));
  const indent = /^( *)[^\s#]/m.exec(source)?.[1] ?? "";
  const [edits, additions, changed]: [Splice[], Splice[], string[]] = [[], [], []];
  for (const [name, value] of withExistingSpellings(fields, [...byName.keys()])) {
    const [field, current] = [byName.get(name), expected.get(name)];
    if (value === null ? !field : field && isEqual(current, value)) continue;
    changed.push(name);
    if (value === null) expected.delete(name);
    else expected.set(name, value);
    if (!field) additions.push(addition(source.length, indent, name, value));
    else
      edits.push(...(value === null ? [removal(source, field)] : valueEdits(source, field, current, value)));
  }
  if (changed.length === 0) return source;
  const result = spliced(
    source,
    [...edits, ...additions].map((splice) => ({ ...splice, text: splice.text.replace(LINE_END, lineEnd) })),
  );
  // Anchors, merges and rare layouts can make an edit to one key reach another.
  if (!isEqual(valuesOf(parse(result)), Object.fromEntries(expected)))
    throw cannotSet(`is written in a way in which ${quoteAll(changed.slice(0, 10))} cannot be changed alone`);
  return result;
}

/** A field is read in any letter case, so a second spelling of it would not take effect. */
function withExistingSpellings(fields: Values, names: readonly string[]): Map<string, unknown> {
  const folded = (name: string): string => composed(name).toLowerCase();
  const exact = new Set(names);
  const spellings = new Map(
    [...names, ...Object.keys(fields)].toReversed().map((name) => [folded(name), name]),
  );
  return new Map(
    Object.entries(fields).map(([key, value]) => [
      exact.has(key) ? key : (spellings.get(folded(key)) ?? key),
      value,
    ]),
  );
}

function parse(source: string): Document.Parsed {
  if (Buffer.byteLength(source) > LIMITS.frontMatterBytes) throw tooLarge();
  // The library's own check for repeated keys takes quadratic time.
  const document = parseDocument(source, { logLevel: "silent", uniqueKeys: false });
  // A key such as `1.10` or `007` is the name that is typed, and no number.
  visit(document, {
    Scalar(role, node) {
      if (role === "key") node.value = node.source;
    },
  });
  return document;
}

function isValid(document: Document.Parsed): boolean {
  let hasKeyTwice = false;
  visit(document, {
    Map(_, { items }) {
      hasKeyTwice ||= new Set((items as Field[]).map(nameOf)).size < items.length;
    },
  });
  return document.errors.length === 0 && !hasKeyTwice;
}

/** Nothing if the YAML is invalid, or its aliases lead nowhere. */
function valuesOf(document: Document.Parsed): Values | undefined {
  try {
    return isValid(document) ? (document.toJS() ?? {}) : undefined;
  } catch {
    return undefined;
  }
}

function nameOf({ key }: Field): string {
  return String(isScalar(key) ? key.value : key);
}

function addition(at: number, indent: string, key: string, value: unknown): Splice {
  const text = `${yamlOf(key)}:${afterColon(value, undefined, `${indent}  `)}`;
  return { start: at, end: at, text: `${indent}${text}\n` };
}

function removal(source: string, field: Field): Splice {
  return { ...linesAround(source, field.key.range[0], endOf(source, field.value ?? field.key)), text: "" };
}

/** In a list or a map, the entries that stay keep their spelling and their comments. */
function valueEdits(source: string, field: Field, current: unknown, value: unknown): Splice[] {
  const old = field.value;
  if (isCollection(old) && old.items.length > 0 && Object.keys(value ?? {}).length > 0) {
    if (isSeq(old) && Array.isArray(current) && Array.isArray(value))
      return (old.flow ? inFlowList : inBlockList)(source, old, current, value);
    if (isMap(old) && isPlainObject(current) && isPlainObject(value))
      return (old.flow ? inFlowMap : inBlockMap)(source, old, current, value);
  }
  return [replacement(source, field, value)];
}

function inBlockMap(source: string, map: YAMLMap.Parsed, current: Values, value: Values): Splice[] {
  const { start, end } = linesAround(source, map.range[0], endOf(source, map));
  const ofOldKeys = map.items.flatMap((field) => {
    const name = nameOf(field);
    if (!Object.hasOwn(value, name)) return removal(source, field);
    return isEqual(current[name], value[name]) ? [] : valueEdits(source, field, current[name], value[name]);
  });
  const newKeys = Object.keys(value).filter((key) => !Object.hasOwn(current, key));
  const indent = source.slice(start, map.range[0]);
  return [...ofOldKeys, ...newKeys.map((key) => addition(end, indent, key, value[key]))];
}

function inBlockList(source: string, list: YAMLSeq.Parsed, current: unknown[], value: unknown[]): Splice[] {
  const lines = list.items.map((item) =>
    linesAround(source, source.lastIndexOf("-", item.range[0] - 1), endOf(source, item)),
  );
  let position = lines[0]?.start ?? 0;
  const indent = source.slice(position, list.range[0]);
  const differences = diffArrays(current, value, { comparator: isEqual, maxEditLength: MAX_DIFFERENCES }) ?? [
    { added: false, removed: true, value: current },
    { added: true, removed: false, value },
  ];
  return differences.flatMap(({ added, removed, value: items }) => {
    if (added)
      return { start: position, end: position, text: `${yamlOf(items, list).replace(/^/gm, indent)}\n` };
    const passed = lines.splice(0, items.length);
    position = passed.at(-1)?.end ?? position;
    return removed ? passed.map((own) => ({ ...own, text: "" })) : [];
  });
}

function inFlowList(source: string, list: YAMLSeq.Parsed, current: unknown[], value: unknown[]): Splice[] {
  const places = list.items.map(({ range: [start, end] }) => ({ start, end }));
  const byValue = new Map(
    current.map((old, index) => [JSON.stringify(old), places[index]] as const).reverse(),
  );
  const entries = value.map((item) => byValue.get(JSON.stringify(item)) ?? yamlOf([item], list).slice(1, -1));
  return inFlow(source, places, entries);
}

function inFlowMap(source: string, map: YAMLMap.Parsed, current: Values, value: Values): Splice[] {
  const places = map.items.map(({ key, value }) => ({ start: key.range[0], end: (value ?? key).range[1] }));
  const names = map.items.map(nameOf);
  const byName = new Map(names.map((name, index) => [name, places[index]]));
  const entries = union(intersection(names, Object.keys(value)), Object.keys(value)).map(
    (key) =>
      (isEqual(current[key], value[key]) && byName.get(key)) ||
      yamlOf({ [key]: value[key] }, map).slice(1, -1),
  );
  return inFlow(source, places, entries);
}

/** Fills brackets with new texts and old entries. An old one brings along what follows it, such as a comment. */
function inFlow(
  source: string,
  places: readonly Offsets[],
  entries: readonly (Offsets | string)[],
): Splice[] {
  const gaps = new Map(
    places.map((place, index) => [place, source.slice(place.end, places[index + 1]?.start ?? 0)]),
  );
  const [start = 0, end = 0] = [places[0]?.start, places.at(-1)?.end];
  const comma = `,${/\n *$/.exec(source.slice(0, places.at(-1)?.start))?.[0] ?? " "}`;
  const texts = entries.flatMap((entry) =>
    typeof entry === "string"
      ? [entry, comma]
      : [source.slice(entry.start, entry.end), gaps.get(entry) || comma],
  );
  return [{ start, end, text: texts.slice(0, -1).join("") }];
}

function linesAround(source: string, start: number, end: number): Offsets {
  return { start: source.lastIndexOf("\n", start) + 1, end: source.indexOf("\n", end) + 1 };
}

/** Puts a new value in the place of a field's whole old one. */
function replacement(source: string, field: Field, value: unknown): Splice {
  const old = field.value ?? undefined;
  const colon = source.indexOf(":", field.key.range[1]) + 1;
  const end = Math.max(endOf(source, field.value ?? field.key), colon);
  const start = old?.range[0] ?? end;
  const ownLine = /\n( *)$/.exec(source.slice(colon, start))?.[1];
  const keyIndent = source.slice(source.lastIndexOf("\n", colon - 1) + 1, field.key.range[0]);
  const text = afterColon(value, old, (isCollection(old) ? ownLine : undefined) ?? `${keyIndent}  `);
  const staysOnItsLine = start < end && text.startsWith("\n") === (ownLine !== undefined);
  if (staysOnItsLine) return { start, end, text: text.trimStart() };
  // A comment on the key's line stays there.
  const comment = (ownLine !== undefined && /^[ \t]+#[^\r\n]*/.exec(source.slice(colon))?.[0]) || "";
  return { start: colon, end, text: text + comment };
}

/** Where a node's last character is, before any blanks and comment. */
function endOf(source: string, value: ParsedNode): number {
  let end = value.range[1];
  if (isCollection(value) && !value.flow) {
    visit(value, {
      Node(_, node) {
        if (isCollection(node) && !node.flow) return undefined;
        end = node.range?.[1] ?? end;
        return visit.SKIP;
      },
    });
  }
  return source.slice(0, end).trimEnd().length;
}

/** A value as it follows its key's colon, in the style of the value that it replaces. */
function afterColon(value: unknown, old: ParsedNode | undefined, indent: string): string {
  const text = yamlOf(value, old);
  const isBlock = typeof value === "object" && value !== null && !/^[[{]/.test(text);
  return isBlock ? `\n${text}`.replaceAll("\n", `\n${indent}`) : ` ${text}`;
}

function tooLarge(): RequestError {
  return cannotSet(`would be over ${LIMITS.frontMatterBytes / 1024} KB`);
}

function cannotSet(reason: string): RequestError {
  return new RequestError(
    `Nothing was written, because the front matter ${reason}. Change it with \`old\` and \`new\`.`,
  );
}
