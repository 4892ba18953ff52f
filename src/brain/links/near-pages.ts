import { uniq } from "es-toolkit";
import { stemOf } from "../../platform/paths.js";
import { nearest } from "../../platform/suggest.js";
import { compareCodePoints, foldAccents, nameKey } from "../../platform/text.js";
import type { Page } from "../page.js";
import { nameOf } from "../page-names.js";
import type { Reader } from "../reader.js";
import type { NameIndex } from "./name-index.js";

const MAX_SUGGESTIONS = 5;
/** A name this short with one letter changed is another name, as `cat` and `car` are. */
const SHORT_NAME = 3;

const foldedNamesOf = ({ path, title, aliases }: Page): string[] =>
  [nameOf(path), title, ...aliases].map((name) => foldAccents(nameKey(name)));

/** The pages whose names are a typo away from `typed`, the likeliest first. */
export function pagesSpelledLike(typed: string, names: NameIndex): Page[] {
  const key = nameKey(stemOf(typed));
  const wanted = foldAccents(key);
  const candidates = names.namedNear(key).sort((a, b) => compareCodePoints(a.path, b.path));
  const named = candidates.flatMap((page) => foldedNamesOf(page).map((name) => ({ name, page })));
  const pagesByName = new Map(named.reverse().map(({ name, page }) => [name, page]));
  const near = nearest(wanted, [...pagesByName.keys()].sort(compareCodePoints)).filter(
    (name) => name === wanted || wanted.length > SHORT_NAME,
  );
  return uniq(near.flatMap((name) => pagesByName.get(name) ?? []));
}

/** The same, followed by those whose names contain `typed`. */
export async function suggestPages(
  typed: string,
  reader: Reader,
  isWanted: (page: Page) => boolean = () => true,
): Promise<Page[]> {
  const found = new Set(pagesSpelledLike(typed, await reader.names()).filter(isWanted));
  const wanted = foldAccents(nameKey(stemOf(typed)));
  for (const page of wanted.length < SHORT_NAME ? [] : await reader.pages()) {
    if (found.size >= MAX_SUGGESTIONS) break;
    if (isWanted(page) && foldedNamesOf(page).some((name) => contains(name, wanted))) found.add(page);
  }
  return [...found].slice(0, MAX_SUGGESTIONS);
}

/** A number or a short name counts only as whole words: `eip 76` is not in `eip 7683`, nor `cat` in `location`. */
function contains(name: string, part: string): boolean {
  return part.length <= SHORT_NAME || /\p{N}/u.test(part)
    ? ` ${name} `.includes(` ${part} `)
    : name.includes(part);
}
