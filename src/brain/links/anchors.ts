import type { Block } from "../../parser/body.js";
import { gitbookAnchorWords } from "../../parser/dialects/gitbook.js";
import type { Heading } from "../../parser/headings.js";
import type { LineRange } from "../../parser/ranges.js";
import { foldAccents } from "../../platform/text.js";
import type { Page } from "../page.js";

/** Obsidian, GitHub and Foam each spell a heading's anchor their own way, but keep its letters. */
function lettersOf(text: string): string {
  return foldAccents(text).replace(/(?!^\^)[^\p{L}\p{N}]/gu, "") || text;
}

interface Anchors {
  readonly byLetters: ReadonlyMap<string, readonly Heading[]>;
  readonly byGitbookLetters: ReadonlyMap<string, readonly Heading[]>;
  readonly byId: ReadonlyMap<string | undefined, Heading>;
  /** By `^id`, in lower case. */
  readonly blocks: ReadonlyMap<string, Block>;
  readonly others: ReadonlySet<string>;
}

function headingsBy({ headings }: Page, keyOf: (text: string) => string): Map<string, Heading[]> {
  const byKey = new Map<string, Heading[]>();
  for (const heading of headings) {
    const key = keyOf(heading.text);
    const same = byKey.get(key) ?? [];
    same.push(heading);
    byKey.set(key, same);
  }
  return byKey;
}

/** Without it, a table of contents would go through the page's headings once for each of them. */
const anchorsByPage = new WeakMap<Page, Anchors>();

function anchorsOf(page: Page): Anchors {
  let anchors = anchorsByPage.get(page);
  if (!anchors) {
    anchors = {
      byLetters: headingsBy(page, lettersOf),
      byGitbookLetters: headingsBy(page, (text) => lettersOf(gitbookAnchorWords(text))),
      byId: new Map(page.headings.toReversed().map((heading) => [heading.id, heading])),
      blocks: new Map(page.blocks.toReversed().map((block) => [`^${block.id.toLowerCase()}`, block])),
      others: new Set(page.anchors),
    };
    anchorsByPage.set(page, anchors);
  }
  return anchors;
}

/** The headings that a name means equally well, in order. `A#B` is each `B` below an `A`, and `notes-1` or `notes_1` the second `Notes`. */
export function headingsFor(page: Page, name: string): readonly Heading[] {
  const { byLetters, byGitbookLetters, byId } = anchorsOf(page);
  const spelled = (text: string): readonly Heading[] | undefined =>
    byLetters.get(lettersOf(text)) ?? byGitbookLetters.get(lettersOf(text));
  const withId = byId.get(name);
  if (withId) return [withId];
  const alike = spelled(name);
  if (alike) return likeliest(alike, name);

  const [, above, last] = /^(.{1,1000})#(.+)$/s.exec(name) ?? [];
  if (above && last) {
    const outer = headingsFor(page, above.trim()).slice(0, MAX_NAMESAKES);
    const isBelow = ({ line }: Heading): boolean =>
      outer.some((section) => line > section.line && line <= section.lastLine);
    return likeliest(byLetters.get(lettersOf(last))?.filter(isBelow) ?? [], last.trim());
  }
  const repeat = /[-_](\d{1,4})$/.exec(name);
  const repeated = repeat && spelled(name.slice(0, repeat.index))?.[Number(repeat[1])];
  return repeated ? [repeated] : [];
}

const MAX_NAMESAKES = 100;

/** The same words beat the same letters, and a heading of the page one in a quote or a list. */
function likeliest(alike: readonly Heading[], name: string): readonly Heading[] {
  if (alike.length < 2) return alike;
  const sameWords = alike.filter(({ text }) => text.toLowerCase() === name.toLowerCase());
  const rank = ({ text, isNested }: Heading): number => (isNested ? 2 : 0) + (text === name ? 0 : 1);
  return (sameWords.length > 0 ? sameWords : alike).toSorted((a, b) => rank(a) - rank(b));
}

/** The heading that an anchor or a section name means. */
export function headingFor(page: Page, name: string): Heading | undefined {
  return headingsFor(page, name)[0];
}

/** A name that means this heading rather than its namesakes: with the heading above it, or else with its number. */
export function uniqueNameOf(page: Page, heading: Heading): string {
  const above = page.headings.findLast(
    ({ line, lastLine }) => line < heading.line && lastLine >= heading.line,
  );
  const number = anchorsOf(page).byLetters.get(lettersOf(heading.text))?.indexOf(heading);
  const names = [above && `${above.text}#${heading.text}`, `${heading.text}-${number}`];
  return names.find((name) => name && headingFor(page, name) === heading) ?? heading.text;
}

/** Lines of a page. The first `indent` characters of each belong to the lists and quotes around them. */
export interface Part extends LineRange {
  readonly indent?: number;
}

/** The block or the section that an anchor means. */
export function partAt(page: Page, anchor: string): Part | undefined {
  const block = blockFor(page, anchor);
  return block
    ? { line: block.line, lastLine: block.endLine, indent: block.column - 1 }
    : headingFor(page, anchor);
}

function blockFor(page: Page, anchor: string): Block | undefined {
  return anchorsOf(page).blocks.get(anchor.toLowerCase());
}

export function hasAnchor(page: Page, anchor: string): boolean {
  // Browsers and code hosts give these a meaning on every page. The last is a footnote on GitHub and in GitBook.
  if (/^(top|readme|L\d+(-L\d+)?|:~:.*|user-content-fn-.+)$/.test(anchor)) return true;
  const { others, byLetters } = anchorsOf(page);
  // The letters alone settle most anchors, and spare sorting their namesakes.
  if (others.has(anchor) || byLetters.has(lettersOf(anchor))) return true;
  return blockFor(page, anchor) !== undefined || headingFor(page, anchor) !== undefined;
}
