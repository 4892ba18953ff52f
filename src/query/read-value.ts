import type { Page } from "../brain/page.js";
import { amountOf, numbersIn } from "../parser/amount.js";
import { pathLink, splitWikiLink, wikiLink } from "../parser/links.js";
import { type FieldValue, isFields } from "../parser/yaml-fields.js";
import { stemOf } from "../platform/paths.js";
import { nameKey, quote, quoteAll } from "../platform/text.js";
import { type Context, oncePerQuery } from "./context.js";
import { durationIn } from "./duration.js";
import { type LinkValue, MISSING, mapOf, type Value } from "./value.js";

const LONGEST_NUMBER_OR_DATE = 60;
/** A column of amounts or ids repeats nothing, and a map of them all costs more than it saves. */
const REMEMBERED_SCALARS = 2_000;
/** Longer than any path with its label. The link graph remembers each target that it is asked for. */
const LONGEST_LINK = 5_000;
const WHOLE_LINK = /^(!?)(?:\[\[([^[\]\n]+)\]\]|\[([^[\]\n]*)\]\((?:<([^<>\n]+)>|([^\s()]+))\))$/;

/** Types what a page holds by its looks. `from` is the path that its links start from. */
export function readValue(stored: FieldValue | undefined, from: string, context: Context): Value {
  if (!stored) return MISSING;
  if (typeof stored === "string") return readLink(stored, from, context) ?? readText(stored, context);
  if (!isFields(stored)) return { type: "list", items: stored.map((item) => readValue(item, from, context)) };
  return mapOf(Object.entries(stored).map(([key, item]) => [key, readValue(item, from, context)]));
}

/** For text in which brackets make no link. */
export function readText(typed: string, context: Context): Value {
  const items = numbersIn(typed.trim())?.map((item) => readScalar(item, context));
  return items ? { type: "list", items, typed } : readScalar(typed, context);
}

/** A boolean, a number, a date or a duration, or else text. Equal texts give one object, which is then tested once. */
export const readScalar = oncePerQuery((typed: string, { clock }): Value => {
  if (typed.length > LONGEST_NUMBER_OR_DATE) return { type: "text", value: typed };
  const text = typed.trim();
  if (/^(true|false)$/i.test(text)) return { type: "boolean", value: text.length === 4, typed };
  const amount = amountOf(text);
  if (amount) return { type: "number", value: amount.value, currency: amount.currency, typed };
  return clock.read(text) ?? durationIn(typed) ?? { type: "text", value: typed };
}, REMEMBERED_SCALARS);

/** Text that is one wiki link, or one Markdown link into the brain, and nothing else. */
export function readLink(typed: string, from: string, context: Context): LinkValue | undefined {
  const [, embed, inner, label, bracketed, href] =
    (typed.length <= LONGEST_LINK && typed.includes("[") && WHOLE_LINK.exec(typed.trim())) || [];
  if (embed === undefined) return undefined;
  const page = context.reader.page(from);
  const dialect = page?.dialect;
  const link = inner === undefined ? pathLink(bracketed ?? href ?? "") : wikiLink(inner, dialect);
  if (!link) return undefined;
  const pages = context.links.targetsOf(link, page ?? ({ path: from } as Page));
  if (pages.length > 1) {
    const paths = quoteAll(pages.slice(0, 5).map(({ path }) => path));
    context.notes.add(`${quote(typed)} could be any of ${paths}, and is taken for the first.`);
  }
  return {
    type: "link",
    page: link.target === "" ? page : pages[0],
    target: link.target,
    anchor: link.anchor,
    label: inner === undefined ? label || link.target : splitWikiLink(inner, dialect).label,
    isEmbed: embed === "!",
    typed,
  };
}

/** What a link is called, whatever its label: `[[people/Ada|her]]` is `Ada`. An alias gives way to its page's name. */
export function nameOfLink({ page, target, label, typed }: LinkValue): string {
  const name = stemOf(target) || label;
  if (!page) return name;
  if (typed === undefined) return page.title;
  const stem = stemOf(page.path);
  if (name === stem) return name;
  const key = nameKey(name);
  const isAlias = key !== nameKey(stem) && page.aliases.some((alias) => nameKey(alias) === key);
  return isAlias || target === "" ? stem : name;
}
