import * as z from "zod";
import { isTree } from "../brain/files/brain-file.js";
import { type FileTarget, findFile } from "../brain/files/find-file.js";
import { findBase } from "../brain/find-base.js";
import type { PageRef } from "../brain/find-page.js";
import { findTarget } from "../brain/find-target.js";
import { hasAnchor, headingsFor, partAt, uniqueNameOf } from "../brain/links/anchors.js";
import { type Page, versionOf } from "../brain/page.js";
import { COMMIT_ID, NO_PAST, targetAt } from "../brain/past-page.js";
import type { Reader } from "../brain/reader.js";
import { headingOfFragment } from "../formats/kinds.js";
import { ANY_DAY, resolveSince } from "../parser/dates.js";
import { type LineRange, offsetsOf, rangeOfLines } from "../parser/ranges.js";
import { RequestError } from "../platform/errors.js";
import { LIMITS } from "../platform/limits.js";
import { nearest } from "../platform/suggest.js";
import { formatNumber, quote, quoteAll } from "../platform/text.js";
import type { PageResult, PagesResult, Prose } from "../results/result.js";
import { baseContent } from "../views/bases/find-bases.js";
import { contentOf } from "../views/page-content.js";
import { defineOp, readEach } from "./op.js";
import { showFile } from "./read-file.js";
import { cursor, text } from "./shared-arguments.js";

const MAX_NAMESAKES = 10;

const pageRefs = z
  .union([text, z.array(text).meta({ maxItems: LIMITS.pagesInRead })])
  .refine(
    (given) => given.length > 0 && [given].flat().every((name) => name.trim() !== ""),
    "give a page's path, name or title.",
  )
  .refine((given) => [given].flat().length <= LIMITS.pagesInRead, `give at most ${LIMITS.pagesInRead} pages.`)
  .transform((given): PageRef | PageRef[] =>
    Array.isArray(given) ? given.map((name) => ({ name })) : { name: given },
  );

export const readPage = defineOp({
  name: "read_page",
  title: "Read a page",
  description:
    "Read a page or a section, with views computed and embeds shown; also a document, data file or picture. The first line gives path, date and author.",
  args: z.strictObject({
    path: pageRefs.describe(
      "A path, name or title, or a link: Page#Heading, Page#^id, X.base#View, x.pdf#page=3",
    ),
    section: text.optional().describe("A heading, to read only what is under it"),
    at: text
      .refine(
        (value) => value === "" || COMMIT_ID.test(value) || resolveSince(value, ANY_DAY),
        "give a date such as 2026-03-01, `7d`, or a commit's id.",
      )
      .optional()
      .describe("The page as it was then: a date, 7d or a commit's id"),
    raw: z
      .boolean()
      .optional()
      .describe("The text exactly as stored, with the version that replacing it needs"),
    cursor,
  }),
  run: (reader, { path, ...options }): Promise<PageResult | PagesResult> =>
    Array.isArray(path) ? readSeveral(reader, path, options) : readOne(reader, path, options),
});

interface ReadOptions {
  readonly section?: string | undefined;
  readonly at?: string | undefined;
  readonly raw?: boolean | undefined;
  readonly cursor?: number | undefined;
}

async function readSeveral(
  reader: Reader,
  refs: readonly PageRef[],
  options: ReadOptions,
): Promise<PagesResult> {
  if (options.cursor)
    throw new RequestError("A `cursor` goes on in one page, so give that page alone as `path`.");
  const reads = await readEach(refs, async (ref) => {
    const read = await readOne(reader, ref, options);
    if (read.picture) throw new RequestError(`${quote(read.page.path)} is a picture, so read it alone.`);
    return read;
  });
  return { kind: "pages", reads };
}

