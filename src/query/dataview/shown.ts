import { WIKI_LINK } from "../../parser/links.js";
import type { Context } from "../context.js";
import { formatDate } from "../format.js";
import type { Scope } from "../language.js";
import { readLink } from "../read-value.js";
import type { LinkValue, TextValue, Value } from "../value.js";
import { normalized } from "./dates.js";
import type { DataviewLink } from "./links.js";
import { asPart, DATAVIEW_NOTATION, type Notation, toText } from "./to-text.js";

/** A result has ISO dates, as a view has. Commas part the items of a list, so an item with its own is quoted. */
const IN_A_RESULT: Notation = {
  date: formatDate,
  link: (link) => DATAVIEW_NOTATION.link(withTarget(link)),
  part: (text) => (/^\s*$|,\s/.test(text) ? `"${text}"` : text),
};

/**
 * A value as a cell holds it. Left as they are, lists would lose their nulls and their nesting and objects their keys,
 * and the lists in two columns of a group would no longer line up.
 */
export function shown(value: Value, { row, context }: Scope): Value {
  const written = (part: Value, write: typeof asPart): Value => {
    if (part.type === "boolean" || part.type === "number" || part.type === "date") return part;
    if (part.type === "link") return withTarget(part);
    return withLinkedPages(write(part, context, IN_A_RESULT), row.path || context.home, context);
  };
  if (value.type === "missing") return value;
  if (value.type === "duration") return normalized(value);
  if (value.type !== "list") return written(value, toText);
  const write = value.items.length > 1 || value.items[0]?.type === "list" ? asPart : toText;
  return { type: "list", items: value.items.map((item) => written(item, write)) };
}

/** A link to no page is shown by its label, which alone would not tell what it is to. */
function withTarget(link: DataviewLink): LinkValue {
  const { page, display, target } = link;
  return page || !display || display === target ? link : { ...link, label: `${display} (${target})` };
}

/** A text whose wiki links are shown with their paths. `from` is the file that they start from. */
export function withLinkedPages(text: string, from: string, context: Context): TextValue {
  const linked = [...text.matchAll(WIKI_LINK)].flatMap(([typed, inner = ""]) => {
    const page = readLink(typed, from, context)?.page;
    return page ? [[inner, page] as const] : [];
  });
  return { type: "text", value: text, ...(linked.length > 0 && { linkedPages: new Map(linked) }) };
}
