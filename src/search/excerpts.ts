import { maxBy, sumBy } from "es-toolkit";
import { headingFor } from "../brain/links/anchors.js";
import type { Page } from "../brain/page.js";
import { nameKey, oneLine } from "../platform/text.js";
import { cutAround, type Excerpt } from "./best-line.js";
import { type Passage, USUAL_LENGTH } from "./passages.js";
import type { Scan } from "./scan.js";
import { fold } from "./terms.js";
import { fused } from "./wording.js";

/** A heading is named anyway, and prose says more than front matter. */
const WORTHS = { field: 0.7, heading: 0.7, prose: 1, row: 1 };
const PHRASE_WORTH = 10;
/** What a passage of the usual length keeps of its claim for the one after it, where an answer often goes on. */
const CARRIED = 0.75;
/** The same, where the next one finishes its line or is what its colon announces. */
const CARRIED_ON = 0.95;
/** Rows are about different things. */
const CARRIED_BY_ROW = 0.5;
/** Less than this share of the best claim is not worth the reader's time. */
const LEAST_CLAIM = 0.4;
/** About what it takes to say where an excerpt is, but for the name of its section. */
const LABEL_LENGTH = 20;
const LEAST_LENGTH = 80;

/** The best passage as one line, which takes about `length` characters with its label. */
export function lineOf(scan: Scan, length: number): Excerpt[] {
  const best = maxBy([...claimsOf(scan)], ([, claim]) => claim)?.[0];
  if (!best) return [];
  const section = sectionOf(scan.page, best);
  const room = Math.max(LEAST_LENGTH, length - LABEL_LENGTH - (section?.length ?? 0));
  const lineStart = scan.text.lastIndexOf("\n", best.start) + 1;
  const lineEnd = scan.text.indexOf("\n", best.end);
  const whole = scan.text.slice(lineStart, lineEnd < 0 ? undefined : lineEnd);
  const { start, text } = cutAround(whole, focusOf(scan, best) - lineStart, room);
  return [{ line: best.line + whole.slice(0, start).split("\n").length - 1, section, text }];
}

/** The best passages that fit in about `length` characters, with what they are read under, in the page's order. */
export function passagesWithin(scan: Scan, length: number): Excerpt[] {
  const claims = [...claimsOf(scan)].sort(([, a], [, b]) => b - a);
  const least = LEAST_CLAIM * (claims[0]?.[1] ?? 0);
  const chosen = new Set<Passage>();
  const sections = new Set<Passage["heading"]>();
  let room = length;
  for (const [passage, claim] of claims) {
    if (claim < least || room < LABEL_LENGTH) break;
    const added = withLeads(passage).filter((each) => !chosen.has(each));
    const naming = sections.has(passage.heading) ? 0 : LABEL_LENGTH + (passage.heading?.text.length ?? 0);
    const cost = naming + sumBy(added, (each) => oneLine(scan.text.slice(each.start, each.end)).length + 10);
    if (cost > room && chosen.size === 0) return lineOf(scan, length);
    if (cost > room) continue;
    for (const each of added) chosen.add(each);
    sections.add(passage.heading);
    room -= cost;
  }
  return stretchesOf(scan, chosen).map(({ first, last }) => {
    const lines = scan.text.slice(first.start, last.end).split("\n").map(oneLine).filter(Boolean);
    const text = gapMark(scan.text[first.start - 1]) + lines.join("\n") + gapMark(scan.text[last.end]);
    return { line: first.line, section: sectionOf(scan.page, first), text };
  });
}

/** How much each passage deserves to be shown. Where none has a word of the search, the page's opening does. */
function claimsOf(scan: Scan): ReadonlyMap<Passage, number> {
  const { passages, scores, text } = scan;
  const opening = scores.size === 0 && passages.find(({ kind }) => kind === "prose" || kind === "row");
  const claims = new Map<Passage, number>();
  let carried = 0;
  for (const [index, passage] of passages.entries()) {
    const score = passage === opening ? 1 : (scores.get(passage) ?? 0);
    const own = WORTHS[passage.kind] * score * (score > 0 && phraseIn(scan, passage) >= 0 ? PHRASE_WORTH : 1);
    // What a heading says is meant for the text under it.
    if (passage.kind === "heading")
      carried = Math.max(own, passages[index - 1] === passage.parent ? carried : 0);
    else {
      const claim = Math.max(own, carried);
      if (claim > 0) claims.set(passage, claim);
      carried = claim * shareCarried(passage, text);
    }
  }
  // If there is none, all that was found is in headings with nothing under them.
  return claims.size > 0 ? claims : scores;
}

/** Where in the passage a phrase of the search starts, or -1. */
function phraseIn({ wordings, text }: Scan, { start, end }: Passage): number {
  const phrases = wordings.flatMap((wording) => wording.phrases);
  return Math.max(-1, ...phrases.map((phrase) => fold(text.slice(start, end)).search(phrase)));
}

/** The offset in the text that a passage is cut around: a phrase, or else its rarest word of the search. */
function focusOf(scan: Scan, passage: Passage): number {
  const phrase = phraseIn(scan, passage);
  if (phrase >= 0) return passage.start + phrase;
  const occurrences = scan.found.get(passage) ?? [];
  const rarest = maxBy(occurrences, (found) => fused(scan.wordings, (wording) => wording.weightIn([found])));
  return (rarest ?? passage).start;
}

function shareCarried({ kind, start, end }: Passage, text: string): number {
  if (text[end] !== "\n" || text[end - 1] === ":") return CARRIED_ON;
  return kind === "prose" ? CARRIED ** ((end - start) / USUAL_LENGTH) : CARRIED_BY_ROW;
}

function withLeads(passage: Passage): Passage[] {
  const { parent } = passage;
  return parent && parent.kind !== "heading" ? [...withLeads(parent), passage] : [passage];
}

/** Chosen passages that follow one another in one section. */
function stretchesOf({ passages }: Scan, chosen: ReadonlySet<Passage>): { first: Passage; last: Passage }[] {
  const stretches: { first: Passage; last: Passage }[] = [];
  for (const [index, passage] of passages.entries()) {
    if (!chosen.has(passage)) continue;
    const open = stretches.at(-1);
    const goesOn = open && open.last === passages[index - 1] && open.last.kind === passage.kind;
    if (goesOn && open.last.heading === passage.heading) open.last = passage;
    else stretches.push({ first: passage, last: passage });
  }
  return stretches;
}

/** The nearest section around a passage that `read_page` can be asked for, unless that is the whole page. */
function sectionOf(page: Page, passage: Passage | undefined): string | undefined {
  const heading = passage?.heading;
  if (!heading || (heading === page.headings[0] && heading.text === page.title)) return undefined;
  const isName = (name: string | undefined): boolean => !!name && headingFor(page, name) === heading;
  if (isName(heading.text)) return heading.text;
  const repeat = page.headings.filter(({ text }) => nameKey(text) === nameKey(heading.text)).indexOf(heading);
  return [heading.id, `${heading.text}-${repeat}`].find(isName) ?? sectionOf(page, passage.parent);
}

/** Marks an end at which a stretch breaks off inside a line. */
function gapMark(beyond: string | undefined): string {
  return beyond === undefined || beyond === "\n" ? "" : "…";
}
