import { extname } from "node:path";
import { countBy, groupBy, sumBy } from "es-toolkit";
import { type BrainFile, isData } from "../brain/files/brain-file.js";
import type { Page } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import { baseName } from "../platform/paths.js";
import { formatNumber, oneLine, plural, shorten } from "../platform/text.js";
import type { Context } from "../query/context.js";
import { largestTables } from "../query/rows/largest-tables.js";
import { linesWithin } from "../results/text/budget.js";

const LIST_BYTES = 330;
const COLUMN_CHARACTERS = 80;
const MAX_NAMED = 6;
/** From this many on, files of one name are given as a glob. */
const MANY_NAMESAKES = 3;
const MAX_TABLES = 3;

/** The overview's lines on what `kind: rows` and read_page can take besides pages. */
export async function filesOverview(pages: readonly Page[], context: Context): Promise<string[]> {
  const { reader } = context;
  const files = reader.files.all();
  const documents = files.filter(({ format }) => format === "document");
  const kinds = Object.entries(countBy(documents, ({ path }) => extname(path).toLowerCase()));
  return [
    ...listed("Data files, for `kind: rows` with `of`:", await dataLines(reader), LIST_BYTES),
    ...listed("Largest tables, for `kind: rows` with `of`:", tableLines(pages, context), LIST_BYTES),
    ...(kinds.length > 0
      ? [`Documents: ${kinds.map(([kind, count]) => `${formatNumber(count)} ${kind}`).join(", ")}`]
      : []),
  ];
}

export function listed(title: string, all: readonly string[], bytes: number): string[] {
  const lines = linesWithin(all.slice(0, MAX_NAMED), bytes, oneLine);
  const more = lines.length < all.length ? [`and ${formatNumber(all.length - lines.length)} more`] : [];
  return all.length > 0 ? [title, ...lines, ...more] : [];
}

function withColumns(name: string, columns: readonly string[]): string {
  const names = shorten(columns.filter(Boolean).join(", "), COLUMN_CHARACTERS);
  return names ? `- ${name}: ${names}` : `- ${name}`;
}

/** The largest first. */
function dataLines({ files }: Reader): Promise<string[]> {
  const byName = groupBy(
    files.all().filter(({ format }) => isData(format)),
    ({ path }) => baseName(path),
  );
  const groups = Object.values(byName)
    .flatMap((same) => (same.length >= MANY_NAMESAKES ? [same] : same.map((file) => [file])))
    .map((same) => ({ same, size: sumBy(same, ({ path }) => files.sizeOf(path) ?? 0) }))
    .sort((a, b) => b.size - a.size);
  return Promise.all(
    groups.map(async ({ same }, rank) => {
      const file = same[0] as BrainFile;
      const name = same.length > 1 ? `**/${baseName(file.path)} (${plural(same.length, "file")})` : file.path;
      return withColumns(name, rank < MAX_NAMED ? await files.columnsOf(file) : []);
    }),
  );
}

function tableLines(pages: readonly Page[], context: Context): string[] {
  return largestTables(pages, MAX_TABLES, context).map(({ name, rows, headers }) =>
    withColumns(`${name} (${plural(rows, "row")})`, headers),
  );
}
