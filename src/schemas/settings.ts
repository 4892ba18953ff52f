import { attempt, isPlainObject, once } from "es-toolkit";
import { matcher } from "../brain/layout.js";
import type { Page } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import { LIMITS } from "../platform/limits.js";
import { joinPath, typedPath } from "../platform/paths.js";
import { decodeText, messageOf, quote } from "../platform/text.js";

export type JsonSchema = Readonly<Record<string, unknown>>;

/** One entry of the `schemas` setting. */
export interface SchemaSetting {
  readonly glob: string;
  covers(page: Pick<Page, "path" | "area">): boolean;
  /** The schema, or why there is none. A file that the caller may not see is a missing one, and is not named. */
  read(): JsonSchema | string;
}

const NO_FILE = `the file that pagetools.json names for it is missing, not open to you, or over ${LIMITS.schemaBytes / 1024} KB`;

export function schemaSettings(reader: Reader): SchemaSetting[] {
  return Object.entries(reader.layout.settings.schemas).map(([glob, given]) => {
    const isMatch = matcher([glob]);
    return {
      glob,
      covers: ({ path, area }) =>
        isMatch(path) || (area.path !== "" && isMatch(path.slice(area.path.length + 1))),
      read: once(() =>
        typeof given === "string" ? schemaIn(joinPath("", typedPath(given)), reader) : given,
      ),
    };
  });
}

function schemaIn(path: string, reader: Reader): JsonSchema | string {
  const bytes = /\.json$/i.test(path) ? reader.otherFiles().read(path, LIMITS.schemaBytes) : undefined;
  if (!bytes) return NO_FILE;
  // The parser's message would quote the file, which need not be a schema at all.
  const [error, schema] = attempt(() => JSON.parse(decodeText(Uint8Array.from(bytes))) as unknown);
  const position = error ? /at position \d+/.exec(messageOf(error)) : null;
  if (error) return `${quote(path)} is not valid JSON${position ? ` ${position[0]}` : ""}`;
  return isPlainObject(schema) ? schema : `${quote(path)} holds no JSON object`;
}
