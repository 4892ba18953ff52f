import { formatOf, hasText } from "../brain/files/brain-file.js";
import { type Part, partAt } from "../brain/links/anchors.js";
import type { Page } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import { isAttachmentName } from "../brain/unread.js";
import type { Link } from "../parser/links.js";
import { type LineRange, textIn } from "../parser/ranges.js";
import { RequestError } from "../platform/errors.js";
import { LIMITS } from "../platform/limits.js";
import { isBaseName, isPageName } from "../platform/paths.js";
import { formatNumber, quote } from "../platform/text.js";
import type { Embed, Prose } from "../results/result.js";
import type { Replacement } from "./page-content.js";

/** How a text came to be shown. */
export interface Nesting {
  /** The embeds that it lies in, the outermost first. */
  readonly trail: readonly { readonly page: Page; readonly link: Link }[];
  /** What the page that is being read has embedded so far, at any depth. */
  readonly spent: { embeds: number; characters: number };
}

type Expand = (reader: Reader, page: Page, part: Part, nesting: Nesting) => Promise<Prose>;

export function outermost(): Nesting {
  return { trail: [], spent: { embeds: 0, characters: 0 } };
}

/** The embeds of pages in these lines. One of a picture, or of no page, stays as typed. */
export async function embedsIn(
  reader: Reader,
  page: Page,
  lines: LineRange,
  nesting: Nesting,
  expand: Expand,
): Promise<Replacement[]> {
  const all = page.links.filter((link) => link.isEmbed && link.line >= page.bodyLine && holds(lines, link));
  const named = documentsAmong(all, reader, page);
  const embeds = all.filter(mayEmbedPage);
  // A page with no more than pictures does not wait for the index.
  if (embeds.length === 0) return named;
  const links = await reader.links();
  const expanded = embeds.flatMap((link) => {
    const [target] = links.targetsOf(link, page);
    const inner = { ...nesting, trail: [...nesting.trail, { page, link }] };
    return target ? { range: link, compute: () => embed(reader, target, link.anchor, inner, expand) } : [];
  });
  return [...named, ...expanded];
}

/** A document may be far longer than the page, so it is only named. */
function documentsAmong(embeds: readonly Link[], reader: Reader, page: Page): Replacement[] {
  const documents = embeds.filter(({ target }) => hasText({ format: formatOf(target) }));
  const others = reader.otherFiles();
  return documents.flatMap((link) => {
    const file = reader.files.isAllowed && reader.files.at(others.targetOf(link, page.path) ?? "");
    if (!file || !hasText(file)) return [];
    const text = `Embedded file, not shown here: ${quote(file.path + (link.anchor && `#${link.anchor}`))}`;
    return { range: link, compute: async () => ({ kind: "note", text, source: textIn(page, link) }) };
  });
}

function holds({ line, lastLine }: LineRange, link: Link): boolean {
  return link.line >= line && link.line <= lastLine;
}

function mayEmbedPage({ kind, target }: Link): boolean {
  return kind === "wiki" ? !isAttachmentName(target) && !isBaseName(target) : isPageName(target);
}

async function embed(
  reader: Reader,
  page: Page,
  anchor: string,
  nesting: Nesting,
  expand: Expand,
): Promise<Embed> {
  const { trail, spent } = nesting;
  const name = quote(page.path);
  if (page.unreadable) throw new RequestError(`${name}: ${page.unreadable.message}`);
  const part = anchor ? partAt(page, anchor) : { line: page.bodyLine, lastLine: Number.POSITIVE_INFINITY };
  if (!part) throw new RequestError(`${name} has no heading or block ${quote(anchor)}.`);
  if (trail.some((outer) => outer.page.path === page.path && holds(part, outer.link)))
    throw new RequestError(`This text is already inside ${name}, so the embed would go round in a circle.`);
  if (trail.length > LIMITS.embedDepth)
    throw new RequestError(`Embeds go at most ${LIMITS.embedDepth} deep, so read ${name} by itself.`);
  if (spent.embeds >= LIMITS.embedsInPage || spent.characters >= LIMITS.embeddedCharacters)
    throw new RequestError(
      `A page embeds at most ${LIMITS.embedsInPage} parts or ${formatNumber(LIMITS.embeddedCharacters)} characters, so read ${name} by itself.`,
    );

  spent.embeds++;
  const content = await expand(reader, page, part, nesting);
  // A view can be as long as a page, so each that is embedded counts too.
  spent.embeds += content.insertions.filter((insertion) => insertion.content?.kind === "view").length;
  spent.characters += content.markdown.length;
  return { kind: "embed", anchor, content };
}
