import { escapeRegExp } from "es-toolkit";
import { stringsAt } from "./edn.js";

/** Date patterns such as `MMM do, yyyy`. */
export interface JournalFormats {
  readonly title: string;
  readonly fileName: string;
}

export const DEFAULT_JOURNAL_FORMATS: JournalFormats = { title: "MMM do, yyyy", fileName: "yyyy_MM_dd" };

const MONTHS = "January February March April May June July August September October November December";
const WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday";
const TOKEN = /'[^']*'|do|y+|M+|d+|E+/g;
const FILE_NAME_FIELDS: Readonly<Record<string, string>> = {
  yyyy: String.raw`(?<year>\d{4})`,
  MM: String.raw`(?<month>\d\d)`,
  dd: String.raw`(?<day>\d\d)`,
};

/** The formats in a graph's `config.edn`. */
export function journalFormatsIn(config: string): JournalFormats {
  const setting = (key: string): string | undefined =>
    stringsAt(config, `:${key}`).find((format) => /^.{1,100}$/.test(format));
  return {
    title: setting("journal/page-title-format") ?? setting("date-formatter") ?? DEFAULT_JOURNAL_FORMATS.title,
    fileName: setting("journal/file-name-format") ?? DEFAULT_JOURNAL_FORMATS.fileName,
  };
}

/** Makes a function from a file's name, without its extension, to what links call it if it is a journal. */
export function journalTitler(formats: JournalFormats): (stem: string) => string | undefined {
  // Journals from before a change of format keep their file names.
  const patterns = [formats.fileName, DEFAULT_JOURNAL_FORMATS.fileName].map(patternOf);
  return (stem) => {
    const { year, month, day } = patterns.map((pattern) => pattern.exec(stem)?.groups).find(Boolean) ?? {};
    const date = new Date(`${year}-${month}-${day}T00:00Z`);
    if (Number.isNaN(date.getTime())) return undefined;
    return formats.title.replace(TOKEN, (token) => formatted(date, token));
  };
}

function patternOf(format: string): RegExp {
  const fields = new Map(Object.entries(FILE_NAME_FIELDS));
  const source = escapeRegExp(format).replace(TOKEN, (token) => {
    const field = fields.get(token);
    // A group's name can stand only once.
    fields.delete(token);
    return field ?? String.raw`\w{1,9}`;
  });
  return new RegExp(`^${source}$`);
}

function formatted(date: Date, token: string): string {
  const asNumber = (value: number): string => String(value).padStart(token.length, "0");
  const asName = (names: string, index: number): string =>
    (names.split(" ")[index] ?? "").slice(0, token.length < 4 ? 3 : undefined);
  const day = date.getUTCDate();
  if (token === "do")
    return day + ((Math.floor(day / 10) !== 1 && ["th", "st", "nd", "rd"][day % 10]) || "th");
  switch (token[0]) {
    case "y":
      return asNumber(token === "yy" ? date.getUTCFullYear() % 100 : date.getUTCFullYear());
    case "M":
      return token.length < 3 ? asNumber(date.getUTCMonth() + 1) : asName(MONTHS, date.getUTCMonth());
    case "d":
      return asNumber(day);
    case "E":
      return asName(WEEKDAYS, date.getUTCDay());
    default:
      return token.slice(1, -1);
  }
}
