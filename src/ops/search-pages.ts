import { compact, memoize, sumBy } from "es-toolkit";
import * as z from "zod";
import { findFile } from "../brain/files/find-file.js";
import { findPage, type PageRef } from "../brain/find-page.js";
import type { Page } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import { RequestError } from "../platform/errors.js";
import { LIMITS } from "../platform/limits.js";
import { isPageName, typedPath } from "../platform/paths.js";
import { formatNumber, plural, quote } from "../platform/text.js";
import type { ListedPage } from "../results/result.js";
import { leadOf, renderEntry } from "../results/text/listing.js";
import type { Hits } from "../search/matches.js";
import { defineOp, paginate } from "./op.js";
import { excerptsFor, lineFor } from "./search-excerpts.js";
import { pattern, searchLines } from "./search-lines.js";
import { selectPages } from "./select-pages.js";
import { cursor, limit, pageFilters, text } from "./shared-arguments.js";

/** More hits than this never fit in a result, so no excerpt is worked out for them. */
const MAX_HITS = 1_000;
/** The first so many hits and the summary take at most so many characters. The closing note keeps a reply under 5,000. */
const DEFAULT_REPLY = { hits: 10, characters: 4_900 };

const wording = z.string().max(LIMITS.queryCharacters).normalize();

export const searchPages = defineOp({
  name: "search_pages",
  title: "Search pages",
  description:
    "Search the team's pages and documents by path, title, tags, front matter and text. Returns the best first, with the passages that match and their sections, which read_page takes. Plain questions work. Always give other wordings in `also`.",
  args: z.strictObject({
    query: wording
      .optional()
      .describe('Words to look for; a "quoted phrase" must match exactly, and -word leaves pages out'),
    also: z
      .union([wording, z.array(wording).meta({ maxItems: LIMITS.wordings })])
      .transform((given) => [given].flat().filter((text) => text.trim() !== ""))
      .refine(({ length }) => length <= LIMITS.wordings, `give at most ${LIMITS.wordings} other wordings.`)
      .optional()
      .describe("The same search as a page might word it: synonyms, technical terms, the likely answer"),
    like: text
      .transform((name): PageRef | undefined => (name.trim() ? { name } : undefined))
      .optional()
      .describe("In place of query: a page, to find others like it"),
    pattern,
    ...pageFilters,
    limit: limit(DEFAULT_REPLY.hits),
    cursor,
  }),
  needsOneOf: ["query", "like", "pattern"],
  lookupDefaults: { limit: 50 },
  async run(reader, args) {
    const { query = "", also = [], like, cursor = 0 } = args;
    if (like && (query.trim() || also.length > 0 || args.pattern))
      throw new RequestError("`like` goes without `query`, `also` and `pattern`.");
    if (args.pattern) return searchLines(reader, { ...args, pattern: args.pattern });
    if (!like && !query.trim())
      throw new RequestError("Give `query`, `like` or `pattern`, or use list_pages.");
    const limit = Math.min(args.limit, MAX_HITS);
    const withTools = /(^|\/)tools(\/|$)/.test(typedPath(args.prefix ?? ""));
    reader.expectSearch();
    const source = like ? await findSource(reader, like) : undefined;
    const files = await reader.files.searched();
    const { pages: selected, notes, changeOf } = await selectPages(reader, { ...args, files: files.pages });
    const isAll = selected.length === (await reader.pages()).length + files.pages.length;
    const narrowed = isAll ? undefined : new Set(selected);
    const matches = await reader.search(
      source ? { like: source } : { wordings: [query, ...also], byMeaning: true },
    );
    if (!withTools) matches.leaveOut([...reader.toolPages()].filter((page) => reader.hasToolBlock(page)));
    const hits = matches.best(cursor + limit, (page) => narrowed?.has(page) ?? true);
    const { pages, complete } = hits;
    const total = hits.total + hits.byMeaning;
    const noun = pages.every(({ path }) => isPageName(path)) ? "page" : "result";
    const summary = source ? describeAlike(total, source, noun) : describeCount(hits, noun);
    const remarks = [
      ...matches.notes,
      ...notes,
      ...files.notes,
      reader.otherFilesNote(),
      !source && complete === 0 && reader.files.unnamedDataNote(),
      hits.total === 0 && reader.leftOut().outsideWikiNote(),
    ];
    const lead = { summary, notes: compact(remarks) };

    const entryOf = memoize((page: Page): ListedPage => {
      const isByMeaning = matches.isByMeaning(page);
      const labels = [
        reader.isToolPage(page) && "tool",
        matches.isNearCopy(page) && "near copy",
        isByMeaning && "by meaning",
        // Where none has every word, the summary has said so.
        !isByMeaning && complete > 0 && !matches.hasEveryWord(page) && "partial match",
      ];
      return { path: page.path, title: page.title, change: changeOf(page), labels: compact(labels) };
    });
    const first = cursor === 0 ? pages.slice(0, DEFAULT_REPLY.hits) : [];
    const taken = leadOf(lead).length + sumBy(first, (page) => renderEntry(entryOf(page)).length + 1);
    const ofFirst = excerptsFor(first, matches, DEFAULT_REPLY.characters - taken);
    const listing = paginate(pages, { cursor, limit }, lead, (page) => ({
      ...entryOf(page),
      excerpts: ofFirst[first.indexOf(page)] ?? lineFor(page, matches),
    }));
    return { ...listing, total };
  },
});

async function findSource(reader: Reader, ref: PageRef): Promise<Page> {
  try {
    return await findPage(reader, ref);
  } catch (error) {
    const file = findFile(reader, ref)?.file;
    if (!file) throw error;
    return (await reader.files.text(file)).page;
  }
}

function describeAlike(total: number, { path }: Page, noun: string): string {
  if (total === 0) return `No page is like ${quote(path)}.`;
  return `Found ${plural(total, noun)} like ${quote(path)}, the closest first.`;
}

function describeCount({ total, complete, byMeaning }: Hits<Page>, noun: string): string {
  if (total === 0 && byMeaning === 0) return "No pages match.";
  if (total === 0)
    return `No page has the words. Found ${plural(byMeaning, noun)} by meaning, the closest first.`;
  const more = byMeaning > 0 ? ` Meaning adds ${formatNumber(byMeaning)} more.` : "";
  if (complete === total) return `Found ${plural(total, noun)}, the best first.${more}`;
  if (complete === 0)
    return `No page has every word. Found ${plural(total, noun)} with some, the best first.${more}`;
  return `Found ${plural(complete, noun)} with every word and ${formatNumber(total - complete)} with some, the best first.${more}`;
}
