import type { Page } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import { findInboundLinks } from "../ops/find-inbound-links.js";
import { readPage } from "../ops/read-page.js";
import { cleanOffsetsOf } from "../parser/ranges.js";
import { RequestError } from "../platform/errors.js";
import { isPageName } from "../platform/paths.js";
import { quote } from "../platform/text.js";
import type { Computed, Embed, PageResult, Prose } from "../results/result.js";
import { type ScreenContext, screenContext } from "./context.js";
import { anchorOfLine, destinationOf, PageLinks } from "./links.js";
import { type Replacement, showMarkdown } from "./markdown/render.js";
import { anchorAt, element, textOf } from "./markup.js";
import type { Markup, PageScreen, ShownPage, ShownProse } from "./shapes.js";
import { showFields } from "./show-fields.js";
import { showListing } from "./show-listing.js";
import { showValue } from "./show-value.js";
import { showView } from "./show-view.js";

const MAX_BACKLINKS = 500;

/** That very file, and never another of its name. */
export function pageAt(reader: Reader, path: string): Page {
  const page = reader.page(path) ?? reader.base(path);
  if (!page) throw new RequestError(`There is no page ${quote(path)}. It may have been moved or deleted.`);
  return page;
}

export async function pageScreen(reader: Reader, given: string): Promise<PageScreen> {
  const name = isPageName(given) ? pageAt(reader, given).path : given;
  const context = await screenContext(reader);
  const page = await showPage(await readPage.run(reader, { path: { name } }), context);
  const backlinks = await findInboundLinks.run(reader, { path: { name: page.path }, limit: MAX_BACKLINKS });
  return { page, backlinks: showListing(backlinks, context) };
}

export async function showPage(
  { page, change, content, note }: PageResult,
  context: ScreenContext,
): Promise<ShownPage> {
  // A section comes without the front matter.
  const hasFields = content.markdown.startsWith(page.text.slice(0, page.bodyOffset));
  const fields = hasFields ? showFields(page, context) : [];
  const body = withoutTitle(await showProse(content, context, hasFields ? page.bodyOffset : 0), page);
  return { kind: "page", path: page.path, title: page.title, change, fields, body, note };
}

/** Drops a first heading that only repeats the title. */
function withoutTitle(prose: ShownProse, { title }: Page): ShownProse {
  const [first, ...rest] = prose.parts;
  const isHeading = typeof first === "object" && first.kind === "element" && first.tag === "h2";
  return isHeading && textOf(first.children).trim() === title ? { ...prose, parts: rest } : prose;
}

async function showProse(
  { page, markdown, insertions }: Prose,
  context: ScreenContext,
  from = 0,
): Promise<ShownProse> {
  const replacements: Replacement[] = [];
  for (const { start, end, content } of insertions.filter(({ start }) => start >= from))
    replacements.push({ start, end, markup: content && (await showComputed(content, page, context)) });
  // Only a whole page is a place that links lead to.
  const shifted = [...replacements, ...(markdown === page.text ? headingAnchors(page) : [])]
    .sort((a, b) => a.start - b.start)
    .map(({ start, end, markup }) => ({ start: start - from, end: end - from, markup }));
  return showMarkdown(markdown.slice(from), shifted, page, context);
}

function headingAnchors(page: Page): Replacement[] {
  return page.headings.map((heading) => {
    const { start } = cleanOffsetsOf(page, heading);
    return { start, end: start, markup: anchorAt(anchorOfLine(heading.line)) };
  });
}

async function showComputed(content: Computed, page: Page, context: ScreenContext): Promise<Markup> {
  switch (content.kind) {
    case "view":
      return showView(content, context);
    case "value": {
      const notes = content.notes.map((text): Markup => ({ kind: "note", text }));
      return element("span", {}, ...showValue(content.value, new PageLinks(page, context)), ...notes);
    }
    case "embed":
      return showEmbed(content, context);
    case "note":
      // It is drawn as code, so an inline query needs no backticks.
      return content.source ? { ...content, source: content.source.replace(/^(`+)(.*)\1$/, "$2") } : content;
  }
}

async function showEmbed({ anchor, content }: Embed, context: ScreenContext): Promise<Markup> {
  const { page } = content;
  const { parts, isCut } = withoutTitle(await showProse(content, context), page);
  const children = isCut ? [...parts, element("p", {}, "…")] : parts;
  return { kind: "embed", to: destinationOf(page, anchor), title: page.title, children };
}
