import {
  type Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  Lexer,
  type ParsedNode,
  parseAllDocuments,
  parseDocument,
} from "yaml";
import { LIMITS } from "../../platform/limits.js";
import type { Hint } from "../../platform/suggest.js";
import { quote } from "../../platform/text.js";
import { type Diagnostic, diagnose, type Range } from "../diagnostic.js";
import type { FoundLink } from "../links.js";
import { Locator, type Offsets } from "../ranges.js";
import type { Source } from "../source.js";
import { type FieldValue, isFields, type Quoted, quotedAt } from "../yaml-fields.js";
import { type FieldOffsets, linksIn, looksTyped, MAX_DEPTH, type Reading } from "./reading.js";

type YamlResult =
  | { readonly kind: "fields"; readonly reading: Reading }
  | { readonly kind: "invalid"; readonly at: Range; readonly reason: string }
  | { readonly kind: "not-a-map" }
  | { readonly kind: "too-large" };

interface YamlDocuments {
  readonly kind: "documents";
  readonly roots: readonly (Converted & { readonly line: number })[];
  /** Where each map and list starts. */
  readonly lines: ReadonlyMap<object, number>;
}

// The library's own check for repeated keys is quadratic.
const OPTIONS = { schema: "failsafe", uniqueKeys: false, prettyErrors: false } as const;
/** How many times its own size a file may be with its aliases expanded. */
const MAX_EXPANSION = 10;

/** Reads a stretch of a page as YAML. */
export function readYaml(source: Source, { start, end }: Offsets): YamlResult {
  const yaml = source.text.slice(start, end);
  const document = parseYaml(yaml);
  if (!document) return { kind: "too-large" };
  const { contents, errors } = document;
  const [error] = errors;
  if (error) {
    const at = source.locator.range(start + error.pos[0], Math.min(start + error.pos[1], end));
    return { kind: "invalid", at, reason: error.message };
  }
  if (contents !== null && !isMap(contents)) return { kind: "not-a-map" };

  const converter = new Converter(source, yaml, start);
  const { value, quoted } = converter.convert(contents, 0);
  const { entries, links, diagnostics, size } = converter;
  if (size > LIMITS.frontMatterBytes) return { kind: "too-large" };
  const fields = isFields(value) ? value : {};
  return {
    kind: "fields",
    reading: { fields, quoted: quoted as Quoted | undefined, entries, links, diagnostics },
  };
}

/** Reads a whole YAML file, with values as in front matter. */
export function readYamlDocuments(
  text: string,
): YamlDocuments | Extract<YamlResult, { kind: "invalid" | "too-large" }> {
  if (nestsTooDeeply(text)) return { kind: "too-large" };
  const locator = new Locator(text, text);
  const documents = withoutStackTraces(() => parseAllDocuments(text, OPTIONS));
  const [error] = documents.flatMap(({ errors }) => errors);
  if (error) return { kind: "invalid", at: locator.range(...error.pos), reason: error.message };
  const maxSize = LIMITS.frontMatterBytes + MAX_EXPANSION * text.length;
  const converter = new Converter({ text, dialect: "markdown", locator }, text, 0, maxSize);
  const roots = documents.map(({ contents }) => ({
    ...converter.convert(contents, 0),
    line: locator.lineAt(contents?.range[0] ?? 0),
  }));
  return converter.size > maxSize
    ? { kind: "too-large" }
    : { kind: "documents", roots, lines: converter.lines };
}

/** Every scalar stays text. Gives nothing for YAML that nests too deeply. */
export function parseYaml(yaml: string): Document.Parsed | undefined {
  return nestsTooDeeply(yaml) ? undefined : withoutStackTraces(() => parseDocument(yaml, OPTIONS));
}

