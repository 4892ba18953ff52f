import { extname } from "node:path";
import { range } from "es-toolkit";
import * as z from "zod";
import { hasText } from "../brain/files/brain-file.js";
import type { Page } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import { findInboundLinks } from "../ops/find-inbound-links.js";
import { readOne } from "../ops/read-page.js";
import { RequestError } from "../platform/errors.js";
import { isBaseName } from "../platform/paths.js";
import { quote } from "../platform/text.js";
import type { Computed, Embed, Note, PageResult, Prose } from "../results/result.js";
import type { ScreenContext } from "./context.js";
import { destinationOf, PageLinks } from "./links.js";
import { type Replacement, showLine, showMarkdown } from "./markdown/render.js";
import { element, textOf } from "./markup.js";
import { showPictureData } from "./pictures.js";
import type { Destination, Markup, PageScreen, ShownPage, ShownProse } from "./shapes.js";
import { showFields } from "./show-fields.js";
import { showFileAt } from "./show-file.js";
import { showListing } from "./show-listing.js";
import { showValue } from "./show-value.js";
import { showView } from "./show-view.js";

/** Where in a page the app wants to open it. */
export const placeRequest = z.object({
  line: z.int().min(1).optional(),
  row: z.int().min(1).optional(),
  anchor: z.string().optional(),
  part: z.string().optional(),
});

const MAX_BACKLINKS = 500;

/** The file at exactly this path, never a namesake in another folder. Only a page or a base has its text. */
export function pageAt(reader: Reader, path: string): Page {
  const file = reader.files.at(path);
  const page = file ? reader.files.outline(file) : (reader.page(path) ?? reader.base(path));
  if (!page) throw new RequestError(`There is no page ${quote(path)}. It may have been moved or deleted.`);
  return page;
}

export async function pageScreen(context: ScreenContext, to: Destination): Promise<PageScreen> {
  const { reader } = context;
  const name = extname(to.path) ? pageAt(reader, to.path).path : to.path;
  const file = reader.files.at(name);
  const read = await readOne(reader, { name }, isBaseName(name) ? { section: to.part } : {});
  const { body, line } =
    file && hasText(file)
      ? await showFileAt(to, file, read.page, context)
      : { body: await showBody(read, context), line: to.line };
  const backlinks = await findInboundLinks.run(reader, {
    path: { name: read.page.path },
    limit: MAX_BACKLINKS,
  });
  return {
    page: withBody(read, body, context),
    place: { line, anchor: to.anchor },
    hasSource: !file,
    backlinks: showListing(backlinks, context),
  };
}

export async function showPage(read: PageResult, context: ScreenContext): Promise<ShownPage> {
  return withBody(read, await showBody(read, context), context);
}

function withBody(read: PageResult, body: ShownProse, context: ScreenContext): ShownPage {
  const { page, change, note } = read;
  const fields = hasFrontMatter(read) ? showFields(page, context) : [];
  return {
    kind: "page",
    path: page.path,
    title: page.title,
    change,
    fields,
    body: withoutTitle(body, page),
    note,
  };
}

/** A section comes without it. */
function hasFrontMatter({ page, content }: PageResult): boolean {
  return content.markdown.startsWith(page.text.slice(0, page.bodyOffset));
}

async function showBody(read: PageResult, context: ScreenContext): Promise<ShownProse> {
  const { page, content, picture } = read;
  const body = await showProse(content, context, hasFrontMatter(read) ? page.bodyOffset : 0);
  const image =
    picture && showPictureData(`data:${picture.mimeType};base64,${picture.data}`, page.title, context);
  return image ? { ...body, parts: [element("p", {}, image), ...body.parts] } : body;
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
  const lineAt = (offset: number): number => markdown.slice(0, offset).split("\n").length;
  const numbers = range(lineAt(from), lineAt(markdown.length) + 1);
  return {
    ...(await showMarkdown(markdown.slice(from), replacements, page, context, numbers)),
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
      return showNote(content, page, context);
  }
}

/** An embedded document is a link to it. Any other source is drawn as code, and so needs no backticks. */
function showNote(note: Note, page: Page, context: ScreenContext): Markup {
  if (!note.source) return note;
  const [link] = note.source.startsWith("![") ? showLine(note.source, page, context) : [];
  if (typeof link === "object" && link.kind === "link" && context.reader.files.at(link.to.path)) return link;
  return { ...note, source: note.source.replace(/^(`+)(.*)\1$/, "$2") };
}

async function showEmbed({ anchor, content }: Embed, context: ScreenContext): Promise<Markup> {
  const { page } = content;
  const { parts, isCut } = withoutTitle(await showProse(content, context), page);
  const children = isCut ? [...parts, element("p", {}, "…")] : parts;
  return { kind: "embed", to: destinationOf(page, anchor), title: page.title, children };
}
