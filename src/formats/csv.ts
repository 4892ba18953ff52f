import { Readable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import Papa from "papaparse";
import { LIMITS } from "../platform/limits.js";
import { formatNumber } from "../platform/text.js";
import { checkCount } from "./check-limits.js";
import { settleDayOrder } from "./day-order.js";
import { settleDecimalMarks } from "./decimal-marks.js";
import { damaged, Unreadable } from "./document.js";
import { gridOf, headerAmong } from "./grid.js";
import { escapeInline, plainParagraph } from "./markdown.js";
import type { Grid } from "./records.js";

const SEPARATORS = ["\t", ";", ",", "|"];
/** By this first line a file tells Excel its separator. */
const SEPARATOR_LINE = /^"?sep=(.)"?\n/i;
const SAMPLE_CHARACTERS = 20_000;
const SLICE_CHARACTERS = 500_000;
const MAX_TITLE_LINES = 20;

/** The rows of a file that are not empty, with trimmed cells. */
interface Csv {
  readonly rows: readonly (readonly string[])[];
  readonly lines: readonly number[];
  readonly delimiter: string;
  readonly mayHaveDecimalCommas: boolean;
}

/** `text` has LF line ends. Of one that is cut, an unfinished last row is dropped. */
export async function readCsv(text: string, isCut: boolean): Promise<Csv> {
  const named = SEPARATOR_LINE.exec(text)?.[1];
  const body = named ? text.replace(SEPARATOR_LINE, "\n") : text;
  const delimiter = named ?? separatorOf(body);
  const hasQuotes = body.includes('"') && !(delimiter === "\t" && hasBareQuotes(body));
  const rows: string[][] = [];
  const lines: number[] = [];
  let line = 1;
  let mayHaveDecimalCommas = delimiter === ";";
  const take = ({ data, errors }: Papa.ParseResult<string[]>): void => {
    for (const [index, cells] of data.entries()) {
      // The row that the cut falls in may end inside its quotes.
      if (index === errors[0]?.row && isCut && errors[0].code === "MissingQuotes") return;
      if (index === errors[0]?.row)
        throw new Unreadable(damaged(`a quote in line ${formatNumber(line)} is not closed, or not doubled`));
      const first = line++;
      let isEmpty = true;
      for (let column = 0; column < cells.length; column++) {
        const cell = cells[column] as string;
        if (hasQuotes && cell.includes("\n")) line += cell.split("\n").length - 1;
        mayHaveDecimalCommas ||= cell.includes(",") && /\d,\d/.test(cell);
        cells[column] = cell.trim();
        isEmpty &&= cells[column] === "";
      }
      if (isEmpty) continue;
      rows.push(cells);
      lines.push(first);
    }
    checkCount(rows.length - 1, LIMITS.dataRows, "rows");
  };
  const slices = Readable.from(slicesOf(hasQuotes ? withoutPadding(body, delimiter) : body));
  await new Promise((complete, error) =>
    Papa.parse<string[]>(slices, {
      delimiter,
      newline: "\n",
      fastMode: !hasQuotes,
      chunk: take,
      complete,
      error,
    }),
  ).finally(() => slices.destroy());

  return { rows, lines, delimiter, mayHaveDecimalCommas };
}

/** Other calls are answered between them. Each ends with a line, so the last row is whole or has an open quote. */
async function* slicesOf(text: string): AsyncGenerator<string> {
  for (let start = 0; start < text.length; ) {
    const end = text.indexOf("\n", start + SLICE_CHARACTERS) + 1 || text.length;
    yield text.slice(start, end);
    start = end;
    await nextTurn();
  }
}

export function gridOfCsv({ rows, lines, delimiter, mayHaveDecimalCommas }: Csv): Grid {
  const grid = settleDayOrder(gridOf(rows, lines, "line"));
  return mayHaveDecimalCommas ? settleDecimalMarks(grid, delimiter === ";") : grid;
}

/** Every cell as it is typed, in a table below any title. */
export function markdownOfCsv({ rows, lines }: Csv): string {
  const top = headerAmong(rows, lines);
  const cellOf = (cell: string): string => escapeInline(cell).replaceAll("|", "\\|").replaceAll("\n", "<br>");
  const lineOf = (cells: readonly string[]): string => `| ${cells.map(cellOf).join(" | ")} |\n`;
  const width = rows.slice(top).reduce((most, { length }) => Math.max(most, length), 0);
  if (width === 0) return "";
  return [
    ...rows.slice(0, top).map((cells) => `${plainParagraph(cells.join(" "))}\n\n`),
    lineOf(Array.from({ length: width }, (_, column) => rows[top]?.[column] ?? "")),
    `|${" --- |".repeat(width)}\n`,
    ...rows.slice(top + 1).map(lineOf),
  ].join("");
}

/** The library wants a separator in every line that it is given, so titles and odd lines are kept from it. */
function separatorOf(text: string): string {
  const sample = text.slice(0, SAMPLE_CHARACTERS).replace(/(?<=^|[\t;,|] ?)"(?:[^"]|"")*"/gm, "text");
  const all = sample.split("\n").filter((line) => line.trim() !== "");
  const lines = all.filter((line) => SEPARATORS.some((separator) => line.includes(separator)));
  for (let first = 0; first < MAX_TITLE_LINES && 2 * (lines.length - first) >= all.length; first++) {
    const some = lines.slice(first, first + 10);
    // Commas may be as steady as the separator, where each row has one decimal number.
    const outnumbersCommas = (separator: string): boolean =>
      some.every((line) => line.split(separator).length > line.split(",").length);
    const likely = SEPARATORS.filter(outnumbersCommas);
    const delimitersToGuess = likely.length > 0 ? likely : SEPARATORS;
    const { errors, meta } = Papa.parse(some.join("\n"), {
      delimitersToGuess,
      newline: "\n",
      fastMode: true,
    });
    if (!errors.some(({ type }) => type === "Delimiter")) return meta.delimiter;
  }
  return ",";
}

/** Many programs write tab-separated files with no quoting, so that a cell may start with a quotation. */
function hasBareQuotes(text: string): boolean {
  return /(?:^|\t)"[^"\t\n]+"[^"\t\n]/m.test(text);
}

/** In a file that is typed with a blank after each separator, a quoted cell starts at its quote. */
function withoutPadding(text: string, delimiter: string): string {
  const isPadded = text.slice(0, text.indexOf("\n")).includes(`${delimiter} `);
  return isPadded ? text.replace(/(?<! ) *("[^"]*")/g, "$1") : text;
}
