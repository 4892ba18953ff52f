import { unescape as percentDecode } from "node:querystring";
import { splitWikiLink } from "../parser/links.js";
import { RequestError } from "../platform/errors.js";
import { isPageName, isWithin, joinPath, typedPath, withoutExtension } from "../platform/paths.js";
import { compareCodePoints, quote, quoteAll } from "../platform/text.js";
import { filesNear } from "./files/file-notes.js";
import { originOf } from "./links/link-graph.js";
import { matchName } from "./links/match.js";
import { keysOfLink } from "./links/name-index.js";
import { suggestPages } from "./links/near-pages.js";
import type { Page } from "./page.js";
import type { Reader } from "./reader.js";
import { kindOfFile } from "./unread.js";

/** How an argument names a page, and the folder that a tool's author fixed for it, if any. */
export interface PageRef {
  readonly name: string;
  readonly within?: string;
  /** Set if a caller's value is in the name, which is then no glob. */
  readonly isPlain?: boolean;
}

const MAX_LISTED = 20;

/** A path from the brain's folder, and the same path from each content root. */
export function rootedForms({ layout }: Reader, path: string): string[] {
  return [...new Set(["", ...layout.contentRoots])].map((root) => joinPath(root, path));
}

/** The one page that an argument names, by path, file name, title or alias. */
export async function findPage(reader: Reader, { name, within = "" }: PageRef): Promise<Page> {
  const folders = rootedForms(reader, within);
  const isInFolder = ({ path }: Pick<Page, "path">): boolean =>
    folders.some((folder) => isWithin(folder, path));
  for (const spelling of spellingsOf(name)) {
    await reader.load(rootedForms(reader, spelling).flatMap((form) => [form, `${form}.md`]));
    let matches = pagesAtPath(reader, spelling).filter(isInFolder);
    // Below a fixed folder, the rest may also be a page's name or title.
    const rest =
      within && spelling.startsWith(`${within}/`)
        ? [withoutExtension(spelling.slice(within.length + 1))]
        : [];
    for (const target of [spelling, ...rest]) {
      if (matches.length > 0) break;
      const candidates = await reader.named(keysOfLink({ target }, ""));
      matches = matchName(target, candidates.filter(isInFolder), originOf("", reader.layout));
    }
    const [page] = matches;
    if (matches.length > 1)
      throw new RequestError(
        `${quote(name)} matches several pages: ${listPaths(matches)}. Give the whole path.`,
      );
    if (page) return page;
  }
  const attachment = reader.files.isAllowed && otherFileNamed(reader, name, isInFolder);
  if (attachment)
    throw new RequestError(
      `${quote(attachment)} is not a page. It is ${kindOfFile(attachment)}, ${reader.files.at(attachment)?.format ? "which read_page shows" : "and only Markdown pages can be read"}.`,
    );
  const pages = await suggestPages(typedPath(name), reader, isInFolder);
  const near = [...filesNear(reader.files.all().filter(isInFolder), name), ...pages.map(({ path }) => path)];
  const missing = `There is no page ${quote(name)}.`;
  const advice =
    near.length > 0 ? `The nearest are ${quoteAll(near)}.` : "Find it with search_pages or list_pages.";
  const sentences = [missing, advice, await reader.unreadableNote(), reader.leftOut().outsideWikiNote()];
  throw new RequestError(sentences.filter(Boolean).join(" "), near.length === 0 ? missing : undefined);
}

/** By its path or the end of it, in any case, as a link names an attachment. */
function otherFileNamed(
  reader: Reader,
  name: string,
  isWanted: (file: { readonly path: string }) => boolean,
): string | undefined {
  const endings = [...spellingsOf(name)].map((spelling) => `/${joinPath("", spelling).toLowerCase()}`);
  return reader
    .otherPaths()
    .filter(
      (path) => endings.some((ending) => `/${path.toLowerCase()}`.endsWith(ending)) && isWanted({ path }),
    )
    .sort((a, b) => a.length - b.length || compareCodePoints(a, b))[0];
}

/** The name as given, and then as it would be had it been copied out of a link. */
function spellingsOf(name: string): Set<string> {
  const inner = /^!?\[\[(.*)\]\]$/.exec(name.trim())?.[1];
  const unlinked = inner ? splitWikiLink(inner).target : percentDecode(name.trim().replace(/^<(.*)>$/, "$1"));
  return new Set([
    name,
    typedPath(name),
    typedPath(unlinked),
    typedPath(unlinked).replace(/(\.mdx?|\.pdf)#.*/i, "$1"),
  ]);
}

/** Needs no index. A path from the brain's folder outranks the same one from a content root. */
export function pagesAtPath(reader: Reader, path: string): Page[] {
  const [fromBrain = [], ...fromRoots] = rootedForms(reader, path).map((form) => {
    const files = isPageName(form) ? [form] : [`${form}.md`, `${form}.markdown`];
    const pages = files.flatMap((file) => reader.page(file) ?? []);
    return pages.length > 0 ? pages : [reader.page(`${form}.mdx`) ?? []].flat();
  });
  return fromBrain.length > 0 ? fromBrain : fromRoots.flat();
}

function listPaths(pages: readonly Page[]): string {
  const paths = pages.map(({ path }) => path).sort(compareCodePoints);
  return (
    quoteAll(paths.slice(0, MAX_LISTED)) +
    (paths.length > MAX_LISTED ? ` and ${paths.length - MAX_LISTED} more` : "")
  );
}

/** A test for the paths that start with `prefix`, with or without their content root. */
export function prefixTest({ layout }: Reader, prefix: string | undefined): (path: string) => boolean {
  const start = typedPath(prefix ?? "").replace(/^(\.?\/)+|^\.$/, "");
  if (start === "") return () => true;
  const starts = [start, ...layout.contentRoots.filter(Boolean).map((root) => `${root}/${start}`)];
  return (path) => starts.some((form) => path.startsWith(form));
}
