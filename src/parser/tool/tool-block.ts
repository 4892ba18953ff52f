import { partition } from "es-toolkit";
import { chooseFrom, type Hint } from "../../platform/suggest.js";
import { quote } from "../../platform/text.js";
import { type Diagnostic, diagnose, type Range } from "../diagnostic.js";
import { type Span, splitAt, subspan, unquote } from "../span.js";
import { parseView, VIEW_KEYS, type ViewSyntax } from "../view/view.js";
import { type InputSyntax, isName, NAME_RULE, parseInput } from "./input.js";

export interface Assignment {
  readonly key: Span;
  readonly value: Span;
}

export interface ToolBlock extends Range {
  readonly inputs: InputSyntax[];
  readonly args: Assignment[];
  op?: Span;
  use?: Span;
  name?: Span;
  quiet?: Span | undefined;
  view?: ViewSyntax;
  widget: boolean;
}

/** The lines of a tool block, with what each does. */
export const DIRECTIVES: ReadonlyMap<string, string> = new Map([
  ["input", "An argument of the tool: `NAME (TYPE, OPTIONS) DESCRIPTION`"],
  ["op", "The built-in read that the block runs"],
  ["use", "The page tool that the block runs"],
  ["arg", "An argument of that op or tool: `KEY = VALUE`"],
  [
    "name",
    "Lets later blocks and prose use this step's pages as `{{NAME}}`, and a field's values as `{{NAME.FIELD}}`",
  ],
  ["quiet", "Keeps this step's result out of the reply"],
  ["view", "Makes the rest of the block a view"],
  ["widget", "Also shows the result as an app"],
]);

export function parseAssignment(source: Span): Assignment | undefined {
  const pair = splitAt(source, "=");
  return pair && /^[\w.-]+$/.test(pair[0].text) ? { key: pair[0], value: pair[1] } : undefined;
}

const SEVERAL_READS = "for several reads, add `steps: true` to the front matter and give each its own block";

export function parseToolBlock(lines: readonly Span[], at: Range, diagnostics: Diagnostic[]): ToolBlock {
  const block: ToolBlock = { inputs: [], args: [], widget: false, ...at };
  for (const [index, line] of lines.entries()) {
    const [key, value] = directiveOf(line);
    if (key.text !== "view") {
      applyDirective(block, key, value, diagnostics);
      continue;
    }
    const [own, viewLines] = partition(lines.slice(index + 1), (below) => isAboutBlock(below, key));
    for (const below of own) applyDirective(block, ...directiveOf(below), diagnostics);
    block.view = parseView(value.text === "" ? viewLines : [value, ...viewLines], key, diagnostics);
    if (block.op || block.use) {
      const message = `A block holds ${block.op ? "an op" : "a `use`"} or a view, not both.`;
      const hint = "for both, add `steps: true` to the front matter and give each its own block";
      diagnostics.push(diagnose("op-with-view", key, message, hint));
    }
    break;
  }
  return block;
}

function directiveOf(line: Span): [key: Span, value: Span] {
  return splitAt(line, ":") ?? [line, subspan(line, line.text.length)];
}

/** These lines may follow a view. An indented `name:` is a field in the view's `filter`. */
function isAboutBlock({ text, column }: Span, view: Span): boolean {
  return (
    /^widget\s*(:\s*(true|false))?$/.test(text) ||
    (column <= view.column && /^(name|quiet)\s*(:|$)/.test(text))
  );
}

function applyDirective(block: ToolBlock, key: Span, value: Span, diagnostics: Diagnostic[]): void {
  switch (key.text) {
    case "input": {
      const input = parseInput(value, diagnostics);
      if (input) block.inputs.push(input);
      return;
    }
    case "op":
    case "use":
      if (block.op || block.use) {
        const message = `A block holds one ${key.text === "op" && block.op ? "op" : "op or `use`"}.`;
        diagnostics.push(diagnose("repeated-op", key, message, SEVERAL_READS));
      } else block[key.text] = unquote(value);
      return;
    case "name": {
      const name = unquote(value);
      if (block.name) diagnostics.push(diagnose("bad-step", key, "A step has one name."));
      else if (isName(name.text)) block.name = name;
      else diagnostics.push(diagnose("bad-step", name, `${quote(name.text)} cannot name a step.`, NAME_RULE));
      return;
    }
    case "arg": {
      const assignment = parseAssignment(value);
      const message = `${quote(value.text)} is not \`KEY = VALUE\`.`;
      if (assignment) block.args.push(assignment);
      else
        diagnostics.push(diagnose("bad-arg", value, message, "write, for example, `arg: query = {{topic}}`"));
      return;
    }
    case "widget":
      block.widget = isOn(key, value, diagnostics);
      return;
    case "quiet":
      block.quiet = isOn(key, value, diagnostics) ? key : undefined;
      return;
    default:
      diagnostics.push(
        diagnose("unknown-directive", key, `${quote(key.text)} is not a directive.`, directiveHint(key.text)),
      );
  }
}

function isOn(key: Span, value: Span, diagnostics: Diagnostic[]): boolean {
  if (!["", "true", "false"].includes(value.text)) {
    const message = `\`${key.text}\` takes \`true\` or \`false\`, not ${quote(value.text)}.`;
    diagnostics.push(diagnose("unknown-directive", value, message));
  }
  return value.text === "" || value.text === "true";
}

function directiveHint(typed: string): Hint {
  const [firstWord = ""] = typed.split(/\s/);
  if (VIEW_KEYS.has(typed)) return "it is a key of a view, so put `view:` on a line above it";
  if (DIRECTIVES.has(firstWord)) return `put a colon after \`${firstWord}\``;
  return chooseFrom(firstWord, [...DIRECTIVES.keys()]);
}
