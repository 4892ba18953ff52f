import { compact, uniqBy } from "es-toolkit";
import * as z from "zod";
import { type Backlink, findBacklinks } from "../brain/links/backlinks.js";
import { isPageName } from "../platform/paths.js";
import { plural, quote } from "../platform/text.js";
import type { ListedPage } from "../results/result.js";
import { excerptAt } from "../search/best-line.js";
import { defineOp, paginate } from "./op.js";
import { cursor, limit, pageRef } from "./shared-arguments.js";

const LINES_OF_A_PAGE = 5;

export const findInboundLinks = defineOp({
  name: "find_inbound_links",
  title: "Find inbound links",
  description:
    "List the pages and canvases that link to a page, even one not yet written, with the lines that link.",
  args: z.strictObject({ path: pageRef, limit: limit(50), cursor }),
  async run(reader, { path, ...paging }) {
    const { name, isPage, inbound } = await findBacklinks(reader, path);
    const noun = inbound.every(({ page }) => isPageName(page.path)) ? "page" : "file";
    const summary =
      inbound.length > 0 ? `Found ${plural(inbound.length, noun)} linking to` : "No pages link to";
    const notes = compact([!isPage && "No page has that name.", await reader.unreadableNote()]);
    return paginate(inbound, paging, { summary: `${summary} ${quote(name)}.`, notes }, entryOf);
  },
});

function entryOf({ page, links }: Backlink): ListedPage {
  const lines = uniqBy(links, ({ line }) => line);
  const shown = lines.slice(0, LINES_OF_A_PAGE);
  const excerpts = shown.map(({ line, column }) => excerptAt(page.text, line, column));
  return { path: page.path, title: page.title, excerpts, linesLeft: lines.length - shown.length };
}
