import { countBy } from "es-toolkit";
import type { Page } from "../brain/page.js";
import { foldCase } from "../brain/policy.js";
import { baseName } from "../platform/paths.js";

/** A page that is gone, with its last known text if it was ever read. */
export interface Departure {
  readonly path: string;
  readonly page: Page | undefined;
}

/**
 * Returns a function that gives the paths of the new pages that a departed one may have become: those with
 * its bytes, or else its file name, or else at least half of its wording. A rename by git leaves no other trace.
 */
export function tracerAmong(arrivals: readonly Page[]): (departure: Departure) => string[] {
  const byHash = lookUpBy(arrivals, ({ hash, size }) => (size > 0 ? [hash] : []));
  const byName = lookUpBy(arrivals, ({ path }) => [nameOf(path)]);
  const byPhrase = lookUpBy(arrivals, phrasesOf);
  const byWording = (page: Page): string[] => {
    const phrases = [...phrasesOf(page)];
    const shared = Object.entries(countBy(phrases.flatMap(byPhrase), (path) => path));
    return shared.filter(([, count]) => 2 * count >= phrases.length).map(([path]) => path);
  };
  return ({ path, page }) => {
    const copies = page ? byHash(page.hash) : [];
    if (copies.length > 0) return copies;
    const namesakes = byName(nameOf(path));
    return namesakes.length > 0 || !page ? namesakes : byWording(page);
  };
}

/** The index is built when it is first asked. */
function lookUpBy(
  pages: readonly Page[],
  keysOf: (page: Page) => Iterable<string>,
): (key: string) => string[] {
  let index: Map<string, string[]> | undefined;
  return (wanted) => {
    if (!index) {
      index = new Map();
      for (const page of pages) {
        for (const key of keysOf(page)) {
          const paths = index.get(key) ?? [];
          paths.push(page.path);
          index.set(key, paths);
        }
      }
    }
    return index.get(wanted) ?? [];
  };
}

function nameOf(path: string): string {
  return foldCase(baseName(path));
}

/** Each word with the one after it. */
function phrasesOf({ text }: Page): Set<string> {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return new Set(words.slice(1).map((word, index) => `${words[index]} ${word}`));
}
