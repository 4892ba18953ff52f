import { unescape as percentDecode } from "node:querystring";
import { splitWikiLink } from "../parser/links.js";
import { isPageName, joinPath, stemOf, typedPath, withoutExtension } from "../platform/paths.js";
import { findPage, type PageRef } from "./find-page.js";
import { keysOfLink } from "./links/name-index.js";
import type { Page } from "./page.js";
import type { Reader } from "./reader.js";

export interface Target {
  readonly page: Page;
  /** A heading, `A#B` or `^id`, or else empty. */
  readonly anchor: string;
}

const MAX_PARTS_OF_A_NAME = 8;

/** The page that an argument names as a link would, and the anchor after it. A name that really holds a `#` wins. */
export async function findTarget(reader: Reader, ref: PageRef): Promise<Target> {
  const journal = await journalNamed(reader, ref);
  if (journal) return { page: journal, anchor: "" };
  const parts = ref.name.includes("#") ? partsOfLink(ref.name) : [];
  for (let count = Math.min(parts.length, MAX_PARTS_OF_A_NAME); count > 0; count--) {
    const name = typedPath(parts.slice(0, count).join("#"));
    const pages = await reader.named(keysOfLink({ target: name }, ""));
    if (pages.some((page) => count === 1 || isSpelled(page, name)))
      return { page: await findPage(reader, { ...ref, name }), anchor: parts.slice(count).join("#").trim() };
  }
  return { page: await findPage(reader, ref), anchor: "" };
}

async function journalNamed(reader: Reader, { name, within }: PageRef): Promise<Page | undefined> {
  // A path is found without waiting for all pages to be read.
  if (!reader.layout.settings.links.journals || within || isPageName(name)) return undefined;
  return (await reader.links()).journalTitled(partsOfLink(name).join("#"));
}

/** What stands between the `#` signs of a wiki link, or of a Markdown link's destination. */
export function partsOfLink(typed: string): string[] {
  const inner = /^!?\[\[(.*)\]\]$/.exec(typed.trim())?.[1];
  if (inner === undefined)
    return typed
      .trim()
      .replace(/^<(.*)>$/, "$1")
      .split("#")
      .map((part) => percentDecode(part));
  const { target, anchor } = splitWikiLink(inner);
  return anchor ? [target, ...anchor.split("#")] : [target];
}

/** Names match in any punctuation, but `Plan#Risks` is not the page `Plan risks`. */
function isSpelled({ path, title, aliases }: Page, name: string): boolean {
  const typed = name.toLowerCase();
  return (
    `/${withoutExtension(path).toLowerCase()}`.endsWith(`/${withoutExtension(joinPath("", typed))}`) ||
    [title, ...aliases].some((other) => [typed, stemOf(typed)].includes(other.toLowerCase()))
  );
}
