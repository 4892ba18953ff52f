import { sumBy } from "es-toolkit";
import * as z from "zod";
import type { Page } from "../brain/page.js";
import { LIMITS } from "../platform/limits.js";
import { typedPath } from "../platform/paths.js";
import { formatNumber, plural } from "../platform/text.js";
import type { ListedPage } from "../results/result.js";
import { renderEntry } from "../results/text/listing.js";
import { defineOp, paginate } from "./op.js";
import { excerptsFor, lineFor } from "./search-excerpts.js";
import { selectPages } from "./select-pages.js";
import { cursor, limit, pageFilters } from "./shared-arguments.js";

/** More hits than this never fit in a result, so no excerpt is worked out for them. */
const MAX_HITS = 1_000;
/** The first so many hits and the summary take at most so many characters. The closing note keeps a reply under 5,000. */
const DEFAULT_REPLY = { hits: 10, characters: 4_900 };

const wording = z.string().max(LIMITS.queryCharacters).normalize();

export const searchPages = defineOp({
  name: "search_pages",
  title: "Search pages",
  description:
    "Search the team's pages by path, title, tags, front matter and text. Returns the best first, with the passages that match and their sections, which read_page takes. Plain questions work. It matches words, not meaning, so always give other wordings in `also`.",
  args: z.strictObject({
    query: wording
      .refine((query) => query.trim() !== "", "give some words to search for, or use list_pages.")
      .describe('Words to look for; a "quoted phrase" must match exactly, and -word leaves pages out'),
    also: z
      .union([wording, z.array(wording).meta({ maxItems: LIMITS.wordings })])
      .transform((given) => [given].flat().filter((text) => text.trim() !== ""))
      .refine(({ length }) => length <= LIMITS.wordings, `give at most ${LIMITS.wordings} other wordings.`)
      .optional()
      .describe("The same search as a page might word it: synonyms, technical terms, the likely answer"),
    ...pageFilters,
    limit: limit(DEFAULT_REPLY.hits),
    cursor,
  }),
  lookupDefaults: { limit: 50 },
  async run(reader, args) {
    const { query, also = [], cursor = 0 } = args;
    const limit = Math.min(args.limit, MAX_HITS);
    const withTools = /(^|\/)tools(\/|$)/.test(typedPath(args.prefix ?? ""));
    reader.expectSearch();
    const { pages: selected, notes, changeOf } = await selectPages(reader, args);
    const narrowed = selected === (await reader.pages()) ? undefined : new Set(selected);
    const matches = await reader.search(query, also);
    const { pages, total, complete } = matches.best(
      cursor + limit,
      (page) => (narrowed?.has(page) ?? true) && (withTools || !reader.hasToolBlock(page)),
    );
    const summary = [
      describeCount(total, complete),
      ...matches.notes,
      ...notes,
      reader.otherFilesNote(),
      total === 0 && reader.leftOut().outsideWikiNote(),
    ];
    const lead = summary.filter(Boolean).join(" ");

    const entryOf = (page: Page): ListedPage => ({
      path: page.path,
      title: page.title,
      change: changeOf(page),
      labels: [
        ...(reader.isToolPage(page) ? ["tool"] : []),
        // Where none has every word, the summary has said so.
        ...(complete > 0 && !matches.hasEveryWord(page) ? ["partial match"] : []),
      ],
    });
    const first = cursor === 0 ? pages.slice(0, DEFAULT_REPLY.hits) : [];
    const taken = lead.length + sumBy(first, (page) => renderEntry(entryOf(page)).length + 1);
    const ofFirst = excerptsFor(first, matches, DEFAULT_REPLY.characters - taken);
    const listing = paginate(pages, { cursor, limit }, lead, (page) => ({
      ...entryOf(page),
      excerpts: ofFirst[first.indexOf(page)] ?? lineFor(page, matches),
    }));
    return { ...listing, total };
  },
});

function describeCount(total: number, complete: number): string {
  if (total === 0) return "No pages match.";
  if (complete === total) return `Found ${plural(total, "page")}, the best first.`;
  if (complete === 0)
    return `No page has every word. Found ${plural(total, "page")} with some, the best first.`;
  return `Found ${plural(complete, "page")} with every word and ${formatNumber(total - complete)} with some, the best first.`;
}
