import { findBacklinks } from "../../brain/links/backlinks.js";
import { findEach, pagesUnder } from "./pages.js";
import { pageRow, type RowKind } from "./row.js";

export const backlinks: RowKind = {
  about: "A row for each page that links to `of`, or to the view's own page",
  noun: "backlink",
  columns: ["title"],
  fields: [],
  takesOf: "with under",
  async rows(extent, context) {
    const { reader, links, home } = context;
    const own = reader.page(home);
    const sources = extent.of
      ? (await findEach(extent.of, context, (ref) => findBacklinks(reader, ref))).flatMap(({ inbound }) =>
          inbound.map(({ page }) => page),
        )
      : own && links.backlinksOf(own);
    const linking = new Set(sources?.map(({ path }) => path));
    return pagesUnder(extent, context)
      .filter(({ path }) => linking.has(path))
      .map(pageRow);
  },
};