/** A page, a base or another file. */
export async function readOne(reader: Reader, ref: PageRef, options: ReadOptions = {}): Promise<PageResult> {
  const { section, at, raw = false, cursor: offset = 0 } = options;
  const base = await findBase(reader, ref);
  const file = base ? undefined : findFile(reader, ref);
  if ((base || file) && at) throw new RequestError(NO_PAST);
  if (base) return readBase(reader, base.page, section || base.anchor, options);
  if (file) return readFile(reader, { ...file, anchor: section?.trim() || file.anchor }, options);
  const past = at ? await targetAt(reader, ref, at) : undefined;
  const { page, anchor } = past ?? (await findTarget(reader, ref));
  if (page.unreadable) throw new RequestError(`${quote(page.path)}: ${page.unreadable.message}`);
  const name = section ? sectionName(page, section.trim()) : anchor;
  const range = name ? partAt(page, name) : undefined;
  // A link may also name a spot that starts no section, such as an HTML tag's id.
  if (!range && (section || (anchor && !hasAnchor(page, anchor)))) throw noSection(page, section || anchor);
  return {
    kind: "page",
    page,
    change: past?.change ?? (await reader.history()).lastChange(page),
    // Today's pages would give the views of a past one wrong answers.
    content: raw || past ? storedProse(page, range) : await contentOf(reader, page, range),
    offset,
    outline: outlineOf(page, range),
    version: raw && !past && !range && offset === 0 ? versionOf(page.hash) : undefined,
    note: range && namesakesNote(page, name),
  };
}

async function readFile(
  reader: Reader,
  target: FileTarget,
  { raw = false, cursor: offset = 0 }: ReadOptions,
): Promise<PageResult> {
  const { page, picture, notes } = await showFile(reader, target, raw);
  const { file, anchor } = target;
  const isWhole = picture || anchor === "" || (isTree(file.format) && !raw);
  const name = isWhole ? "" : sectionName(page, headingOfFragment(anchor));
  const range = name ? partAt(page, name) : undefined;
  if (name && !range) throw noSection(page, name);
  return {
    kind: "page",
    page,
    change: (await reader.history()).lastChange(page),
    content: storedProse(page, range),
    offset,
    outline: outlineOf(page, range),
    version: undefined,
    note: [...notes, range && namesakesNote(page, name)].filter(Boolean).join(" ") || undefined,
    ...(picture && { picture }),
  };
}

function outlineOf({ headings }: Page, range: LineRange | undefined): Page["headings"] {
  return range ? headings.filter(({ line }) => line >= range.line && line <= range.lastLine) : headings;
}

async function readBase(
  reader: Reader,
  file: Page,
  viewName: string,
  { raw = false, cursor: offset = 0 }: ReadOptions,
): Promise<PageResult> {
  if (file.unreadable) throw new RequestError(`${quote(file.path)}: ${file.unreadable.message}`);
  return {
    kind: "page",
    page: file,
    change: (await reader.history()).lastChange(file),
    content: raw ? storedProse(file, undefined) : await baseContent(reader, file, viewName),
    offset,
    outline: [],
    version: undefined,
  };
}

/** Without the marks of a heading or an anchor, unless they are the heading's own, as in `#todo list`. */
function sectionName({ headings }: Page, typed: string): string {
  return headings.some(({ text }) => text === typed) ? typed : typed.replace(/^#+\s*/, "");
}

function noSection({ path, headings }: Page, section: string): RequestError {
  const all = headings.map(({ text }) => text);
  const names = [...new Set([...nearest(section, all), ...all])].slice(0, 40);
  return new RequestError(
    `${quote(path)} has no section ${quote(section)}. It has ${quoteAll(names) || "no headings"}.`,
  );
}

function namesakesNote(page: Page, name: string): string | undefined {
  const [, ...others] = headingsFor(page, name);
  if (others.length === 0) return undefined;
  const names = others.slice(0, MAX_NAMESAKES).map((heading) => uniqueNameOf(page, heading));
  const more = others.length > names.length ? ` and ${formatNumber(others.length - names.length)} more` : "";
  return `This is the first section of that name. The others: ${quoteAll(names)}${more}.`;
}

function storedProse(page: Page, range: LineRange | undefined): Prose {
  const { start, end } = range ? offsetsOf(page, rangeOfLines(range)) : { start: 0, end: undefined };
  return { kind: "prose", page, markdown: page.stored.slice(start, end), insertions: [] };
}
