import { isEqual } from "es-toolkit";
import { headingsFor, uniqueNameOf } from "../../brain/links/anchors.js";
import { makePage, type Page } from "../../brain/page.js";
import type { Heading } from "../../parser/headings.js";
import { LIST_MARKER } from "../../parser/markdown/markers.js";
import { RequestError } from "../../platform/errors.js";
import { quote, quoteAll } from "../../platform/text.js";

const HEADING_MARKS = new RegExp(String.raw`^(?:${LIST_MARKER}\s+)?(#+)\s+`);
const MAX_CHOICES = 40;

/** The one heading that a name means: as it is shown, as it is typed, or as a link spells it. */
export function findSection(page: Page, section: string): Heading {
  const name = section.trim().replace(HEADING_MARKS, "");
  const shown = makePage(page, Buffer.from(`# ${name}`)).headings[0]?.text ?? name;
  const named = headingsAt(page, name);
  const alike = named.length > 0 ? named : headingsAt(page, shown);
  const atLevel = alike.filter(({ depth }) => depth === HEADING_MARKS.exec(section.trim())?.at(-1)?.length);
  const matches = atLevel.length > 0 ? atLevel : alike;
  const [heading] = matches;
  if (heading && matches.length === 1) return heading;
  const choices = (heading ? matches : page.headings.filter((one) => hasSection(page, one)))
    .slice(0, MAX_CHOICES)
    .map((one) => choiceFor(page, one));
  const advice = choices.length > 0 ? `Give one of ${quoteAll(choices)}.` : "It has no headings.";
  throw new RequestError(
    `${quote(page.path)} has ${heading ? "more than one" : "no"} section ${quote(name)}. ${advice}`,
  );
}

/** As read_page finds them, but a write never takes the first of several. */
function headingsAt(page: Page, name: string): Heading[] {
  const sections = headingsFor(page, name).filter((one) => hasSection(page, one));
  const exact = sections.filter(({ text }) => text === name);
  return exact.length > 0 ? exact : sections;
}

/** One in a quote or a list has none to add to, except in Logseq, where the whole page is a list. */
function hasSection({ dialect }: Page, { isNested }: Heading): boolean {
  return !isNested || dialect === "logseq";
}

function choiceFor(page: Page, heading: Heading): string {
  const { text } = heading;
  const numbered = page.headings.map((_, number) => `${text}-${number}`);
  const isOwn = (name: string): boolean => isEqual(headingsAt(page, name), [heading]);
  return [text, uniqueNameOf(page, heading), ...numbered].find(isOwn) ?? text;
}
