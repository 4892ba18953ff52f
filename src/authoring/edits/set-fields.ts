import { diffArrays } from "diff";
import { intersection, isEqual, isPlainObject, union } from "es-toolkit";
import {
  Document,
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
import type { Offsets } from "../../parser/ranges.js";
import { RequestError } from "../../platform/errors.js";
import { LIMITS } from "../../platform/limits.js";
import { composed, quote } from "../../platform/text.js";
import { type Splice, spliced, withLineEndsOf } from "./stored-text.js";

type Field = Pair<ParsedNode, ParsedNode | null>;
type Values = Readonly<Record<string, unknown>>;

const FRONT_MATTER = /^(\uFEFF?---[ \t]*(?:ya?ml)?[ \t]*\r?\n)((?:.*?\n)??)---[ \t]*(?:\r?\n|$)/is;
const OTHER_FRONT_MATTER = /^\uFEFF?(?:---[ \t]*[a-z]*|\+\+\+)[ \t]*(?:[\r\n]|$)/i;
const LATE_FRONT_MATTER = /^\s+---[ \t]*\r?\n[\w-]+:/;
/** Text that older YAML, which most site generators read, takes for a boolean or a number. */
const NO_TEXT_IN_OLD_YAML = /^(y|n|yes|no|on|off|\d[\d_]*(:[0-5]?\d)*)$/i;

/** Sets front matter keys, and removes those whose value is `null`. Every other byte stays. */
export function setFields(stored: string, fields: Values): string {
  const [whole, opening = "", before = ""] = FRONT_MATTER.exec(stored) ?? [];
  if (whole === undefined && OTHER_FRONT_MATTER.test(stored))
    throw cannotSet("is not YAML between two lines of `---`");
  if (whole === undefined && LATE_FRONT_MATTER.test(stored))
    throw cannotSet("has blanks before it, and so is read as text");
  let source = before;
  for (const [key, value] of Object.entries(fields)) source = setField(source, key, value, stored);
  if (whole !== undefined) return opening + source + stored.slice(opening.length + before.length);
  const rule = withLineEndsOf(stored, "---\n");
  return source === "" ? stored : stored.replace(/^\uFEFF?/, (mark) => mark + rule + source + rule);
}

function setField(source: string, key: string, value: unknown, stored: string): string {
  const document = parse(source);
  const { contents } = document;
  if (document.errors.length > 0 || (contents && !isMap(contents))) throw cannotSet("is not valid YAML");
  const field = fieldNamed(isMap(contents) ? (contents.items as Field[]) : [], key);
  const name = field ? nameOf(field) : key;
  const { [name]: current, ...others } = valuesOf(document) ?? {};
  if (value === null ? !field : field && isEqual(current, value)) return source;

  const splices = !field
    ? [addition(source.length, /^( *)[^\s#]/m.exec(source)?.[1] ?? "", key, value)]
    : value === null
      ? [removal(source, field)]
      : changes(source, field, current, value);
  const result = spliced(
    source,
    splices.map((splice) => ({ ...splice, text: withLineEndsOf(stored, splice.text) })),
  );
  // Anchors, merges and rare layouts can make an edit to one key reach another.
  if (!isEqual(valuesOf(parse(result)), value === null ? others : { ...others, [name]: value }))
    throw cannotSet(`is written in a way in which ${quote(key)} cannot be changed alone`);
  return result;
}

function parse(source: string): Document.Parsed {
  if (Buffer.byteLength(source) > LIMITS.frontMatterBytes)
    throw cannotSet(`would be over ${LIMITS.frontMatterBytes / 1024} KB`);
  const document = parseDocument(source, { logLevel: "silent" });
  // A key such as `1.10` or `007` is the name that is typed, and no number.
  visit(document, {
    Scalar(role, node) {
      if (role === "key") node.value = node.source;
    },
  });
  return document;
}

/** Nothing if the YAML is invalid, or its aliases lead nowhere. */
function valuesOf(document: Document.Parsed): Values | undefined {
  try {
    return document.errors.length > 0 ? undefined : (document.toJS() ?? {});
  } catch {
    return undefined;
  }
}

function nameOf({ key }: Field): string {
  return String(isScalar(key) ? key.value : key);
}

/** A field is read in any letter case, so a second spelling of it would not take effect. */
function fieldNamed(fields: readonly Field[], key: string): Field | undefined {
  const folded = (name: string): string => composed(name).toLowerCase();
  return (
    fields.find((field) => nameOf(field) === key) ??
    fields.find((field) => folded(nameOf(field)) === folded(key))
  );
}

function addition(at: number, indent: string, key: string, value: unknown): Splice {
  const text = `${yamlOf(key)}:${afterColon(value, undefined, `${indent}  `)}`;
  return { start: at, end: at, text: `${indent}${text}\n` };
}

function removal(source: string, field: Field): Splice {
  return { ...linesAround(source, field.key.range[0], endOf(source, field.value ?? field.key)), text: "" };
}

/** In a list or a map, the entries that stay keep their spelling and their comments. */
function changes(source: string, field: Field, current: unknown, value: unknown): Splice[] {
  const old = field.value;
  if (isCollection(old) && old.items.length > 0 && Object.keys(value ?? {}).length > 0) {
    if (isSeq(old) && Array.isArray(current) && Array.isArray(value))
      return (old.flow ? inFlowList : inBlockList)(source, old, current, value);
    if (isMap(old) && isPlainObject(current) && isPlainObject(value))
      return (old.flow ? inFlowMap : inBlockMap)(source, old, current, value);
  }
  return [change(source, field, value)];
}

function inBlockMap(source: string, map: YAMLMap.Parsed, current: Values, value: Values): Splice[] {
  const { start, end } = linesAround(source, map.range[0], endOf(source, map));
  const ofOldKeys = map.items.flatMap((field) => {
    const name = nameOf(field);
    if (!Object.hasOwn(value, name)) return removal(source, field);
    return isEqual(current[name], value[name]) ? [] : changes(source, field, current[name], value[name]);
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
  return diffArrays(current, value, { comparator: isEqual }).flatMap(({ added, removed, value: items }) => {
    if (added)
      return { start: position, end: position, text: `${yamlOf(items, list).replace(/^/gm, indent)}\n` };
    const passed = lines.splice(0, items.length);
    position = passed.at(-1)?.end ?? position;
    return removed ? passed.map((own) => ({ ...own, text: "" })) : [];
  });
}

function inFlowList(source: string, list: YAMLSeq.Parsed, current: unknown[], value: unknown[]): Splice[] {
  const places = list.items.map(({ range: [start, end] }) => ({ start, end }));
  const entries = value.map(
    (item) => places[current.findIndex((old) => isEqual(old, item))] ?? yamlOf([item], list).slice(1, -1),
  );
  return inFlow(source, places, entries);
}

function inFlowMap(source: string, map: YAMLMap.Parsed, current: Values, value: Values): Splice[] {
  const places = map.items.map(({ key, value }) => ({ start: key.range[0], end: (value ?? key).range[1] }));
  const names = map.items.map(nameOf);
  const entries = union(intersection(names, Object.keys(value)), Object.keys(value)).map(
    (key) =>
      (isEqual(current[key], value[key]) && places[names.indexOf(key)]) ||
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

function change(source: string, field: Field, value: unknown): Splice {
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

function yamlOf(value: unknown, old?: ParsedNode): string {
  const document = new Document(value, { flow: isCollection(old) && old.flow === true });
  const model = isCollection(old) ? old.items[0] : old;
  const quoting = isScalar(model) && model.type?.startsWith("QUOTE") ? model.type : undefined;
  visit(document, {
    Scalar(role, node) {
      if (typeof node.value !== "string") return;
      if (quoting && role !== "key") node.type = quoting;
      if (node.value.includes("\n") || (!node.type && NO_TEXT_IN_OLD_YAML.test(node.value)))
        node.type = "QUOTE_DOUBLE";
    },
  });
  return document
    .toString({ lineWidth: 0, flowCollectionPadding: false, doubleQuotedAsJSON: true })
    .trimEnd();
}

function cannotSet(reason: string): RequestError {
  return new RequestError(
    `Nothing was written, because the front matter ${reason}. Change it with \`old\` and \`new\`.`,
  );
}
