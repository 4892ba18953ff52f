import type { Page } from "../brain/page.js";
import { type Diagnostic, diagnose, PAGE_START, type Range } from "../parser/diagnostic.js";
import { fieldRanges } from "../parser/page.js";
import { textAt } from "../parser/yaml-fields.js";
import { LIMITS } from "../platform/limits.js";
import { stemOf } from "../platform/paths.js";
import { foldAccents, quote } from "../platform/text.js";

export const TOOL_PREFIX = "tool_";

export function toolNameFor(words: string): string {
  return (
    TOOL_PREFIX +
    foldAccents(words)
      .replace(/[^a-z0-9]+/g, "_")
      .replace(/^_|_$/g, "")
  );
}

/** A tool may be named with or without its prefix. */
export function namesFor(typed: string): string[] {
  return [typed, TOOL_PREFIX + typed];
}

export function toolNameOf({ fields, path }: Page): string {
  return toolNameFor(textAt(fields, "tool-name") ?? stemOf(path));
}

/** Where a front matter key stands, or else the start of the page. */
export function rangeOfKey(page: Page, key: string): Range {
  return (Object.hasOwn(page.fields, key) ? fieldRanges(page).get(key)?.key : undefined) ?? PAGE_START;
}

export function checkToolName(page: Page, name: string): Diagnostic[] {
  const hint = "rename the file, or set `tool-name:` in its front matter";
  const report = (message: string): Diagnostic[] => [
    diagnose("bad-tool-name", rangeOfKey(page, "tool-name"), message, hint),
  ];
  if (name === TOOL_PREFIX) return report("The tool's name needs a digit or a letter from a to z.");
  if (name.length <= LIMITS.toolNameCharacters) return misspeltKeys(page);
  return report(
    `${quote(name)} has ${name.length} characters, and the limit is ${LIMITS.toolNameCharacters}.`,
  );
}

function misspeltKeys(page: Page): Diagnostic[] {
  return Object.keys(page.fields)
    .filter((key) => /^tool[_ ]?name$/i.test(key))
    .map((key) =>
      diagnose("ignored-key", rangeOfKey(page, key), `${quote(key)} has no effect.`, {
        suggestion: "tool-name",
      }),
    );
}
