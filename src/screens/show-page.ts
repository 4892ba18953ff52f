import type { Page } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import { findInboundLinks } from "../ops/find-inbound-links.js";
import { readOne } from "../ops/read-page.js";
import { RequestError } from "../platform/errors.js";
import { isBaseName, isPageName } from "../platform/paths.js";
import { quote } from "../platform/text.js";
import type { Computed, Embed, PageResult, Prose } from "../results/result.js";
import type { ScreenContext } from "./context.js";
import { destinationOf, PageLinks } from "./links.js";
import { type Replacement, showMarkdown } from "./markdown/render.js";
import { element, textOf } from "./markup.js";
import type { Markup, PageScreen, ShownPage, ShownProse } from "./shapes.js";
import { showFields } from "./show-fields.js";
import { showListing } from "./show-listing.js";
import { showValue } from "./show-value.js";
import { showView } from "./show-view.js";

const MAX_BACKLINKS = 500;

/** The file at exactly this path, never a namesake in another folder. */
export function pageAt(reader: Reader, path: string): Page {
  const page = reader.page(path) ?? reader.base(path);
  if (!page) throw new RequestError(`There is no page ${quote(path)}. It may have been moved or deleted.`);
  return page;
}

/** `view` chooses among the views of a base. */
export async function pageScreen(context: ScreenContext, given: string, view?: string): Promise<PageScreen> {
  const { reader } = context;
  const name = isPageName(given) || isBaseName(given) ? pageAt(reader, given).path : given;
  const page = await showPage(await readOne(reader, { name }, { section: view }), context);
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
  for (const { start, end, content } of insertions.filter(({ start }) => start >= from)) {
    const markup = content && (await showComputed(content, page, context));
    replacements.push({ start: start - from, end: end - from, markup });
  }
  if (markdown !== page.text) return showMarkdown(markdown.slice(from), replacements, page, context);
  const firstLine = markdown.slice(0, from).split("\n").length;
  return {
    ...(await showMarkdown(markdown.slice(from), replacements, page, context, firstLine)),
    wholePage: page.path,
  };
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
