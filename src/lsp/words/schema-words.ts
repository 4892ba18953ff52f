import { uniqBy } from "es-toolkit";
import { CompletionItemKind as Kind } from "vscode-languageserver/node";
import { stringify } from "yaml";
import { splitFrontMatter } from "../../parser/front-matter/split.js";
import { Outline } from "../../schemas/outline.js";
import { schemaSettings } from "../../schemas/settings.js";
import { type Cursor, textAround } from "../cursor.js";
import type { Completions, Word } from "./word.js";

/** A line's indent with any list markers, its key if it has one, and the rest. */
const LINE = /^((?: |-(?= ))*)(?:([^\s:#[{"'][^:]*):(?: +|$))?(.*)$/;

/** In YAML front matter, the keys and values that the page's schemas name. */
export function schemaWords(cursor: Cursor): Completions | undefined {
  const { page, snapshot, lines, line } = cursor;
  const schemas = schemaSettings(snapshot.reader)
    .filter(({ covers }) => covers(page))
    .map(({ read }) => read());
  const split = schemas.length > 0 ? splitFrontMatter(page.text) : undefined;
  if (split?.language !== "yaml" || line === 1) return undefined;
  // Front matter that is not closed yet goes on to the first blank line.
  const isInside = split.between
    ? line <= page.text.slice(0, split.between.end).split("\n").length
    : !lines.slice(1, line - 1).includes("");
  if (!isInside) return undefined;

  const [, indent = "", key, rest = ""] = LINE.exec(textAround(cursor)[0]) ?? [];
  const path = keysAbove(lines.slice(1, line - 1), indent.length);
  const outlines = schemas.flatMap((schema) =>
    typeof schema === "string"
      ? []
      : path.reduce((outer, name) => inside(outer.field(name)), new Outline(schema)),
  );
  const typed = rest.startsWith("[") ? (rest.split(/[[,] */).at(-1) ?? "") : rest;
  const isTaken = (name: string): boolean =>
    path.length === 0 && name !== typed && Object.hasOwn(page.fields, name);
  const words = outlines.flatMap((outline) =>
    key === undefined
      ? [...valueWords(outline, typed), ...keyWords(outline).filter(({ name }) => !isTaken(name))]
      : valueWords(rest.startsWith("[") ? outline.field(key).items : outline.field(key), typed),
  );
  return { typed: typed.replace(/^["']/, ""), words: uniqBy(words, ({ name }) => name) };
}

/** The keys of the maps and lists that hold a line with this indent, the outermost first. */
function keysAbove(above: readonly string[], indent: number): string[] {
  const keys: string[] = [];
  let depth = indent;
  for (const text of above.toReversed()) {
    const [, { length } = "", key] = LINE.exec(text) ?? [];
    if (key === undefined || length >= depth) continue;
    keys.unshift(key);
    depth = length;
  }
  return keys;
}

function inside(field: Outline): Outline {
  const { items } = field;
  return items.fieldNames.length + items.choices.length > 0 ? items : field;
}

function keyWords(outline: Outline): Word[] {
  const required = new Set(outline.required);
  return outline.fieldNames.map((name) => ({
    name,
    kind: Kind.Field,
    detail: [required.has(name) && "required", ...outline.field(name).types].filter(Boolean).join(", "),
    about: outline.field(name).description,
    text: `${stringify(name).trimEnd()}: `,
  }));
}

function valueWords({ values, types }: Outline, typed: string): Word[] {
  const isInQuotes = /^["']/.test(typed);
  return [...values, ...(types.includes("boolean") ? [true, false] : [])].map((value) => ({
    name: String(value),
    kind: Kind.EnumMember,
    text: isInQuotes ? String(value) : stringify(value, { lineWidth: 0 }).trimEnd(),
  }));
}
