import { type BrainFile, isData } from "../brain/files/brain-file.js";
import type { Searched } from "../brain/files/files.js";
import type { Page } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import type { Heading } from "../parser/headings.js";
import { readPattern } from "../parser/pattern.js";
import { countWhile } from "../parser/ranges.js";
import { RequestError } from "../platform/errors.js";
import { LIMITS } from "../platform/limits.js";
import type { FoundLine, Wanted } from "../search/lines/line-search.js";

/** The files that have lines, in the form of pages. A data file's is empty, since its lines are read as they are stored. */
export async function pagesFor(files: readonly BrainFile[], reader: Reader): Promise<Searched> {
  const data = files.filter(({ format }) => isData(format)).map((file) => reader.files.outline(file));
  const documents = await reader.files.ready(files.filter(({ format }) => format === "document"));
  return { pages: [...data, ...documents.pages], notes: documents.notes };
}

/** Hands over each matching line, in order. Gives sentences on what could not be searched. */
export async function findLines(
  reader: Reader,
  pages: readonly Page[],
  { pattern, wanted }: { readonly pattern: string; readonly wanted: Wanted },
  take: (found: FoundLine, page: Page) => void,
): Promise<string[]> {
  const read = readPattern(pattern);
  if ("problem" in read) throw new RequestError(read.problem);
  const { LineSearch } = await import("../search/lines/line-search.js");
  const search = new LineSearch(read, wanted, reader.budget);
  const unread: string[] = [];
  const leaveOut = (error: unknown): undefined => {
    if (!(error instanceof RequestError)) throw error;
    unread.push(error.message);
  };
  for (const page of pages) {
    const file = page.size === 0 ? reader.files.at(page.path) : undefined;
    const bytes =
      file && isData(file.format)
        ? await reader.files.bytes(file, LIMITS.dataFileBytes).catch(leaveOut)
        : page.bytes;
    if (bytes) await search.scan(page.path, bytes, (found) => take(found, page));
  }
  return [...unread, ...(search.note ? [search.note] : [])];
}

/** The nearest heading whose section holds a line. */
export function headingAt({ headings }: Page, line: number): Heading | undefined {
  // A heading in a quote or a list has a section that ends with them.
  for (let index = countWhile(headings, (heading) => heading.line <= line) - 1; index >= 0; index--)
    if (line <= (headings[index] as Heading).lastLine) return headings[index];
  return undefined;
}
