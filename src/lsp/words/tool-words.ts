import { CompletionItemKind as Kind } from "vscode-languageserver/node";
import { OPS } from "../../ops/all-ops.js";
import { describeType, inputSchemaOf } from "../../ops/arguments.js";
import type { Fence } from "../../parser/body.js";
import { EXAMPLE_KEYS } from "../../parser/tool/example.js";
import { INPUT_OPTIONS, INPUT_TYPES, type InputSyntax } from "../../parser/tool/input.js";
import { DIRECTIVES, type ToolBlock } from "../../parser/tool/tool-block.js";
import { asText } from "../../results/text/markdown.js";
import { toolSignature } from "../../tools/describe-tools.js";
import { splitName } from "../../tools/step-names.js";
import { candidatesOf, toolboxOf } from "../../tools/toolbox.js";
import { type Cursor, inputsOf, linesOf, toolBlockIn, toolBlocksOf, usedBy } from "../cursor.js";
import { fieldWords, folderWords, sampleOf } from "./brain-words.js";
import { pageWords } from "./link-words.js";
import { conditionWords, viewWords } from "./view-words.js";
import { type Completions, describedWords, keysOf, textAfterLast, type Word, wordsOf } from "./word.js";

const BOOLEANS = ["true", "false"];
const TODAY = { name: "today", kind: Kind.Constant, about: "The date in the brain's time zone" };

/** `typed` is the block's line up to the cursor. */
export async function toolWords(
  typed: string,
  fence: Fence,
  cursor: Cursor,
): Promise<Completions | undefined> {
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
    case "use":
      return { typed: value, words: pageToolWords(cursor) };
    case "arg":
      if (block.use)
        return assignmentWords(value, usedBy(block, candidatesOf(cursor.snapshot))?.inputs ?? []);
      return argumentWords(value, block, cursor);
    case "input":
      return declarationWords(value);
    case "widget":
    case "quiet":
      return { typed: value, words: wordsOf(BOOLEANS, Kind.Value) };
    default:
      return undefined;
  }
}

export function exampleWords(typed: string, { page }: Cursor): Completions | undefined {
  const [key, assignment] = sidesOf(typed, ":");
  if (assignment === undefined) return { typed, words: keysOf(EXAMPLE_KEYS, Kind.Keyword) };
  return key === "with" ? assignmentWords(assignment, inputsOf(page)) : undefined;
}

/** `typed` is what follows `{{`. After a step's name and a dot come the fields of its rows. */
export async function placeholderWords(typed: string, cursor: Cursor): Promise<Completions> {
  const above = toolBlocksOf(cursor.page).filter(({ endLine }) => endLine < cursor.line);
  const [name, field] = splitName(typed);
  if (field !== undefined) {
    const step = above.find((block) => block.name?.text === name);
    return { typed: field, words: step ? fieldWords(field, await sampleOf(cursor, step.view)) : [] };
  }
  const steps = above.flatMap(({ name }): Word | [] => {
    if (!name) return [];
    const about = `The pages that this step found. \`{{${name.text}.FIELD}}\` gives a field's values.`;
    return { name: name.text, kind: Kind.Variable, detail: "step", about };
  });
  return { typed, words: [...inputWords(inputsOf(cursor.page)), ...steps, TODAY] };
}

function pageToolWords({ snapshot, page }: Cursor): Word[] {
  return toolboxOf(snapshot)
    .tools.filter(({ path }) => path !== page.path)
    .map((tool) => ({
      name: tool.name,
      kind: Kind.Function,
      detail: toolSignature(tool),
      about: asText(tool.description),
    }));
}

/** `NAME = VALUE`, for one of a tool's inputs. */
function assignmentWords(assignment: string, inputs: readonly InputSyntax[]): Completions {
  const [name, value] = sidesOf(assignment, "=");
  if (value === undefined) return { typed: assignment, words: inputWords(inputs).map(withEquals) };
  const input = inputs.find((candidate) => candidate.name === name);
  return {
    typed: value,
    words: wordsOf(input?.type === "boolean" ? BOOLEANS : (input?.choices ?? []), Kind.Value),
  };
}

function inputWords(inputs: readonly InputSyntax[]): Word[] {
  return inputs.map(({ name, type, description }) => ({
    name,
    kind: Kind.Variable,
    detail: type,
    about: asText(description) || "An input of the tool",
  }));
}

async function argumentWords(
  assignment: string,
  block: ToolBlock,
  cursor: Cursor,
): Promise<Completions | undefined> {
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
  if (key === "path" || key === "like") return pageWords(textAfterLast(value, /^\[(?!\[)(?:.*,)?/g), cursor);
  if (key === "prefix")
    return {
      typed: value,
      words: folderWords(value, cursor).map((word) => ({ ...word, name: `${word.name}/` })),
    };
  const { type, enum: choices = [] } = properties[key] ?? {};
  return { typed: value, words: wordsOf(type === "boolean" ? BOOLEANS : choices, Kind.Value) };
}

/** Inside the parentheses after an input's name. */
function declarationWords(declaration: string): Completions | undefined {
  const [, inside] = /^[^\s(]+\s*\(([^)]*)$/.exec(declaration) ?? [];
  if (inside === undefined) return undefined;
  const types = inside.includes(",") ? [] : wordsOf(INPUT_TYPES, Kind.TypeParameter);
  return {
    typed: textAfterLast(inside, /,/g),
    words: [...types, ...describedWords(INPUT_OPTIONS, Kind.Property)],
  };
}

/** The right side keeps the blanks at its end, since it must reach the cursor. */
function sidesOf(text: string, separator: string): [string, string | undefined] {
  const index = text.indexOf(separator);
  return index < 0 ? [text, undefined] : [text.slice(0, index).trim(), text.slice(index + 1).trimStart()];
}

function withEquals(word: Word): Word {
  return { ...word, text: `${word.name} = ` };
}
