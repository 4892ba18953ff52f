import { readFileSync } from "node:fs";
import type { z } from "zod";
import { errorCode, SetupError } from "./errors.js";
import { chooseFrom, hintText } from "./suggest.js";
import { decodeText, messageOf, quote } from "./text.js";

/** The checked content of a JSON file, or nothing if there is no such file. */
export function readJsonFile<T>(
  file: string,
  schema: z.ZodType<T>,
  { uniqueKeys = false } = {},
): T | undefined {
  let text: string;
  let data: unknown;
  try {
    text = decodeText(readFileSync(file));
    data = JSON.parse(text);
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    const reason = error instanceof SyntaxError ? "is not valid JSON" : "cannot be read";
    throw new SetupError(`${file} ${reason}: ${messageOf(error)}`);
  }
  const repeated = uniqueKeys ? repeatedKey(text) : undefined;
  if (repeated !== undefined)
    throw new SetupError(`${file} is not valid. It has the key ${quote(repeated)} twice.`);
  const result = schema.safeParse(data, { error: explainUnknownKeys });
  if (result.success) return result.data;
  const errors = result.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${quote(path.join("."))}: ${message}` : message,
  );
  throw new SetupError(`${file} is not valid. ${errors.join("; ")}`);
}

/** The first key that an object in this valid JSON has twice. `JSON.parse` would keep only the last value. */
function repeatedKey(json: string): string | undefined {
  const objects: Set<string>[] = [];
  for (const [token, string = "", colon] of json.matchAll(/[{}]|("[^"\\]*(?:\\.[^"\\]*)*")\s*(:)?/g)) {
    if (token === "{") objects.push(new Set());
    else if (token === "}") objects.pop();
    else if (colon) {
      const key: string = JSON.parse(string);
      if (objects.at(-1)?.has(key)) return key;
      objects.at(-1)?.add(key);
    }
  }
  return undefined;
}

function explainUnknownKeys(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== "unrecognized_keys") return undefined;
  const known = Object.keys((issue.inst as z.ZodObject).shape);
  return issue.keys
    .map((key) => `${quote(key)} is not a known key (${hintText(chooseFrom(key, known))})`)
    .join("; ");
}
