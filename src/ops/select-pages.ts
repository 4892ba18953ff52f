import { prefixTest, rootedForms } from "../brain/find-page.js";
import type { Page } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import { type Change, isSamePerson } from "../history/change.js";
import { resolveSince } from "../parser/dates.js";
import { PAGE_START } from "../parser/diagnostic.js";
import { didYouMean, type Hint } from "../platform/suggest.js";
import { quote } from "../platform/text.js";
import { type Context, contextFor } from "../query/context.js";
import type { Step } from "../query/plan.js";
import { noteUnreadable, nothingUnder } from "../query/rows/pages.js";
import { pageRows } from "../query/rows/row.js";
import { runPlan } from "../query/run.js";
import { callTerm } from "../query/view/language.js";
import { filterSteps } from "../views/view/bind-condition.js";
import type { PageFilters } from "./shared-arguments.js";

interface SelectedPages {
  readonly pages: readonly Page[];
  /** Sentences to follow the one that says how many were found. */
  readonly notes: readonly string[];
  /** The change to show beside a page. With `since`, it names everyone in that window. */
  changeOf(page: Page): Change;
}

interface Filters extends PageFilters {
  /** A tool's values, which hold the lists that its conditions name. */
  readonly inputs?: Context["inputs"];
  /** The texts of files, to select from beside the pages. */
  readonly files?: readonly Page[];
}

/** Lowers the filters that the lists share to a plan, which ends with `steps`, and runs it. */
export async function selectPages(
  reader: Reader,
  { prefix, since, author, where = [], inputs, files = [] }: Filters,
  steps: readonly Step[] = [],
): Promise<SelectedPages> {
  const context = await contextFor(reader, "", inputs);
  const { history } = context;
  const firstDay = since ? resolveSince(since, reader.today) : undefined;
  const window = firstDay ? [firstDay] : [];
  const tests = [
    ...(firstDay ? [callTerm("changedSince", window, PAGE_START)] : []),
    ...(author ? [callTerm("changedBy", [author, ...window], PAGE_START)] : []),
  ];
  const filters = [...tests.map((term): Step => ({ kind: "filter", terms: [term] })), ...filterSteps(where)];
  const found = await pagesWith(prefix, files, context);
  const plan = { source: () => pageRows(found), steps: [...filters, ...steps], columns: [] };
  // Most searches have no filter, and a row for every page would take longer than the search.
  const pages =
    plan.steps.length > 0 ? (await runPlan(plan, context)).rows.map(({ page }) => page as Page) : found;

  const changeOf = (page: Page): Change =>
    (firstDay && history.changeSince(page, firstDay)) || history.lastChange(page);
  if (author && pages.length === 0) noteUnknownAuthor(author, context.pages.map(changeOf), context);
  return { pages, notes: context.notes.list(), changeOf };
}

async function pagesWith(
  prefix: string | undefined,
  files: readonly Page[],
  context: Context,
): Promise<readonly Page[]> {
  const { reader, notes } = context;
  const pages = files.length > 0 ? [...context.pages, ...files] : context.pages;
  const hasPrefix = prefixTest(reader, prefix);
  const found = prefix ? pages.filter(({ path }) => hasPrefix(path)) : pages;
  if (prefix && found.length === 0) notes.addAdvice(nothingUnder(reader, prefix));
  const unreadable = (await reader.unreadablePages()).filter(({ path }) => hasPrefix(path));
  noteUnreadable(unreadable, context, prefix ? rootedForms(reader, prefix) : [""]);
  return found;
}

function noteUnknownAuthor(typed: string, changes: readonly Change[], { notes }: Context): void {
  const hint = authorHint(
    typed,
    changes.flatMap((change) => change.authors),
  );
  if (hint) notes.addAdvice({ message: `No page's author is ${quote(typed)}.`, hint });
}

/** Nothing if one of them is meant, or if none is near. */
export function authorHint(typed: string, names: readonly string[]): Hint | undefined {
  const authors = [...new Set(names)];
  if (authors.some((name) => isSamePerson(name, typed))) return undefined;
  return didYouMean(typed, [...authors, ...authors.flatMap((name) => name.split(" "))]);
}
