import { maxBy, sumBy } from "es-toolkit";
import type { Heading } from "../parser/headings.js";
import { nameKey, oneLine } from "../platform/text.js";
import { cutAround, type Excerpt } from "./best-line.js";
import { AVERAGE_LENGTH, type Passage } from "./passages.js";
import type { Scan } from "./scan.js";
import { fold } from "./tokenize.js";
import { fused } from "./wording.js";

/** A heading is named anyway, and prose says more than front matter. */
const KIND_WEIGHTS = { field: 0.7, heading: 0.7, prose: 1, row: 1 };
const PHRASE_BOOST = 10;
/** The share of its score that a passage of average length passes to the next, where an answer often goes on. */
const CARRY_OVER = 0.75;
/** The same, where the next one finishes its line or is what its colon announces. */
const CARRY_OVER_IF_UNFINISHED = 0.95;
/** Rows are about different things. */
const CARRY_OVER_FROM_ROW = 0.5;
/** Less than this share of the best score is not worth the reader's time. */
const MIN_SHARE_OF_BEST = 0.4;
/** About what it takes to say where an excerpt is, but for the name of its section. */
const LABEL_LENGTH = 20;
const MIN_LENGTH = 80;

type HeadingFinder = (name: string) => Heading | undefined;

/** The best passage as one line, which takes about `length` characters with its label. */
export function lineOf(scan: Scan, length: number, headingFor: HeadingFinder): Excerpt[] {
  const best = maxBy([...snippetScores(scan)], ([, snippetScore]) => snippetScore)?.[0];
  if (!best) return [];
  const section = sectionOf(scan, best, headingFor);
  const room = Math.max(MIN_LENGTH, length - LABEL_LENGTH - (section?.length ?? 0));
  const lineStart = scan.text.lastIndexOf("\n", best.start) + 1;
  const lineEnd = scan.text.indexOf("\n", best.end);
  const whole = scan.text.slice(lineStart, lineEnd < 0 ? undefined : lineEnd);
  const { start, text } = cutAround(whole, focusOf(scan, best) - lineStart, room);
  const line = { line: best.line + whole.slice(0, start).split("\n").length - 1, section, text };
  // A row says little without its table's header.
  const [header = best] = withLeads(best);
  const columns =
    best.kind === "row" && header.line < best.line ? oneLine(scan.text.slice(header.start, header.end)) : "";
  const fits = columns !== "" && columns.length + text.length + LABEL_LENGTH <= room;
  return fits ? [{ line: header.line, section, text: columns }, line] : [line];
}

/** The best passages that fit in about `length` characters, with what they are read under, in the document's order. */
export function passagesWithin(scan: Scan, length: number, headingFor: HeadingFinder): Excerpt[] {
  const ranked = [...snippetScores(scan)].sort(([, a], [, b]) => b - a);
  const least = MIN_SHARE_OF_BEST * (ranked[0]?.[1] ?? 0);
  const chosen = new Set<Passage>();
  const sections = new Set<Passage["heading"]>();
  let room = length;
  for (const [passage, snippetScore] of ranked) {
    if (snippetScore < least || room < LABEL_LENGTH) break;
    const added = withLeads(passage).filter((each) => !chosen.has(each));
    const naming = sections.has(passage.heading) ? 0 : LABEL_LENGTH + (passage.heading?.text.length ?? 0);
    const cost = naming + sumBy(added, (each) => oneLine(scan.text.slice(each.start, each.end)).length + 10);
    if (cost > room && chosen.size === 0) return lineOf(scan, length, headingFor);
    if (cost > room) continue;
    for (const each of added) chosen.add(each);
    sections.add(passage.heading);
    room -= cost;
  }
  return stretchesOf(scan, chosen).map(({ first, last }) => {
    const lines = scan.text.slice(first.start, last.end).split("\n").map(oneLine).filter(Boolean);
    const text = gapMark(scan.text[first.start - 1]) + lines.join("\n") + gapMark(scan.text[last.end]);
    return { line: first.line, section: sectionOf(scan, first, headingFor), text };
  });
}

/** How much each passage deserves to be shown. Where none has a word of the search, the document's opening does. */
function snippetScores(scan: Scan): ReadonlyMap<Passage, number> {
  const { passages, scores, text, closest } = scan;
  const opening =
    scores.size === 0 && !closest && passages.find(({ kind }) => kind === "prose" || kind === "row");
  const byPassage = new Map<Passage, number>();
  let carried = 0;
  for (const [index, passage] of passages.entries()) {
    const byMeaning =
      closest && passage.start >= closest.start && passage.end <= closest.end ? closest.score : 0;
    const score = passage === opening ? 1 : (scores.get(passage) ?? 0) + byMeaning;
    const own =
      KIND_WEIGHTS[passage.kind] * score * (score > 0 && phraseIn(scan, passage) >= 0 ? PHRASE_BOOST : 1);
    // What a heading says is meant for the text under it.
    if (passage.kind === "heading")
      carried = Math.max(own, passages[index - 1] === passage.parent ? carried : 0);
    else {
      const snippetScore = Math.max(own, carried);
      if (snippetScore > 0) byPassage.set(passage, snippetScore);
      carried = snippetScore * carryOverFrom(passage, text);
    }
  }
  // If there is none, all that was found is in headings with nothing under them.
  return byPassage.size > 0 ? byPassage : scores;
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

function carryOverFrom({ kind, start, end }: Passage, text: string): number {
  if (text[end] !== "\n" || text[end - 1] === ":") return CARRY_OVER_IF_UNFINISHED;
  return kind === "prose" ? CARRY_OVER ** ((end - start) / AVERAGE_LENGTH) : CARRY_OVER_FROM_ROW;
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

/** The nearest section around a passage that `read_page` can be asked for, unless that is the whole document. */
function sectionOf(scan: Scan, passage: Passage | undefined, headingFor: HeadingFinder): string | undefined {
  const { headings, title } = scan.document;
  const heading = passage?.heading;
  if (!heading || (heading === headings[0] && heading.text === title)) return undefined;
  const isName = (name: string | undefined): boolean => !!name && headingFor(name) === heading;
  if (isName(heading.text)) return heading.text;
  const repeat = headings.filter(({ text }) => nameKey(text) === nameKey(heading.text)).indexOf(heading);
  return (
    [heading.id, `${heading.text}-${repeat}`].find(isName) ?? sectionOf(scan, passage.parent, headingFor)
  );
}

/** Marks an end at which a stretch breaks off inside a line. */
function gapMark(beyond: string | undefined): string {
  return beyond === undefined || beyond === "\n" ? "" : "…";
}
