import { difference } from "es-toolkit";
import type { Snapshot } from "../brain/brain.js";
import type { Page } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import type { PageDiagnostic } from "../parser/diagnostic.js";
import { checkLinks } from "./rules/links-resolve.js";

/** The links that saving `page` in the place of `previous` has broken: its own, and those to a name or heading that it lost. */
export async function linksBrokenBy(
  saved: Snapshot,
  page: Page,
  previous: Page | undefined,
): Promise<PageDiagnostic[]> {
  const mayBreakOthers =
    previous !== undefined && hasAnyBeyond(namesAndAnchorsOf(previous), namesAndAnchorsOf(page));
  const hasNewLinks = hasAnyBeyond(targetsOf(page), previous ? targetsOf(previous) : []);
  // Most writes need no look at the other pages.
  if (!mayBreakOthers && !hasNewLinks) return [];

  const { reader: before } = saved.overlay(new Map([[page.path, previous?.stored]]));
  const linkers = mayBreakOthers ? (await before.links()).backlinksOf(previous) : [];
  const paths = [page.path, ...linkers.map(({ path }) => path)];
  const check = async (reader: Reader): Promise<PageDiagnostic[]> => {
    const problems = await checkLinks(
      reader,
      paths.flatMap((path) => reader.page(path) ?? []),
    );
    // In Logseq a new link to an unwritten page is normal, so only a link that has lost its page is reported.
    return problems.filter(({ path, unwritten }) => unwritten === undefined || path !== page.path);
  };
  const keyOf = ({ path, message }: PageDiagnostic): string => `${path}\0${message}`;
  const known = new Set((await check(before)).map(keyOf));
  return (await check(saved.reader)).filter((diagnostic) => !known.has(keyOf(diagnostic)));
}

function hasAnyBeyond(parts: readonly string[], others: readonly string[]): boolean {
  return difference(parts, others).length > 0;
}

function targetsOf({ links }: Page): string[] {
  return links.map(({ kind, target, anchor }) => `${kind} ${target}#${anchor}`);
}

function namesAndAnchorsOf({ title, aliases, otherNames, headings, anchors, blocks }: Page): string[] {
  const inside = [
    ...headings.map(({ text, id }) => `${text} ${id}`),
    ...anchors,
    ...blocks.map(({ id }) => `^${id}`),
  ];
  return [title, ...aliases, ...otherNames, ...inside.map((name) => `#${name}`)];
}
