import { uniq } from "es-toolkit";
import { findPage, type PageRef, rootedForms } from "../../brain/find-page.js";
import type { Page } from "../../brain/page.js";
import type { Reader } from "../../brain/reader.js";
import { unreadableNote } from "../../brain/unread.js";
import { RequestError } from "../../platform/errors.js";
import { folderOf, isWithin } from "../../platform/paths.js";
import { didYouMean } from "../../platform/suggest.js";
import { quote } from "../../platform/text.js";
import type { Context } from "../context.js";
import type { Advice } from "../notes.js";
import { type Extent, pageRow, pageRows, type Row, type RowKind } from "./row.js";

export const pages: RowKind = {
  about: "A row for each page",
  noun: "page",
  columns: ["title"],
  fields: [],
  takesOf: "in place of under",
  rows: async (extent, context) =>
    extent.of ? (await pagesIn(extent, context)).map(pageRow) : rowsUnder(extent, context),
};

/** The folders that an `under` can mean. */
export function foldersOf(reader: Reader, under: string): string[] {
  if (under.startsWith("/")) return [under.slice(1)];
  // A brain is often served from its `wiki/` folder, while its views still name that folder.
  const hasWiki = (): boolean => reader.paths().some((path) => path.startsWith("wiki/"));
  return rootedForms(reader, isWithin("wiki", under) && !hasWiki() ? under.slice("wiki/".length) : under);
}

/** Tells whether a path lies in a folder that `under` can mean. */
export function underTest(reader: Reader, under = "/"): (path: string) => boolean {
  const folders = foldersOf(reader, under);
  return (path) => folders.some((folder) => isWithin(folder, path));
}

/** A view never lists its own page. */
function rowsUnder({ under = "/" }: Extent, context: Context): readonly Row[] {
  const { reader, pages: all, home, notes } = context;
  const folders = foldersOf(reader, under);
  const found = folders.includes("")
    ? all
    : all.filter(({ path }) => folders.some((folder) => isWithin(folder, path)));
  if (found.length === 0) notes.addAdvice(nothingUnder(reader, under.replace(/^\//, "")));
  noteUnreadable(
    found,
    context,
    folders.map((folder) => folder && `${folder}/`),
  );
  const own = reader.page(home);
  return own ? pageRows(found).filter(({ page }) => page !== own) : pageRows(found);
}

export function pagesUnder(extent: Extent, context: Context): Page[] {
  return rowsUnder(extent, context).map(({ page }) => page as Page);
}

/** The pages whose parts are wanted: those that `of` names, or else those under the folder. */
export async function pagesIn(extent: Extent, context: Context): Promise<readonly Page[]> {
  if (!extent.of) return pagesUnder(extent, context);
  const found = uniq(await findEach(extent.of, context, (ref) => findPage(context.reader, ref)));
  noteUnreadable(found, context, []);
  return found;
}

/** Finding a name takes as long as this many steps, and looking for the nearest to a wrong one far longer. */
const NAME_STEPS = 50;
const WRONG_NAME_STEPS = 20_000;

/** What each name of an `of` stands for. In a list, one that stands for nothing is noted and the rest still count. */
export async function findEach<Found>(
  of: NonNullable<Extent["of"]>,
  { budget, notes }: Context,
  find: (ref: PageRef) => Promise<Found>,
): Promise<Found[]> {
  if ("name" in of) return [await find(of)];
  const found: Found[] = [];
  for (const ref of of) {
    budget.spend(NAME_STEPS);
    try {
      found.push(await find(ref));
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      budget.spend(WRONG_NAME_STEPS, "looking for names in `of` that no page has");
      notes.add(error.forPeople);
    }
    if (budget.isPauseDue) await budget.pause();
  }
  return found;
}

/** `starts` are the starts of the paths that were asked for. */
export function noteUnreadable(
  found: readonly Page[],
  { reader, notes }: Context,
  starts: readonly string[] = [""],
): void {
  const note = unreadableNote(found, reader.leftOut().unreadableFolders(starts));
  if (note) notes.add(note);
}

export function nothingUnder(reader: Reader, typed: string): Advice {
  const folders = [...new Set(reader.paths().map(folderOf))].filter(Boolean).map((folder) => `${folder}/`);
  const wanted = typed.replace(/\/?$/, "/");
  const deeper = folders.find((folder) => folder.endsWith(`/${wanted}`));
  const known = folders.flatMap((folder) => [folder, folder.replace(/^[^/]*\/(?=.)/, "")]);
  return {
    message: `No page is under ${quote(typed)}.`,
    hint: deeper ? { suggestion: deeper } : didYouMean(wanted, known),
  };
}
