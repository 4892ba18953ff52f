import type { Page } from "../../brain/page.js";
import { type Heading, sectionsOf } from "../../parser/headings.js";
import { rangeOfLines, textIn, within } from "../../parser/ranges.js";
import { entriesFrom, type Plain } from "../value.js";
import { pagesIn } from "./pages.js";
import type { Row, RowKind } from "./row.js";

const FIELDS = new Map<string, (heading: Heading, page: Page) => Plain>([
  ["heading", ({ text }) => text],
  ["level", ({ depth }) => depth],
  ["text", (heading, page) => textUnder(heading, page) || null],
]);

export const sections: RowKind = {
  about: "A row for each heading, with all that is under it",
  noun: "section",
  columns: ["title", "heading"],
  fields: [...FIELDS.keys()],
  takesOf: "in place of under",
  rows: async (extent, context) =>
    (await pagesIn(extent, context)).flatMap((page) =>
      sectionsOf(page).map((heading) => sectionRow(page, heading)),
    ),
};

function sectionRow(page: Page, heading: Heading): Row {
  return {
    title: page.title,
    path: page.path,
    page,
    line: heading.line,
    anchor: heading.text,
    fields: () => entriesFrom(FIELDS, heading, page),
    markdown: () => textUnder(heading, page),
    links: () => within(page.links, rangeOfLines(heading)),
  };
}

function textUnder({ endLine, lastLine }: Heading, page: Page): string {
  return textIn(page, rangeOfLines({ line: endLine + 1, lastLine }))
    .replace(/^\n+/, "")
    .trimEnd();
}
