import type { Part } from "./package.js";
import { child, type Element, findAll, valueAt } from "./xml.js";

const LEVELS = 9;
const BODY_TEXT = 9;
const ROMAN = {
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
};

/** What a Word paragraph's properties and styles make of it. Word stores no list numbers, so they are counted here. */
export class WordStyles {
  readonly #styles: ReadonlyMap<string | undefined, Element>;
  readonly #lists: ReadonlyMap<string | undefined, Element>;
  readonly #definitions: ReadonlyMap<string | undefined, Element>;
  /** Lists of one definition go on counting from each other. */
  readonly #counts = new Map<Element, number[]>();
  readonly #restarted = new Set<Element>();

  constructor(main: Part) {
    const index = (root: Element | undefined, name: string, key: string): Map<string | undefined, Element> =>
      new Map(findAll(root, name).map((element) => [element.attributes[key], element]));
    const numbering = main.byType("numbering")[0]?.read();
    this.#styles = index(main.byType("styles")[0]?.read(), "style", "styleId");
    this.#lists = index(numbering, "num", "numId");
    this.#definitions = index(numbering, "abstractNum", "abstractNumId");
  }

  /** The built-in styles have English names in the file, whatever language Word shows them in. */
  headingDepth(paragraph: Element): number | undefined {
    for (const source of this.#cascade(paragraph)) {
      const level = valueAt(source, "pPr", "outlineLvl");
      if (level !== undefined) return Number(level) < BODY_TEXT ? Math.max(Number(level), 0) + 1 : undefined;
      const style = valueAt(source, "pPr", "pStyle");
      const name = valueAt(source, "name") ?? (this.#styles.has(style) ? "" : style);
      const match = /^(?:title|heading ?([1-9]))$/i.exec(name ?? "");
      if (match) return Number(match[1] ?? 1);
    }
    return undefined;
  }

  /** Counts the paragraph if it is in a list. The label is such as `4.2` or `(a)`, and `-` for a bullet. */
  nextItem(paragraph: Element): { level: number; label: string } | undefined {
    const cascade = this.#cascade(paragraph);
    const property = (name: string): string | undefined =>
      cascade.map((source) => valueAt(source, "pPr", "numPr", name)).find((value) => value !== undefined);
    const list = this.#lists.get(property("numId"));
    const definition = list && this.#definitionOf(list);
    const level = Number(property("ilvl") ?? 0);
    if (!definition || !Number.isInteger(level) || level < 0 || level >= LEVELS) return undefined;
    const at = (parent: Element, name: string, index: number): Element | undefined =>
      parent.children.find((one) => one.name === name && one.attributes.ilvl === String(index));
    const setting = (index: number, name: string): string | undefined =>
      valueAt(at(list, "lvlOverride", index), "lvl", name) ?? valueAt(at(definition, "lvl", index), name);
    const startOf = (index: number): number => Number(setting(index, "start") ?? 1);

    const counts = (this.#counts.get(definition) ?? []).slice(0, level + 1);
    for (let above = 0; above < level; above++) counts[above] ??= startOf(above);
    const restart = child(at(list, "lvlOverride", level), "startOverride");
    const restartsNow = restart && !this.#restarted.has(restart);
    counts[level] = restartsNow ? Number(restart.attributes.val) : (counts[level] ?? startOf(level) - 1) + 1;
    if (restart) this.#restarted.add(restart);
    this.#counts.set(definition, counts);

    if (setting(level, "numFmt") === "bullet") return { level, label: "-" };
    const isLegal = child(at(definition, "lvl", level), "isLgl") !== undefined;
    const label = (setting(level, "lvlText") ?? "").replace(/%([1-9])/g, (_, place: string) => {
      const index = Number(place) - 1;
      return numeral(counts[index] ?? 1, isLegal ? "decimal" : setting(index, "numFmt"));
    });
    return label.trim() === "" ? undefined : { level, label };
  }

  /** A definition may only point to a list style, whose own list has the levels. */
  #definitionOf(list: Element): Element | undefined {
    const own = this.#definitions.get(valueAt(list, "abstractNumId"));
    const style = this.#styles.get(valueAt(own, "numStyleLink") ?? "");
    const linked = this.#lists.get(valueAt(style, "pPr", "numPr", "numId") ?? "");
    return this.#definitions.get(valueAt(linked, "abstractNumId") ?? "") ?? own;
  }

  /** The paragraph, its style, and those that it is based on. */
  #cascade(paragraph: Element): Element[] {
    const sources = [paragraph];
    let style = this.#styles.get(valueAt(paragraph, "pPr", "pStyle") ?? "");
    for (; style && !sources.includes(style); style = this.#styles.get(valueAt(style, "basedOn") ?? ""))
      sources.push(style);
    return sources;
  }
}

function numeral(count: number, format = "decimal"): string {
  if (format === "none") return "";
  if (format === "decimalZero") return String(count).padStart(2, "0");
  if (!/^(?:upper|lower)/.test(format) || !(count >= 1 && count < 4000)) return String(count);
  const letter = String.fromCharCode(97 + ((count - 1) % 26));
  const text = format.endsWith("Roman") ? roman(count) : letter.repeat(Math.ceil(count / 26));
  return format.startsWith("upper") ? text.toUpperCase() : text;
}

function roman(count: number): string {
  const [letters, value] = Object.entries(ROMAN).find(([, worth]) => worth <= count) ?? [];
  return value ? letters + roman(count - value) : "";
}
