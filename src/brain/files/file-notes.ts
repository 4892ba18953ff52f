import { extname } from "node:path";
import { countBy, groupBy } from "es-toolkit";
import type { Problem, Unread } from "../../formats/document.js";
import { RequestError } from "../../platform/errors.js";
import { LIMITS } from "../../platform/limits.js";
import { baseName, typedPath } from "../../platform/paths.js";
import { nearest } from "../../platform/suggest.js";
import { formatNumber, plural, quote, quoteAll } from "../../platform/text.js";
import { kindOfFile } from "../unread.js";
import { type BrainFile, formatOf, isData, needsNaming } from "./brain-file.js";
import type { Slot } from "./file-cache.js";
import type { FileText } from "./file-store.js";

const PROBLEMS: Record<Problem, string> = {
  "no-text": "with no text, as a scan has",
  password: "with a password",
  damaged: "damaged or in another encoding",
  "too-large": "too large",
  "too-slow": "too slow to read",
  unavailable: "that could not be opened",
};

const MAX_NAMED = 2;
const MAX_GLOBS = 3;

/** Counts the files that a search could not cover. */
export function searchNotes(slots: readonly Slot<FileText | Unread>[]): string[] {
  const named = (some: readonly Slot<unknown>[]): string =>
    quoteAll(some.slice(0, MAX_NAMED).map(({ file }) => file.path)) + (some.length > MAX_NAMED ? ", …" : "");
  const pending = slots.filter(({ value }) => value === undefined).length;
  const byProblem = groupBy(
    slots.filter(({ value }) => value?.kind === "unread"),
    ({ value }) => (value as Unread).problem,
  );
  const problems = Object.entries(byProblem).map(
    ([problem, some]) => `${plural(some.length, "file")} ${PROBLEMS[problem as Problem]} (${named(some)})`,
  );
  const cut = slots.filter(
    ({ file, size, value }) => value?.kind === "read" && isData(file.format) && size > LIMITS.pageBytes,
  );
  return [
    pending > 0 &&
      `${plural(pending, "file")} ${pending === 1 ? "is" : "are"} still being read, and not searched yet.`,
    problems.length > 0 && `Not searched: ${problems.join("; ")}.`,
    cut.length > 0 && `Only the start of ${named(cut)} is searched; \`pattern\` and \`kind: rows\` read all.`,
  ].filter((note) => note !== false);
}

export function unnamedDataNote(files: readonly BrainFile[]): string | undefined {
  const paths = files.flatMap(({ path, format }) => (!format && needsNaming(path) ? path : []));
  if (paths.length === 0) return undefined;
  const commonest = Object.entries(countBy(paths, extname))
    .sort(([, a], [, b]) => b - a)
    .slice(0, MAX_GLOBS);
  const counts = commonest.map(([extension, count]) => `${formatNumber(count)} ${extension}`).join(", ");
  const globs = commonest.map(([extension]) => `**/*${extension}`);
  return `Files that are not read: ${counts}. To read them, ${lineToPaste(globs)}.`;
}

/** For a file that has no text to give. */
export function notReadError({ path, format }: BrainFile, glob: string = escapeGlob(path)): RequestError {
  const kind = `${quote(path)} is not a page. It is ${kindOfFile(path)}`;
  if (format) return new RequestError(`${kind}, and has no text. read_page shows it.`);
  return new RequestError(
    needsNaming(path)
      ? `${kind}, which may hold secrets, and so is read only if the \`data\` setting names it. To read it, ${lineToPaste([glob])}.`
      : `${kind}, which cannot be read.`,
  );
}

/** The paths of the files that are read, and whose names are most like this one. */
export function filesNear(files: readonly BrainFile[], typed: string): string[] {
  const nameOf = (path: string): string => baseName(path).toLowerCase();
  const name = nameOf(typedPath(typed).replace(/#.*/s, ""));
  const paths = files.flatMap(({ path, format }) => (format ? path : []));
  const near = formatOf(name) ? nearest(name, paths.map(nameOf)) : [];
  const isNear = (other: string): boolean => near.includes(other) || other.replace(/\.\w+$/, "") === name;
  return paths.filter((path) => isNear(nameOf(path))).slice(0, MAX_NAMED);
}

function escapeGlob(path: string): string {
  return path.replace(/[*?[\]{}()!]/g, "?");
}

function lineToPaste(globs: readonly string[]): string {
  return `add \`"data": [${globs.map((glob) => JSON.stringify(glob)).join(", ")}]\` to pagetools.json`;
}
