import * as z from "zod";
import { findBase } from "../brain/find-base.js";
import { findTarget } from "../brain/find-target.js";
import { hasAnchor, headingsFor, partAt, uniqueNameOf } from "../brain/links/anchors.js";
import { type Page, versionOf } from "../brain/page.js";
import { COMMIT_ID, targetAt } from "../brain/past-page.js";
import type { Reader } from "../brain/reader.js";
import { ANY_DAY, resolveSince } from "../parser/dates.js";
import { type LineRange, offsetsOf, rangeOfLines } from "../parser/ranges.js";
import { RequestError } from "../platform/errors.js";
import { nearest } from "../platform/suggest.js";
import { formatNumber, quote, quoteAll } from "../platform/text.js";
import type { PageResult, Prose } from "../results/result.js";
import { baseContent } from "../views/bases/find-bases.js";
import { contentOf } from "../views/page-content.js";
import { defineOp } from "./op.js";
import { cursor, pageRef, text } from "./shared-arguments.js";

const MAX_NAMESAKES = 10;

export const readPage = defineOp({
  name: "read_page",
  title: "Read a page",
  description:
    "Read a page, or one section of it, with its views computed and embeds shown. The first line gives its path, date and author.",
  args: z.strictObject({
    path: pageRef.describe(
      "The page's path, name or title, or a link such as Page#Heading, Page#^id or X.base#View",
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
  async run(reader, { path, section, at, raw, cursor: offset = 0 }): Promise<PageResult> {
    const base = await findBase(reader, path);
    if (base && at) throw new RequestError("`at` reads the past of a page, and not of a base.");
    if (base) return readBase(reader, base.page, section || base.anchor, { raw, offset });
    const past = at ? await targetAt(reader, path, at) : undefined;
    const { page, anchor } = past ?? (await findTarget(reader, path));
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
      outline: range
        ? page.headings.filter(({ line }) => line >= range.line && line <= range.lastLine)
        : page.headings,
      version: raw && !past && !range && offset === 0 ? versionOf(page.hash) : undefined,
      note: range && namesakesNote(page, name),
    };
  },
});

async function readBase(
  reader: Reader,
  file: Page,
  viewName: string,
  { raw, offset }: { readonly raw: boolean | undefined; readonly offset: number },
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
