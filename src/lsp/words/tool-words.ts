import { CompletionItemKind as Kind } from "vscode-languageserver/node";
import type { Page } from "../../brain/page.js";
import { OPS } from "../../ops/all-ops.js";
import { describeType, inputSchemaOf } from "../../ops/arguments.js";
import type { Fence } from "../../parser/body.js";
import { EXAMPLE_KEYS } from "../../parser/tool/example.js";
import { INPUT_OPTIONS, INPUT_TYPES } from "../../parser/tool/input.js";
import { DIRECTIVES, type ToolBlock } from "../../parser/tool/tool-block.js";
import { asText } from "../../results/text/markdown.js";
import { type Cursor, inputsOf, linesOf, toolBlockIn } from "../cursor.js";
import { folderWords, sampleOf } from "./brain-words.js";
import { pageWords } from "./link-words.js";
import { conditionWords, viewWords } from "./view-words.js";
import { after, type Choice, explained, keysOf, type Word, wordsOf } from "./word.js";

const BOOLEANS = ["true", "false"];

/** `typed` is the block's line up to the cursor. */
export async function toolWords(typed: string, fence: Fence, cursor: Cursor): Promise<Choice | undefined> {
  const block = toolBlockIn(fence);
  const { view } = block;
  const [key, value] = sidesOf(typed, ":");
  if (view && (view.line < cursor.line || (key === "view" && value !== undefined))) {
    const lines = linesOf(fence).filter(({ line }) => line > view.line);
    return viewWords(view.line < cursor.line ? typed : (value ?? ""), { lines, view }, cursor);
  }
  if (value === undefined) return { typed, words: keysOf(DIRECTIVES, Kind.Keyword) };
  switch (key) {
    case "op":
      return {
        typed: value,
        words: OPS.map(({ name, description }) => ({ name, kind: Kind.Function, about: description })),
      };
    case "arg":
      return argumentWords(value, block, cursor);
    case "input":
      return declarationWords(value);
    case "widget":
      return { typed: value, words: wordsOf(BOOLEANS, Kind.Value) };
    default:
      return undefined;
  }
}

export function exampleWords(typed: string, { page }: Cursor): Choice | undefined {
  const [key, assignment] = sidesOf(typed, ":");
  if (assignment === undefined) return { typed, words: keysOf(EXAMPLE_KEYS, Kind.Keyword) };
  if (key !== "with") return undefined;
  const [name, value] = sidesOf(assignment, "=");
  if (value === undefined) return { typed: assignment, words: inputWords(page).map(withEquals) };
  const input = inputsOf(page).find((candidate) => candidate.name === name);
  return {
    typed: value,
    words: wordsOf(input?.type === "boolean" ? BOOLEANS : (input?.choices ?? []), Kind.Value),
  };
}

export function inputWords(page: Page): Word[] {
  return inputsOf(page).map(({ name, type, description }) => ({
    name,
    kind: Kind.Variable,
    detail: type,
    about: asText(description) || "An input of this tool",
  }));
}

async function argumentWords(
  assignment: string,
  block: ToolBlock,
  cursor: Cursor,
): Promise<Choice | undefined> {
  const op = OPS.find(({ name }) => name === block.op?.text);
  if (!op) return undefined;
  const { properties } = inputSchemaOf(op.args);
  const [key, value] = sidesOf(assignment, "=");
  if (value === undefined) {
    const words = Object.entries(properties).map(([name, property]) => ({
      name,
      kind: Kind.Property,
      about: [property.description, `Takes ${describeType(property)}.`].filter(Boolean).join("\n\n"),
    }));
    return { typed: assignment, words: words.map(withEquals) };
  }
  if (key === "where") return conditionWords(value, await sampleOf(cursor));
  if (key === "path") return pageWords(value, cursor);
  if (key === "prefix")
    return {
      typed: value,
      words: folderWords(value, cursor).map((word) => ({ ...word, name: `${word.name}/` })),
    };
  const { type, enum: choices = [] } = properties[key] ?? {};
  return { typed: value, words: wordsOf(type === "boolean" ? BOOLEANS : choices, Kind.Value) };
}

/** Inside the parentheses after an input's name. */
function declarationWords(declaration: string): Choice | undefined {
  const [, inside] = /^[^\s(]+\s*\(([^)]*)$/.exec(declaration) ?? [];
  if (inside === undefined) return undefined;
  const types = inside.includes(",") ? [] : wordsOf(INPUT_TYPES, Kind.TypeParameter);
  return { typed: after(inside, /,/g), words: [...types, ...explained(INPUT_OPTIONS, Kind.Property)] };
}

/** The right side keeps the blanks at its end, since it must reach the cursor. */
function sidesOf(text: string, separator: string): [string, string | undefined] {
  const index = text.indexOf(separator);
  return index < 0 ? [text, undefined] : [text.slice(0, index).trim(), text.slice(index + 1).trimStart()];
}

function withEquals(word: Word): Word {
  return { ...word, text: `${word.name} = ` };
}
