import * as z from "zod";
import { PAGE_START } from "../parser/diagnostic.js";
import { plural } from "../platform/text.js";
import type { Step } from "../query/plan.js";
import { callTerm } from "../query/view/language.js";
import { defineOp, paginate } from "./op.js";
import { selectPages } from "./select-pages.js";
import { cursor, limit, pageFilters } from "./shared-arguments.js";

const NEWEST_FIRST: Step = {
  kind: "sort",
  keys: ["changeDay", "changeTime"].map((name) => ({
    term: callTerm(name, [], PAGE_START),
    isDescending: true,
  })),
};

export const listPages = defineOp({
  name: "list_pages",
  title: "List pages",
  description:
    "List pages with their title, date and author. Use it to browse a folder or select by front matter.",
  args: z.strictObject({
    ...pageFilters,
    sort: z.enum(["path", "modified"]).default("path").describe("modified puts the newest first"),
    limit: limit(100),
    cursor,
  }),
  async run(reader, args) {
    const { pages, notes, changeOf } = await selectPages(
      reader,
      args,
      args.sort === "modified" ? [NEWEST_FIRST] : [],
    );
    const summary = pages.length > 0 ? `Found ${plural(pages.length, "page")}.` : "No pages match.";
    return paginate(pages, args, { summary, notes }, (page) => ({
      path: page.path,
      title: page.title,
      change: changeOf(page),
    }));
  },
});
