import { prefixTest } from "../brain/find-page.js";
import type { Change } from "../brain/history/history.js";
import type { Page } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import { resolveSince } from "../parser/dates.js";
import { foldAccents, nameKey } from "../parser/text.js";
import { rowTest } from "../views/conditions.js";
import type { PageFilters } from "./shared-arguments.js";

export interface Selection {
  accepts(page: Page): boolean;
  /** The change to show beside a page. With `since`, it names everyone in that window. */
  changeOf(page: Page): Change;
}

export async function selectPages(
  reader: Reader,
  { prefix, since, author, where = [] }: PageFilters,
): Promise<Selection> {
  const history = await reader.history();
  const hasPrefix = prefixTest(reader, prefix);
  const meetsConditions = await rowTest(reader, where);
  const firstDay = since ? resolveSince(since, reader.today) : undefined;
  const changeOf = (page: Page): Change =>
    (firstDay && history.changeSince(page, firstDay)) || history.lastChange(page);
  // `ada` finds Ada Lovelace, and not Adam.
  const words = (name: string): string => ` ${foldAccents(nameKey(name))} `;
  const wanted = author && words(author);
  return {
    changeOf,
    accepts: (page) =>
      hasPrefix(page.path) &&
      (!firstDay || history.changeSince(page, firstDay) !== undefined) &&
      (!wanted || changeOf(page).authors.some((name) => words(name).includes(wanted))) &&
      meetsConditions({ page }),
  };
}
