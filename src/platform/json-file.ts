import { readFileSync } from "node:fs";
import type { z } from "zod";
import { errorCode, SetupError } from "./errors.js";
import { chooseFrom, hintText } from "./suggest.js";
import { decodeText, messageOf, quote } from "./text.js";

/** The checked content of a JSON file, or nothing if there is no such file. */
export function readJsonFile<T>(file: string, schema: z.ZodType<T>): T | undefined {
  let data: unknown;
  try {
    data = JSON.parse(decodeText(readFileSync(file)));
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    const reason = error instanceof SyntaxError ? "is not valid JSON" : "cannot be read";
    throw new SetupError(`${file} ${reason}: ${messageOf(error)}`);
  }
  const result = schema.safeParse(data, { error: explainUnknownKeys });
  if (result.success) return result.data;
  const errors = result.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${quote(path.join("."))}: ${message}` : message,
  );
  throw new SetupError(`${file} is not valid. ${errors.join("; ")}`);
}

function explainUnknownKeys(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== "unrecognized_keys") return undefined;
  const known = Object.keys((issue.inst as z.ZodObject).shape);
  return issue.keys
    .map((key) => `${quote(key)} is not a known key (${hintText(chooseFrom(key, known))})`)
    .join("; ");
}