/** The parser makes an `Error` for each of up to 100,000 errors, and their traces take seconds. */
function withoutStackTraces<T>(work: () => T): T {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return work();
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** The parser recurses, and V8 can abort outright on a stack that is nearly full. The lexer does not. */
function nestsTooDeeply(source: string): boolean {
  if ((source.match(/[[{?:]|-(?!\S)/g)?.length ?? 0) <= MAX_DEPTH) return false;
  let [inBrackets, inLine] = [0, 0];
  for (const token of new Lexer().lex(source)) {
    if (token === "[" || token === "{") inBrackets++;
    else if (token === "]" || token === "}") inBrackets = Math.max(inBrackets - 1, 0);
    else if (token === "\n") inLine = 0;
    else if (inBrackets === 0 && (token === "-" || token === "?" || token === ":")) inLine++;
    if (inBrackets + inLine > MAX_DEPTH) return true;
  }
  return false;
}

interface Converted {
  readonly value: FieldValue;
  readonly quoted?: Quoted | true | undefined;
}

type Pair = { readonly key: ParsedNode; readonly value: ParsedNode | null };

/** Turns YAML nodes into values while adding up their size with every alias expanded. */
class Converter {
  readonly entries: FieldOffsets[] = [];
  readonly links: FoundLink[] = [];
  readonly diagnostics: Diagnostic[] = [];
  readonly lines = new Map<object, number>();
  size = 0;
  readonly #anchors = new Map<string, { converted: Converted; size: number; depth: number }>();
  #deepest = 0;
  readonly #source: Source;
  readonly #yaml: string;
  readonly #offset: number;
  readonly #maxSize: number;

  constructor(source: Source, yaml: string, offset: number, maxSize: number = LIMITS.frontMatterBytes) {
    this.#maxSize = maxSize;
    this.#source = source;
    this.#yaml = yaml;
    this.#offset = offset;
  }

  convert(node: ParsedNode | null, depth: number): Converted {
    if (node === null) return { value: "" };
    const anchored = isAlias(node) ? this.#anchors.get(node.source) : undefined;
    const reach = depth + (anchored?.depth ?? 0);
    this.#deepest = Math.max(this.#deepest, reach);
    if (reach > MAX_DEPTH) this.size = Number.POSITIVE_INFINITY;
    if (this.size > this.#maxSize) return { value: "" };
    if (anchored) {
      this.size += anchored.size;
      return anchored.converted;
    }
    const sizeBefore = this.size++;
    const converted = this.#valueOf(node, depth);
    if (typeof converted.value === "object")
      this.lines.set(converted.value, this.#source.locator.lineAt(this.#offset + node.range[0]));
    if (node.anchor) {
      this.#anchors.set(node.anchor, {
        converted,
        size: this.size - sizeBefore,
        depth: this.#deepest - depth,
      });
    }
    return converted;
  }

  #valueOf(node: ParsedNode, depth: number): Converted {
    const [start, end] = node.range;
    const typed = this.#yaml.slice(start, end);
    // YAML reads a bare `[[Ada]]` or `{{date}}` as nested collections; the author meant text.
    const isBareText = /^(\[\[[^[\]"\n]+\]\]|\{\{[^{}\n]+\}\})$/.test(typed);
    if (isMap(node) && !isBareText) return this.#fieldsOf(node.items, depth);
    if (isSeq(node) && !isBareText) {
      const items = node.items.map((item) => this.convert(item, depth + 1));
      return { value: items.map(({ value }) => value), quoted: quotedAmong(items.entries()) };
    }
    const text = isScalar(node) ? node.source : typed;
    this.size += Buffer.byteLength(text);
    for (const link of linksIn(typed, this.#offset + start, this.#source.dialect)) this.links.push(link);
    const isText = isScalar(node) && (node.type !== "PLAIN" || node.tag?.endsWith(":str"));
    return {
      value: /^(~|null|Null|NULL)$/.test(typed) ? "" : text,
      quoted: (isText && looksTyped(text)) || undefined,
    };
  }

  #fieldsOf(pairs: readonly Pair[], depth: number): Converted {
    const own = new Map<string, Converted>();
    const merged: [string, Converted][][] = [];
    for (const pair of pairs) {
      const name = String(this.convert(pair.key, depth + 1).value);
      const converted = this.convert(pair.value, depth + 1);
      if (own.has(name))
        this.#warn(this.#offsetsOf(pair.key), `${quote(name)} is given twice, and the last one counts.`);
      if (depth === 0) this.#addEntry(name, pair);
      if (name === "<<" && typeof converted.value === "object") merged.push(mergedEntries(converted));
      else own.set(name, converted);
    }
    const all = merged.length > 0 ? new Map([...merged.flat(), ...own]) : own;
    return {
      value: Object.fromEntries([...all].map(([name, { value }]) => [name, value])),
      quoted: quotedAmong(all),
    };
  }

  #addEntry(name: string, pair: Pair): void {
    const key = this.#offsetsOf(pair.key);
    const value = pair.value ? this.#offsetsOf(pair.value) : { start: key.end, end: key.end };
    this.entries.push({ name, key, value });
    if (isScalar(pair.value) && pair.value.comment) this.#checkComment(name, value);
  }

  /** To YAML, `title: Room #42` is `Room` and a comment. */
  #checkComment(name: string, { start, end }: Offsets): void {
    const { text } = this.#source;
    const [rest = "", lost] = /^[ \t]*(#[^\s#].*)/.exec(text.slice(end, end + 200)) ?? [];
    if (!lost || !/^(title|description|tags)$/i.test(name) || /["'[|>]/.test(text.charAt(start))) return;
    const message = `${quote(lost)} is read as a comment, and not as part of ${quote(name)}.`;
    this.#warn({ start, end: end + rest.length }, message, "put the value in quotes");
  }

  /** In the page, and without the line ends that close a block. */
  #offsetsOf({ range: [start, end] }: ParsedNode): Offsets {
    const { length } = this.#yaml.slice(start, end).trimEnd();
    return { start: this.#offset + start, end: this.#offset + start + length };
  }

  #warn({ start, end }: Offsets, message: string, hint?: Hint): void {
    this.diagnostics.push(diagnose("bad-frontmatter", this.#source.locator.range(start, end), message, hint));
  }
}

function quotedAmong(parts: Iterable<readonly [string | number, Converted]>): Quoted | undefined {
  const marked = [...parts].filter(([, { quoted }]) => quoted);
  return marked.length > 0
    ? Object.fromEntries(marked.map(([key, { quoted }]) => [key, quoted ?? true]))
    : undefined;
}

function partsOf({ value, quoted }: Converted): [string, Converted][] {
  if (typeof value === "string") return [];
  return Object.entries(value).map(([key, part]) => [key, { value: part, quoted: quotedAt(quoted, key) }]);
}

/** What `<<: *a` or `<<: [*a, *b]` brings in. Of several maps, the first wins. */
function mergedEntries(converted: Converted): [string, Converted][] {
  const parts = partsOf(converted);
  return isFields(converted.value) ? parts : parts.reverse().flatMap(([, map]) => partsOf(map));
}
