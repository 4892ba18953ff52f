import type { LinkGraph } from "../../brain/links/link-graph.js";
import type { Page } from "../../brain/page.js";
import type { Link } from "../../parser/links.js";
import { isBaseName } from "../../platform/paths.js";
import type { Context } from "../context.js";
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
  const text = stringOf(value, context.budget);
  context.budget.spend(RESOLVING_STEPS);
  const link = readLink(text, row.path, context) ?? readLink(`[[${text}]]`, row.path, context);
  return link && { ...link, typed: undefined };
}

export function withDisplay(link: LinkValue, display: Value | undefined, context: Context): BasesLink {
  const label = display && display.type !== "missing" ? stringOf(display, context.budget) : undefined;
  const { page, target, anchor } = link;
  return { type: "link", page, target, anchor, label: label || link.label, display: label };
}

export function hasLink({ page }: LinkValue, other: Value, scope: Scope): boolean {
  const wanted = linkFrom(other, scope);
  const sources = wanted && sourcesIn(scope.context).get(destinationOf(wanted.page, wanted.target));
  return Boolean(page && sources?.has(page.path));
}

export function backlinksOf(page: Page, context: Context): LinkValue[] {
  const sources = sourcesIn(context).get(destinationOf(page, page.path))?.values() ?? [];
  return [...sources]
    .filter(({ path }) => path !== page.path)
    .map((source) => pageLink(source, shortName(source.path)));
}

/** A base is known by its name, like an attachment or a page that is not yet written. */
function destinationOf(page: Page | undefined, target: string): string {
  return page && !isBaseName(page.path) ? `/${page.path}` : shortName(target).toLowerCase();
}

/** For each destination, the pages that link to it, by path. */
type Sources = Map<string, Map<string, Page>>;

const sourcesByGraph = new WeakMap<LinkGraph, Sources>();

/** Without this index, each row would go through all the links of a hub. */
function sourcesIn({ links, pages }: Context): Sources {
  let sources = sourcesByGraph.get(links);
  if (sources) return sources;
  sources = new Map();
  for (const page of pages) {
    for (const link of page.links) {
      const destination = destinationOf(links.targetsOf(link, page)[0], link.target);
      sources.set(destination, (sources.get(destination) ?? new Map<string, Page>()).set(page.path, page));
    }
  }
  sourcesByGraph.set(links, sources);
  return sources;
}
