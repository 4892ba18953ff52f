import type { Page } from "../../brain/page.js";
import type { Link } from "../../parser/links.js";
import { isBaseName } from "../../platform/paths.js";
import { type Context, oncePerQuery } from "../context.js";
import type { Scope } from "../language.js";
import { readLink } from "../read-value.js";
import { type LinkValue, pageLink, type Value } from "../value.js";
import { type BasesLink, failure, shortName, stringOf, typeName } from "./values.js";

/** Reading and resolving a name takes as long as this many steps. */
const RESOLVING_STEPS = 15;

export function linkValue(link: Link, from: Page, { links }: Context): LinkValue {
  const { target, anchor } = link;
  return {
    type: "link",
    page: links.targetsOf(link, from)[0],
    target,
    anchor,
    label: shortName(target) || anchor,
  };
}

/** A link, a file, or a text that names one, as a link that starts from the row. */
export function linkFrom(value: Value, { row, context }: Scope): LinkValue | undefined {
  if (value.type === "missing") return undefined;
  if (value.type === "link") return value;
  if (value.type === "list" || value.type === "map")
    throw failure(`Cannot make a link from ${typeName(value)}`);
  const text = stringOf(value);
  context.budget.spend(RESOLVING_STEPS, "resolving links");
  const link = readLink(text, row.path, context) ?? readLink(`[[${text}]]`, row.path, context);
  return link && { ...link, typed: undefined };
}

export function withDisplay(link: LinkValue, display: Value | undefined): BasesLink {
  const label = display && display.type !== "missing" ? stringOf(display) : undefined;
  const { page, target, anchor } = link;
  return { type: "link", page, target, anchor, label: label || link.label, display: label };
}

export function hasLink({ page }: LinkValue, other: Value, scope: Scope): boolean {
  const wanted = linkFrom(other, scope);
  if (!page || !wanted) return false;
  const { context } = scope;
  // Finding one page's backlinks spares resolving the links of every row.
  if (wanted.page && wanted.page !== page && !isBaseName(wanted.page.path))
    return sourcesOf(wanted.page, context).has(page);
  return destinationsIn(page, context).has(destinationOf(wanted.page, wanted.target));
}

export function backlinksOf(page: Page, context: Context): LinkValue[] {
  // The link graph knows only pages.
  const sources = isBaseName(page.path)
    ? context.pages.filter((source) => destinationsIn(source, context).has(destinationOf(page, page.path)))
    : context.links.backlinksOf(page);
  return sources.map((source) => pageLink(source, shortName(source.path)));
}

/** A base is known by its name, like an attachment or a page that is not yet written. */
function destinationOf(page: Page | undefined, target: string): string {
  return page && !isBaseName(page.path) ? `/${page.path}` : shortName(target).toLowerCase();
}

const sourcesOf = oncePerQuery((page: Page, { links }) => new Set(links.backlinksOf(page)));

const destinationsIn = oncePerQuery(
  (page: Page, { links }) =>
    new Set(page.links.map((link) => destinationOf(links.targetsOf(link, page)[0], link.target))),
);
