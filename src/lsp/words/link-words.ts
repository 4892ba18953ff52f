import { CompletionItemKind as Kind } from "vscode-languageserver/node";
import { headingFor, uniqueNameOf } from "../../brain/links/anchors.js";
import type { Page } from "../../brain/page.js";
import { stemOf, withoutExtension } from "../../platform/paths.js";
import type { Cursor } from "../cursor.js";
import { anchorFor, targetFor } from "../link-names.js";
import { type Completions, MAX_WORDS, matching, type Word } from "./word.js";

/** `typed` is what follows `[[`. */
export async function linkWords(typed: string, cursor: Cursor): Promise<Completions> {
  const hash = typed.indexOf("#");
  if (hash < 0) return pageWords(typed, cursor);
  const link = { kind: "wiki", target: typed.slice(0, hash).trim().normalize("NFC"), anchor: "" } as const;
  const [target] = (await cursor.snapshot.reader.links()).targetsOf(link, cursor.page);
  return { typed: typed.slice(hash + 1), words: target ? anchorWords(target) : [] };
}

/** Each page by its simplest link target. Typing its title, an alias or its path also finds it. */
export async function pageWords(
  typed: string,
  { snapshot: { reader }, page: from }: Cursor,
): Promise<Completions> {
  const [pages, links] = await Promise.all([reader.pages(), reader.links()]);
  const namesOf = ({ path, title, aliases }: Page): string =>
    [stemOf(path), title, ...aliases, withoutExtension(path)].join(" ");
  const words = matching(typed, pages, namesOf)
    .slice(0, MAX_WORDS)
    .flatMap((page): Word | [] => {
      const name = targetFor("wiki", page.path, from, links);
      return name === undefined
        ? []
        : { name, kind: Kind.File, detail: page.title, filterText: namesOf(page) };
    });
  return { typed, words };
}

function anchorWords(page: Page): Word[] {
  const headings = page.headings.map((heading) => {
    const name = anchorFor("wiki", heading.text);
    return headingFor(page, name) === heading ? name : uniqueNameOf(page, heading);
  });
  return [...headings, ...page.blocks.map(({ id }) => `^${id}`)]
    .filter(Boolean)
    .map((name) => ({ name, kind: Kind.Reference }));
}
