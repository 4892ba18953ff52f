import { type Alias, isAlias, isMap, isScalar, isSeq, type Node, type Scalar, visit } from "yaml";
import { LIMITS } from "../../platform/limits.js";
import { formatNumber } from "../../platform/text.js";
import { ParseError, type Position, type Range } from "../diagnostic.js";
import type { FormulaSource } from "../formula/parse.js";
import { parseYaml } from "../front-matter/yaml.js";
import { Locator, placedAt } from "../ranges.js";

export const QUOTE_IT = "put the whole value in single quotes";

export interface Entry {
  readonly key: string;
  readonly at: Range;
  /** Nothing, where the key has no value. */
  readonly value: Node | undefined;
}

/** The YAML of a base, with its aliases followed and its size bounded. Ranges are in the clean text of its file. */
export class BaseDocument {
  readonly root: Node | undefined;
  readonly #text: string;
  readonly #origin: Position;
  readonly #locator: Locator;
  readonly #targets = new Map<Alias, Node | undefined>();
  #charactersRead = 0;

  /** `origin` is where the text starts. In a quote or a list, every line of it starts in that column. */
  constructor(typed: string, origin: Position) {
    // What is pasted from a web page has no-break spaces where YAML needs plain ones.
    const text = typed.replace(/^[ \u00a0-]*(?:[\w.]+:\u00a0)?/gm, (start) =>
      start.replaceAll("\u00a0", " "),
    );
    this.#text = text;
    this.#origin = origin;
    this.#locator = new Locator(text, text);
    const document = text.length <= LIMITS.baseCharacters ? parseYaml(text) : undefined;
    if (!document) throw this.#tooLarge();
    const [error] = document.errors;
    if (error) {
      const at = this.#range(error.pos[0], Math.min(error.pos[1], text.length));
      throw new ParseError(
        "bad-base",
        at,
        `The YAML cannot be read: ${error.message}.`,
        error.code === "TAB_AS_INDENT" ? "indent with spaces" : `if that is a formula, ${QUOTE_IT}`,
      );
    }
    // The library's own `resolve` reads the whole document for each alias.
    const anchored = new Map<string, Node>();
    visit(document, {
      Alias: (_, alias) => void this.#targets.set(alias, anchored.get(alias.source)),
      Value: (_, node) => void (node.anchor && anchored.set(node.anchor, node)),
    });
    this.root = this.#read(document.contents);
  }

  /** Nothing, if the node is no map. */
  entriesOf(node: Node): Entry[] | undefined {
    if (!isMap<Node, Node | null>(node)) return undefined;
    return this.#bounded(node, node.items).map(({ key, value }) => ({
      key: this.textOf(this.#read(key)) ?? "",
      at: this.rangeOf(key ?? node),
      value: this.#read(value),
    }));
  }

  /** Anything but a list is taken for a list of one. */
  itemsOf(node: Node | undefined): (Node | undefined)[] {
    if (!isSeq<Node>(node)) return node ? [node] : [];
    return this.#bounded(node, node.items).map((item) => this.#read(item));
  }

  textOf(node: Node | undefined): string | undefined {
    return isScalar(node) ? node.source : undefined;
  }

  rangeOf({ range }: Node): Range {
    const [start = 0, end = 0] = range ?? [];
    return this.#range(start, start + this.#text.slice(start, end).trimEnd().length);
  }

  formulaIn(scalar: Scalar): FormulaSource {
    const offsets = typedOffsets(this.#text, scalar);
    const offsetAt = (index: number): number => offsets[Math.min(index, offsets.length - 1)] ?? 0;
    return {
      text: scalar.source ?? "",
      hasInputs: false,
      rangeOf: ({ start, end }) =>
        this.#range(offsetAt(start), end > start ? offsetAt(end - 1) + 1 : offsetAt(start)),
    };
  }

  #read(given: Node | null): Node | undefined {
    const node = isAlias(given) ? this.#targets.get(given) : given;
    if (given && !node)
      throw new ParseError("bad-base", this.rangeOf(given), "YAML takes this `*` for an alias.", QUOTE_IT);
    // An alias can be read any number of times.
    this.#charactersRead += 1 + (this.textOf(node ?? undefined)?.length ?? 0);
    if (this.#charactersRead > LIMITS.baseCharacters) throw this.#tooLarge();
    const isNull =
      isScalar(node) && node.type === "PLAIN" && !node.tag && /^(|~|null)$/i.test(node.source ?? "");
    return node && !isNull ? node : undefined;
  }

  #bounded<Item>(node: Node, items: Item[]): Item[] {
    if (items.length <= LIMITS.baseEntries) return items;
    throw new ParseError(
      "bad-base",
      this.rangeOf(node),
      `A list or map in a base has at most ${LIMITS.baseEntries} entries.`,
    );
  }

  #tooLarge(): ParseError {
    const message = `The base nests too deeply, or is over the limit of ${formatNumber(LIMITS.baseCharacters)} characters.`;
    return new ParseError("bad-base", this.#range(0, 0), message);
  }

  #range(start: number, end: number): Range {
    return placedAt(this.#origin, this.#locator.range(start, end));
  }
}

/** Where each character of a scalar's value was typed. Quotes, escapes and folded lines come between them. */
function typedOffsets(yaml: string, { source = "", type, range }: Scalar): number[] {
  const [start = 0, end = 0] = range ?? [];
  const offsets: number[] = [];
  let at = type === "PLAIN" ? start : (type?.startsWith("BLOCK") ? yaml.indexOf("\n", start) : start) + 1;
  for (const character of source.split("")) {
    while (at < end && yaml[at] !== character && /[\s\\']/.test(yaml.charAt(at))) at++;
    offsets.push(Math.min(at++, end - 1));
  }
  return offsets;
}
