import { isScalar, type Node } from "yaml";
import { LIMITS } from "../../platform/limits.js";
import type { Hint } from "../../platform/suggest.js";
import { type Diagnostic, diagnose, ParseError, type Range } from "../diagnostic.js";
import type { Expression } from "../expression.js";
import { parseFormulaSource } from "../formula/parse.js";
import { type BaseDocument, QUOTE_IT } from "./document.js";

/** A formula, a filter or a property. Each has its own errors, so that one spoils only the views that need it. */
export interface Part {
  /** A formula as typed, or a property's full name: `note.status`. */
  readonly text: string;
  /** Null, where it has errors. */
  readonly expression: Expression;
  readonly diagnostics: readonly Diagnostic[];
}

function unreadablePart(at: Range, message: string, hint?: Hint): Part {
  return { ...nullPart(at), diagnostics: [diagnose("bad-base", at, message, hint)] };
}

function nullPart(at: Range): Part {
  return { text: "", expression: { ...at, kind: "literal", type: "missing", text: "null" }, diagnostics: [] };
}

/** Obsidian saves a formula that is not yet filled in. `at` is its key. */
export function readFormula(node: Node | undefined, at: Range, document: BaseDocument): Part {
  if (!node) return nullPart(at);
  const range = document.rangeOf(node);
  if (node.tag?.startsWith("!"))
    return unreadablePart(range, "YAML takes the `!` before this for a tag, and drops it.", QUOTE_IT);
  if (!isScalar(node))
    return unreadablePart(range, "YAML does not read this as the text of a formula.", QUOTE_IT);
  const source = document.formulaIn(node);
  if (source.text.trim() === "") return nullPart(at);
  const diagnostics: Diagnostic[] = [];
  const expression = parseFormulaSource(source, "bad-base", diagnostics) ?? nullPart(range).expression;
  return { text: source.text.trim(), expression, diagnostics };
}

const GROUPS = new Map(Object.entries({ and: "all", or: "any", not: "none" }));

/** The filters that a row must all pass. An empty filter or group is none. */
export function readFilters(node: Node | undefined, document: BaseDocument, depth = 0): Part[] {
  return document.itemsOf(node).flatMap((item) => (item ? readFilter(item, document, depth) : []));
}

function readFilter(node: Node, document: BaseDocument, depth: number): Part[] {
  const range = document.rangeOf(node);
  if (depth > LIMITS.nesting)
    throw new ParseError(
      "bad-base",
      range,
      `Filters nest more than ${LIMITS.nesting} deep, which is the limit.`,
    );
  const entries = document.entriesOf(node);
  if (!entries)
    return [readFormula(node, range, document)].filter(
      ({ text, diagnostics }) => text || diagnostics.length > 0,
    );

  return entries.flatMap(({ key, at, value }) => {
    const operator = GROUPS.get(key);
    if (!operator)
      return unreadablePart(
        at,
        "A group of filters starts with `and`, `or` or `not`.",
        `if this is a formula, ${QUOTE_IT}`,
      );
    const members = document
      .itemsOf(value)
      .map((item) => (item ? readFilter(item, document, depth + 1) : []));
    if (key === "and") return members.flat();
    const parts = members.filter(({ length }) => length > 0).map((member) => grouped("and", member, range));
    return parts.length > 0 ? grouped(key, parts, range) : [];
  });
}

function grouped(key: string, parts: readonly Part[], at: Range): Part {
  const [only] = parts;
  if (only && parts.length === 1 && key !== "not") return only;
  return {
    text: `${key}: ${parts.map(({ text }) => text).join(", ")}`,
    expression: {
      ...at,
      kind: "operator",
      operator: GROUPS.get(key) ?? key,
      operands: parts.map(({ expression }) => expression),
    },
    diagnostics: parts.flatMap(({ diagnostics }) => diagnostics),
  };
}

/** A name without `file.` or `formula.` is a key of the front matter, whatever characters it has. */
export function fullName(property: string): string {
  return /^(note|file|formula)\./.test(property) ? property : `note.${property}`;
}

export function propertyPart(property: string | undefined, at: Range): Part {
  if (!property) return unreadablePart(at, "The name of a property should stand here.");
  const text = fullName(property);
  const dot = text.indexOf(".");
  const object: Expression = { ...at, kind: "name", name: text.slice(0, dot) };
  return {
    text,
    expression: { ...at, kind: "member", object, name: { ...at, text: text.slice(dot + 1) } },
    diagnostics: [],
  };
}
