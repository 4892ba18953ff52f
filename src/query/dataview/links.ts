import type { Page } from "../../brain/page.js";
import { OTHER_CHARACTERS } from "../../parser/dataview/literals.js";
import type { Link } from "../../parser/links.js";
import { RequestError } from "../../platform/errors.js";
import { stemOf } from "../../platform/paths.js";
import type { Context } from "../context.js";
import { readLink } from "../read-value.js";
import type { LinkValue } from "../value.js";

export interface DataviewLink extends LinkValue {
  /** The label, if one was given. */
  readonly display?: string | undefined;
}

/** All that Dataview keeps of a heading. */
export function wordsOf(heading: string): string {
  return heading.replace(OTHER_CHARACTERS, " ").trim();
}

export function linkOf(
  parts: Pick<DataviewLink, "page" | "target" | "anchor" | "display" | "isEmbed">,
): DataviewLink {
  const { page, target, display, isEmbed = false } = parts;
  const anchor = parts.anchor.startsWith("^") ? parts.anchor : wordsOf(parts.anchor);
  const label =
    display || [stemOf(page?.path ?? target), anchor.replace("^", "")].filter(Boolean).join(" > ");
  return { type: "link", page, target, anchor, label, display, isEmbed };
}

export function linkToPage(page: Page, anchor = ""): DataviewLink {
  return linkOf({ page, target: page.path, anchor });
}

/** The path of the page that `this` and `[[]]` mean. */
export function homeOf({ home }: Context): string {
  if (home === "") throw new RequestError("The query refers to its own page, so give that as `path`.");
  return home;
}

/** Reads `[[name#heading|label]]` in the file `from`. Its target stays as typed. */
export function typedLink(typed: string, from: string, context: Context): DataviewLink {
  const inner = typed.slice(typed.indexOf("[") + 2, -2);
  if (["", "#"].includes(inner.trim())) {
    const target = from || homeOf(context);
    return linkOf({ page: context.reader.page(target), target, anchor: "" });
  }
  const link = readLink(typed, from, context);
  if (!link) return linkOf({ page: undefined, target: inner, anchor: "" });
  return linkOf({ ...link, display: inner.includes("|") ? link.label : undefined });
}

/** The target of a link that a page holds is the whole path. */
export function withWholePath(link: DataviewLink): DataviewLink {
  return link.page ? { ...link, target: link.page.path } : link;
}

export function linksIn(links: readonly Link[], from: Page, context: Context): DataviewLink[] {
  context.budget.spend(links.length * 10);
  return links.map((link) => {
    const { target, anchor, label, isEmbed } = link;
    const [page] = context.links.targetsOf(link, from);
    return linkOf({ page, target: page?.path ?? target, anchor, display: label || undefined, isEmbed });
  });
}

/** The pages that link to this one, which may be among them. */
export function pagesLinkingTo(page: Page, { links, budget }: Context): readonly Page[] {
  const others = links.backlinksOf(page);
  budget.spend(others.length + page.links.length);
  const linksToItself = page.links.some(
    (link) => link.target !== "" && links.targetsOf(link, page)[0] === page,
  );
  return linksToItself ? [...others, page] : others;
}
