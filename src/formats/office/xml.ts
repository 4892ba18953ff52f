import { Parser } from "htmlparser2";
import { checkCharacters, checkCount } from "../check-limits.js";
import { damaged, tooLarge, Unreadable } from "../document.js";
import { DOCUMENT_LIMITS } from "../limits.js";

/** Names have no prefix, as Strict and Transitional files and their writers differ in namespaces. */
export interface Element {
  readonly name: string;
  /** An `id` with a prefix is `:id`, since an element may have one of each. */
  readonly attributes: Readonly<Record<string, string | undefined>>;
  readonly children: Element[];
  /** Of an element with no children. */
  text: string;
}

export interface XmlOptions {
  /** How many elements are in memory, of all parts of one file. */
  readonly tally: { elements: number };
  /** Elements of this name go to `take` and stay out of the tree, so that a long list needs little memory. */
  readonly stream?: { readonly name: string; readonly take: (element: Element) => void } | undefined;
}

const MAX_ATTRIBUTES = 1_000;

/** The root element. The parser knows no DTD, so it expands and fetches no entity. */
export function parseXml(xml: string, { tally, stream }: XmlOptions): Element {
  const top: Element = { name: "", attributes: {}, children: [], text: "" };
  const open = [top];
  let countBeforeStreamed = 0;
  let characters = 0;
  let attributeCount = 0;
  const innermost = (): Element => open.at(-1) ?? top;
  const { xmlElements, nesting } = DOCUMENT_LIMITS;
  const countElement = (): void => checkCount(++tally.elements, xmlElements, "elements");
  const onattribute = (): void => {
    if (++attributeCount > MAX_ATTRIBUTES) throw new Unreadable(damaged("an element of it has no end"));
  };
  const onopentag = (tag: string, typed: Record<string, string>): void => {
    const element = { name: localName(tag), attributes: attributesOf(typed), children: [], text: "" };
    if (element.name === stream?.name) countBeforeStreamed = tally.elements;
    // A fallback repeats the choice before it, for older programs.
    else if (element.name !== "Fallback") innermost().children.push(element);
    attributeCount = 0;
    countElement();
    if (open.push(element) > nesting) throw new Unreadable(tooLarge(`it is nested over ${nesting} deep`));
  };
  const onclosetag = (): void => {
    const element = open.pop();
    if (!element || element.name !== stream?.name) return;
    stream.take(element);
    tally.elements = countBeforeStreamed;
  };
  const ontext = (text: string): void => {
    const element = innermost();
    if (element.children.length > 0) return;
    // Each entity is a piece of its own, which takes as much memory as a small element.
    if (element.text !== "") countElement();
    element.text += text;
    characters += text.length;
    if (!stream) checkCharacters(characters);
  };
  new Parser({ onattribute, onopentag, onclosetag, ontext }, { xmlMode: true }).write(xml);
  const [root] = top.children;
  if (!root || open.length > 1) throw new Unreadable(damaged("a part of it is cut short"));
  return root;
}

function localName(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}

function attributesOf(typed: Record<string, string>): Element["attributes"] {
  const attributes: Record<string, string | undefined> = {};
  for (const name in typed) attributes[name.endsWith(":id") ? ":id" : localName(name)] = typed[name];
  return attributes;
}

/** The first child of each name in turn. */
export function child(parent: Element | undefined, ...path: string[]): Element | undefined {
  return path.reduce((element, name) => element?.children.find((one) => one.name === name), parent);
}

/** The `val` of that child, which is how most properties are written. */
export function valueAt(parent: Element | undefined, ...path: string[]): string | undefined {
  return child(parent, ...path)?.attributes.val;
}

/** The descendants with one of these names, in order, but not those inside another. */
export function findAll(parent: Element | undefined, ...names: string[]): Element[] {
  const found: Element[] = [];
  const visit = (element: Element): void => {
    if (names.includes(element.name)) found.push(element);
    else element.children.forEach(visit);
  };
  parent?.children.forEach(visit);
  return found;
}

export function isTrue(value: string | undefined): boolean {
  return value === "1" || value === "true" || value === "on";
}

/** A switch such as `<w:strike/>` is on unless its value says otherwise. */
export function isOn(element: Element | undefined): boolean {
  return element !== undefined && isTrue(element.attributes.val ?? "1");
}
