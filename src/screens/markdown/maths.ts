import { type DefaultTreeAdapterTypes, parseFragment } from "parse5";
import temml from "temml";
import { element } from "../markup.js";
import type { Markup } from "../shapes.js";

const MAX_CHARACTERS = 4_000;
/** Macros can multiply a formula's length. */
const MAX_EXPANSIONS = 200;
const MAX_MATHML = 100_000;

/** `$…$` or `$$…$$` as MathML, or as it was typed if it cannot be read. */
export function showMaths(typed: string): Markup {
  const isDisplayed = typed.startsWith("$$");
  const tex = (isDisplayed ? typed.slice(2, -2) : typed.slice(1, -1)).replace(/\n[ \t]+/g, "\n");
  const mathMl = tex.length <= MAX_CHARACTERS ? toMathMl(tex, isDisplayed) : undefined;
  if (mathMl === undefined || mathMl.length > MAX_MATHML) return element("code", {}, typed);
  const attributes = isDisplayed ? { class: "maths scroller", tabindex: "0" } : {};
  return element(
    "span",
    { title: tex.trim(), ...attributes },
    ...parseFragment(mathMl).childNodes.flatMap(toMarkup),
  );
}

function toMathMl(tex: string, displayMode: boolean): string | undefined {
  try {
    return temml.renderToString(tex, {
      displayMode,
      throwOnError: true,
      maxExpand: MAX_EXPANSIONS,
      maxSize: [20, 200],
    });
  } catch {
    return undefined;
  }
}

function toMarkup(node: DefaultTreeAdapterTypes.ChildNode): Markup[] {
  if ("value" in node) return [node.value];
  if (!("tagName" in node)) return [];
  const children = node.childNodes.flatMap(toMarkup);
  // `\ref` makes a link to an id, and neither belongs in the app's document.
  const attributes = node.attrs.filter(({ name }) => name !== "href" && name !== "id");
  return [
    element(
      node.tagName,
      Object.fromEntries(attributes.map(({ name, value }) => [name, value])),
      ...children,
    ),
  ];
}
