import type { Range } from "./diagnostic.js";
import { rangeOver, type Span } from "./span.js";

export interface Placeholder extends Range {
  readonly name: string;
  /** As typed, with its braces. */
  readonly source: string;
}

/** Text with holes. Values fill the holes later and are never parsed. */
export interface Template extends Range {
  readonly parts: readonly (string | Placeholder)[];
}

/** `{{name}}`, or `{{step.FIELD}}`, where a field may have blanks as a table's header does. */
export const PLACEHOLDER = /\{\{ *([\p{L}\d_][\p{L}\d_-]*(?:\.[\p{L}\d_.-]*(?: [\p{L}\d_.-]+)*)?) *\}\}/u;
const ESCAPE_OR_PLACEHOLDER = new RegExp(String.raw`\\\{\{|${PLACEHOLDER.source}`, "gu");

export function parseTemplate(span: Span): Template {
  const { text, line, column } = span;
  const parts: (string | Placeholder)[] = [];
  const at = { line, column };
  let end = 0;
  const advanceTo = (index: number): void => {
    for (; end < index; end++) {
      at.column++;
      if (text[end] === "\n") Object.assign(at, { line: at.line + 1, column: 1 });
    }
  };
  for (const match of text.matchAll(ESCAPE_OR_PLACEHOLDER)) {
    const [source, name] = match;
    parts.push(text.slice(end, match.index));
    advanceTo(match.index);
    parts.push(
      name === undefined
        ? "{{"
        : { name, source, ...at, endLine: at.line, endColumn: at.column + source.length },
    );
    advanceTo(match.index + source.length);
  }
  parts.push(text.slice(end));
  return { parts: parts.filter((part) => part !== ""), ...rangeOver(span, span) };
}

/** Text in which braces are only braces. */
export function plainTemplate(text: string, at: Range): Template {
  return { parts: [text], ...rangeOver(at, at) };
}

export function placeholdersOf({ parts }: Template): Placeholder[] {
  return parts.filter((part) => typeof part !== "string");
}

/** The name of the placeholder that is the whole template. */
export function soleName({ parts: [first, ...rest] }: Template): string | undefined {
  return typeof first === "object" && rest.length === 0 ? first.name : undefined;
}

/** The text before the first placeholder. */
export function fixedStart({ parts }: Template): string {
  const first = parts.findIndex((part) => typeof part !== "string");
  return (first < 0 ? parts : parts.slice(0, first)).join("");
}

/** The whole text, if there is no placeholder in it. */
export function fixedText(template: Template): string | undefined {
  return placeholdersOf(template).length === 0 ? fixedStart(template) : undefined;
}

/** The values of a call by name. An omitted optional input has none. */
export type Values = ReadonlyMap<string, string>;

export function fill({ parts }: Template, values: Values): string {
  return parts.map((part) => (typeof part === "string" ? part : (values.get(part.name) ?? ""))).join("");
}

/** Whether the template has placeholders and every one of them is omitted. */
export function vanishes(template: Template, values: Pick<Values, "has">): boolean {
  const placeholders = placeholdersOf(template);
  return placeholders.length > 0 && placeholders.every(({ name }) => !values.has(name));
}
