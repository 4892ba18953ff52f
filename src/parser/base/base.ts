import type { Node } from "yaml";
import { didYouMean } from "../../platform/suggest.js";
import { quote } from "../../platform/text.js";
import { type Diagnostic, diagnose, ParseError, type Position, type Range } from "../diagnostic.js";
import type { Name } from "../expression.js";
import { BaseDocument, type Entry } from "./document.js";
import { fullName, type Part, propertyPart, readFilters, readFormula } from "./part.js";

/** An Obsidian base. What only concerns its looks is left out. */
export interface BaseSyntax {
  readonly filters: readonly Part[];
  readonly formulas: ReadonlyMap<string, Part>;
  readonly summaries: ReadonlyMap<string, Part>;
  /** By a property's full name. */
  readonly displayNames: ReadonlyMap<string, string>;
  /** At least one. */
  readonly views: readonly BaseView[];
  /** Those that concern every view, and are in no part. */
  readonly diagnostics: readonly Diagnostic[];
}

export interface BaseView {
  readonly name: string;
  readonly filters: readonly Part[];
  readonly columns: readonly Part[];
  readonly sort: readonly Ordering[];
  readonly groupBy: Ordering | undefined;
  /** The only groups that are shown, in order. The group with no value is empty text. */
  readonly groupOrder: readonly string[] | undefined;
  readonly summaries: readonly { readonly property: Part; readonly summary: Name }[];
  readonly limit: number | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

export interface Ordering {
  readonly property: Part;
  readonly isDescending: boolean;
}

const DEFAULT_VIEW: BaseView = {
  name: "Table",
  filters: [],
  columns: [],
  sort: [],
  groupBy: undefined,
  groupOrder: undefined,
  summaries: [],
  limit: undefined,
  diagnostics: [],
};

/** Reads the text of a `.base` file or a `base` fence, which starts at `origin`. */
export function parseBase(text: string, origin: Position): BaseSyntax {
  try {
    return readBase(new BaseDocument(text, origin));
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    const none = new Map<string, never>();
    return {
      filters: [],
      formulas: none,
      summaries: none,
      displayNames: none,
      views: [DEFAULT_VIEW],
      diagnostics: [error.diagnostic],
    };
  }
}

/** The base or the view that is being read. */
interface Reading {
  readonly document: BaseDocument;
  readonly diagnostics: Diagnostic[];
}

function readBase(document: BaseDocument): BaseSyntax {
  const reading: Reading = { document, diagnostics: [] };
  const keys = keysOf(document.root, ["filters", "formulas", "summaries", "properties", "views"], reading);
  const formulasIn = (key: string): Map<string, Part> =>
    new Map(
      entriesOf(keys.get(key), reading).map(({ key, at, value }) => [key, readFormula(value, at, document)]),
    );
  const views = document.itemsOf(keys.get("views")).flatMap((node) => (node ? readView(node, document) : []));
  return {
    filters: readFilters(keys.get("filters"), document),
    formulas: formulasIn("formulas"),
    summaries: formulasIn("summaries"),
    displayNames: readDisplayNames(keys, document),
    views: views.length > 0 ? views : [DEFAULT_VIEW],
    diagnostics: reading.diagnostics,
  };
}

/** Early bases have them under `display`. */
function readDisplayNames(keys: Keys, document: BaseDocument): Map<string, string> {
  const entriesIn = (node: Node | undefined): Entry[] => (node && document.entriesOf(node)) ?? [];
  const names = new Map<string, string>();
  for (const { key, value } of [keys.get("display"), keys.get("properties")].flatMap(entriesIn)) {
    const name = document.textOf(entriesIn(value).find(({ key }) => key === "displayName")?.value ?? value);
    if (name) names.set(fullName(key), name);
  }
  return names;
}

function readView(node: Node, document: BaseDocument): BaseView {
  const reading: Reading = { document, diagnostics: [] };
  const keys = keysOf(node, ["filters", "order", "sort", "groupBy", "summaries", "limit"], reading);
  const listed = (key: string): Node[] => document.itemsOf(keys.get(key)).flatMap((item) => item ?? []);
  const textsIn = (item: Node | undefined): string[] =>
    document.itemsOf(item).map((inner) => document.textOf(inner) ?? "");
  return {
    name: document.textOf(keys.get("name")) ?? document.textOf(keys.get("type")) ?? DEFAULT_VIEW.name,
    filters: readFilters(keys.get("filters"), document),
    columns: listed("order").map((item) => propertyPart(document.textOf(item), document.rangeOf(item))),
    sort: listed("sort").map((item) => readOrdering(item, reading)),
    groupBy: listed("groupBy").map((item) => readOrdering(item, reading))[0],
    groupOrder:
      keys.get("groupOrder") &&
      document.itemsOf(keys.get("groupOrder")).map((item) => textsIn(item).join(", ")),
    summaries: entriesOf(keys.get("summaries"), reading).flatMap(({ key, at, value }) =>
      value
        ? {
            property: propertyPart(key, at),
            summary: { text: document.textOf(value) ?? "", ...document.rangeOf(value) },
          }
        : [],
    ),
    limit: readLimit(keys.get("limit"), reading),
    diagnostics: reading.diagnostics,
  };
}

/** Early bases say `column` for `property`. */
function readOrdering(node: Node, reading: Reading): Ordering {
  const { document } = reading;
  const keys: Keys =
    document.textOf(node) === undefined
      ? keysOf(node, ["direction"], reading)
      : new Map([["property", node]]);
  const [property, direction] = [keys.get("property") ?? keys.get("column"), keys.get("direction")];
  const word = document.textOf(direction)?.toUpperCase();
  if (direction && word !== "ASC" && word !== "DESC")
    report(document.rangeOf(direction), "A direction is `ASC` or `DESC`.", reading);
  return {
    property: propertyPart(document.textOf(property), document.rangeOf(property ?? node)),
    isDescending: word === "DESC",
  };
}

/** Obsidian takes 0 for no limit. */
function readLimit(node: Node | undefined, reading: Reading): number | undefined {
  if (!node) return undefined;
  const text = reading.document.textOf(node) ?? "";
  if (!/^\d+$/.test(text)) report(reading.document.rangeOf(node), "A limit is a whole number.", reading);
  return Number(text) || undefined;
}

type Keys = ReadonlyMap<string, Node | undefined>;

/** Plug-ins add keys of their own, so only one that looks like a typo for one of `wanted` is reported. */
function keysOf(node: Node | undefined, wanted: readonly string[], reading: Reading): Keys {
  const entries = entriesOf(node, reading);
  const keys = new Map(entries.map(({ key, value }) => [key, value]));
  const absent = wanted.filter((key) => !keys.has(key));
  for (const { key, at } of entries) {
    const hint = wanted.includes(key) ? undefined : didYouMean(key, absent);
    if (hint)
      reading.diagnostics.push(diagnose("ignored-key", at, `The key ${quote(key)} is ignored.`, hint));
  }
  return keys;
}

function entriesOf(node: Node | undefined, reading: Reading): Entry[] {
  const entries = node ? reading.document.entriesOf(node) : [];
  if (node && !entries)
    report(reading.document.rangeOf(node), "Lines of `key: value` should stand here.", reading);
  const seen = new Set<string>();
  for (const { key, at } of entries ?? []) {
    if (seen.has(key)) report(at, `${quote(key)} is given twice.`, reading);
    seen.add(key);
  }
  return entries ?? [];
}

function report(at: Range, message: string, { diagnostics }: Reading): void {
  diagnostics.push(diagnose("bad-base", at, message));
}
