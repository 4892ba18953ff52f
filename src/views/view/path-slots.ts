import type { PageRef } from "../../brain/find-page.js";
import {
  fill,
  fixedStart,
  fixedText,
  placeholdersOf,
  type Template,
  type Values,
  vanishes,
} from "../../parser/template.js";
import { RequestError } from "../../platform/errors.js";
import { folderOf, isRelative, joinPath, typedPath } from "../../platform/paths.js";
import { quote } from "../../platform/text.js";

// The slots that hold a path. Their author's fixed folder bounds whatever a caller puts in them.

function fillPath(template: Template, values: Values): { folder: string; rest: string } {
  const folder = /^.*[/\\]/s.exec(fixedStart(template))?.[0] ?? "";
  const whole = fill(template, values);
  const rest = whole.slice(folder.length);
  const segments = typedPath(rest)
    .replace(/(?<=.)\/$/, "")
    .split("/");
  const isStray = (segment: string): boolean => ["", ".", ".."].includes(segment.trim());
  if (folder !== "" && fixedText(template) === undefined && segments.some(isStray)) {
    throw new RequestError(
      `The path ${quote(whole)} has an empty or \`..\` segment. Give a name inside ${quote(folder)}.`,
    );
  }
  return { folder: typedPath(folder), rest };
}

/** Only the author's own `./` or `../` starts from the page. */
function fromPage(folder: string, pagePath: string): string {
  return joinPath(isRelative(folder) ? folderOf(pagePath) : "", folder);
}

export function bindPage(template: Template, values: Values, pagePath: string): PageRef {
  const { folder, rest } = fillPath(template, values);
  const start = fromPage(folder, pagePath);
  const name = start === "" ? rest : `${start}/${rest}`;
  if (fixedText(template) !== undefined) return { name };
  const isPlain = placeholdersOf(template).some((slot) => /[*?{},]/.test(values.get(slot.name) ?? ""));
  return { name, within: start, ...(isPlain && { isPlain }) };
}

export function bindPrefix(template: Template, values: Values): string {
  if (vanishes(template, values)) return fixedStart(template);
  const { folder, rest } = fillPath(template, values);
  return folder + rest;
}

/** A folder that starts from the page is returned with a leading `/`: it is whole already. */
export function bindFolder(template: Template, values: Values, pagePath: string): string {
  const start = typedPath(fixedStart(template));
  const typed = vanishes(template, values)
    ? start.replace(/[^/]*$/, "")
    : typedPath(bindPrefix(template, values));
  return isRelative(start) ? `/${joinPath(folderOf(pagePath), typed)}` : joinPath("", typed);
}
