import { LRUCache } from "lru-cache";
import type { Page } from "../brain/page.js";
import { amountOf } from "../parser/amount.js";
import { pathLink, splitWikiLink, wikiLink } from "../parser/links.js";
import { type FieldValue, isFields } from "../parser/yaml-fields.js";
import { stemOf } from "../platform/paths.js";
import { nameKey, quote, quoteAll } from "../platform/text.js";
import type { Clock } from "./clock.js";
import type { Context } from "./context.js";
import { type LinkValue, MISSING, mapOf, type Value } from "./value.js";

const LONGEST_NUMBER_OR_DATE = 60;
/** Longer than any path with its label. The link graph remembers each target that it is asked for. */
const LONGEST_LINK = 5_000;
const WHOLE_LINK = /^(!?)(?:\[\[([^[\]\n]+)\]\]|\[([^[\]\n]*)\]\((?:<([^<>\n]+)>|([^\s()]+))\))$/;

/** Types what a page holds by its looks. `from` is the path that its links start from. */
export function readValue(stored: FieldValue | undefined, from: string, context: Context): Value {
  if (!stored) return MISSING;
  if (typeof stored === "string") return readLink(stored, from, context) ?? readScalar(stored, context.clock);
  if (!isFields(stored)) return { type: "list", items: stored.map((item) => readValue(item, from, context)) };
  return mapOf(Object.entries(stored).map(([key, item]) => [key, readValue(item, from, context)]));
}

const scalars = new WeakMap<Clock, LRUCache<string, Value>>();

/** A boolean, a date or a number, or else text. */
export function readScalar(typed: string, clock: Clock): Value {
  if (typed.length > LONGEST_NUMBER_OR_DATE) return { type: "text", value: typed };
  let known = scalars.get(clock);
  if (!known) {
    known = new LRUCache<string, Value>({ max: 10_000 });
    scalars.set(clock, known);
  }
  let value = known.get(typed);
  if (!value) {
    value = typeOfText(typed, clock);
    known.set(typed, value);
  }
  return value;
}

function typeOfText(typed: string, clock: Clock): Value {
  const text = typed.trim();
  if (/^(true|false)$/i.test(text)) return { type: "boolean", value: text.length === 4, typed };
  const amount = amountOf(text);
  return amount ? { type: "number", ...amount, typed } : (clock.read(text) ?? { type: "text", value: typed });
}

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
