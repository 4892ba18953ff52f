import { LIMITS } from "../platform/limits.js";
import { MEGABYTE } from "./limits.js";

/** What a format makes of a file's bytes. */
export interface Converted {
  /** A PDF's pages are the headings `# Page 3`, slides are `# Slide 3`, and a sheet is headed by its name. */
  readonly markdown: string;
  readonly sheets?: readonly Sheet[];
  /** Sentences on what was left out, such as the scanned pages of a PDF. */
  readonly notes?: readonly string[];
}

/** Without its empty rows and columns. No row is singled out as the header. */
export interface Sheet {
  readonly name: string;
  /** The letter of each column that is kept. */
  readonly columns: readonly string[];
  readonly rows: readonly SheetRow[];
}

interface SheetRow {
  /** As the spreadsheet counts, from 1. */
  readonly number: number;
  /** One for each column. */
  readonly cells: readonly SheetCell[];
}

/** A date is `2026-01-31` or `2026-01-31T09:30:00`, in no time zone. An error is such as `#DIV/0!`. */
export type SheetCell =
  string | number | boolean | { readonly date: string } | { readonly error: string } | null;

export type Problem = "no-text" | "password" | "damaged" | "too-large" | "too-slow" | "unavailable";

export interface Unread {
  readonly kind: "unread";
  readonly problem: Problem;
  /** Follows the file's name, as in "needs a password". */
  readonly reason: string;
}

export type Extraction = ({ readonly kind: "read" } & Converted) | Unread;

/** Takes the share of a file that is done, from 0 to 1. */
export type OnProgress = (fraction: number) => void;

export type Convert = (
  bytes: Uint8Array<ArrayBuffer>,
  onProgress: OnProgress,
) => Converted | Promise<Converted>;

export function unread(problem: Problem, reason: string): Unread {
  return { kind: "unread", problem, reason };
}

export function tooLarge(detail: string): Unread {
  return unread("too-large", `is too large to read: ${detail}`);
}

export function damaged(detail: string): Unread {
  return unread("damaged", `is damaged: ${detail}`);
}

export const TEXT_CUT = `Only the first ${LIMITS.pageBytes / MEGABYTE} MB of its text are searched and shown.`;
export const NO_TEXT = unread("no-text", "has no text");
export const NEEDS_PASSWORD = unread("password", "needs a password");

/** How a format gives a file up. */
export class Unreadable extends Error {
  readonly outcome: Unread;

  constructor(outcome: Unread) {
    super(outcome.reason);
    this.outcome = outcome;
  }
}
