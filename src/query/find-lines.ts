import { type BrainFile, isData } from "../brain/files/brain-file.js";
import type { Page } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import type { Heading } from "../parser/headings.js";
import { readPattern } from "../parser/pattern.js";
import { countWhile } from "../parser/ranges.js";
import { RequestError } from "../platform/errors.js";
import { LIMITS } from "../platform/limits.js";
import { baseName } from "../platform/paths.js";
import type { FoundLine, Wanted } from "../search/lines/line-search.js";

/** A page, a document or a data file. */
export interface LineSource {
  readonly path: string;
  readonly title: string;
  /** A page, or a document's text. A data file has none, and is read as it is stored. */
  readonly page: Page | undefined;
}

export function sourceOf(page: Page): LineSource {
  return { path: page.path, title: page.title, page };
}

/** Those of the files that have text, and sentences on the documents that are left out. */
export async function sourcesAmong(
  reader: Reader,
  files: readonly BrainFile[],
): Promise<{ sources: LineSource[]; notes: readonly string[] }> {
  const data = files
    .filter(({ format }) => isData(format))
    .map(({ path }) => ({ path, title: baseName(path), page: undefined }));
  const documents = files.filter(({ format }) => format === "document");
  const { pages, notes } = await reader.files.ready(documents);
  return { sources: [...data, ...pages.map(sourceOf)], notes };
}

/** Hands over each matching line, in order. Gives sentences on what could not be searched. */
export async function findLines(
  reader: Reader,
  sources: readonly LineSource[],
  { pattern, wanted }: { readonly pattern: string; readonly wanted: Wanted },
  take: (found: FoundLine, source: LineSource) => void,
): Promise<string[]> {
  const read = readPattern(pattern);
  if ("problem" in read) throw new RequestError(read.problem);
  const { LineSearch } = await import("../search/lines/line-search.js");
  const search = new LineSearch(read, wanted, reader.budget);
  const unread: string[] = [];
  for (const source of sources) {
    const bytes = source.page?.bytes ?? (await storedBytes(reader, source.path));
    if (bytes instanceof RequestError) unread.push(bytes.message);
    else await search.scan(source.path, bytes, (found) => take(found, source));
  }
  return [...unread, ...(search.note ? [search.note] : [])];
}

async function storedBytes({ files }: Reader, path: string): Promise<Buffer<ArrayBuffer> | RequestError> {
  try {
    return await files.bytes(files.at(path) as BrainFile, LIMITS.dataFileBytes);
  } catch (error) {
    if (error instanceof RequestError) return error;
    throw error;
  }
}

/** The nearest heading whose section holds a line. */
export function headingAt({ page }: LineSource, line: number): Heading | undefined {
  const headings = page?.headings ?? [];
  // A heading in a quote or a list has a section that ends with them.
  for (let index = countWhile(headings, (heading) => heading.line <= line) - 1; index >= 0; index--)
    if (line <= (headings[index] as Heading).lastLine) return headings[index];
  return undefined;
}
