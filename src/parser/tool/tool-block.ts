import { chooseFrom, type Hint } from "../../platform/suggest.js";
import { quote } from "../../platform/text.js";
import { type Diagnostic, diagnose, type Range } from "../diagnostic.js";
import { type Span, splitAt, subspan, unquote } from "../span.js";
import { parseView, VIEW_KEYS, type ViewSyntax } from "../view/view.js";
import { type InputSyntax, parseInput } from "./input.js";

export interface Assignment {
  readonly key: Span;
  readonly value: Span;
}

export interface ToolBlock extends Range {
  readonly inputs: InputSyntax[];
  readonly args: Assignment[];
  op?: Span;
  view?: ViewSyntax;
  widget: boolean;
}

/** The lines of a tool block, with what each does. */
export const DIRECTIVES: ReadonlyMap<string, string> = new Map([
  ["input", "An argument of the tool: `NAME (TYPE, OPTIONS) DESCRIPTION`"],
  ["op", "The built-in read that the block runs"],
  ["arg", "An argument of that op: `KEY = VALUE`"],
  ["view", "Makes the rest of the block a view"],
  ["widget", "Also shows the result as an app"],
]);

export function parseAssignment(source: Span): Assignment | undefined {
  const pair = splitAt(source, "=");
  return pair && /^[\w.-]+$/.test(pair[0].text) ? { key: pair[0], value: pair[1] } : undefined;
}

export function parseToolBlock(lines: readonly Span[], at: Range, diagnostics: Diagnostic[]): ToolBlock {
  const block: ToolBlock = { inputs: [], args: [], widget: false, ...at };
  for (const [index, line] of lines.entries()) {
    const [key, value] = splitAt(line, ":") ?? [line, subspan(line, line.text.length)];
    if (key.text !== "view") {
      applyDirective(block, key, value, diagnostics);
      continue;
    }
    const viewLines = [value, ...lines.slice(index + 1)].filter(({ text }) => text !== "");
    const isWidget = ({ text }: Span): boolean => /^widget\s*(:\s*(true|false))?$/.test(text);
    for (const { text } of viewLines.filter(isWidget)) block.widget = !text.endsWith("false");
    block.view = parseView(
      viewLines.filter((viewLine) => !isWidget(viewLine)),
      key,
      diagnostics,
    );
    if (block.op) {
      const hint = "for both, add `steps: true` to the front matter and give each its own block";
      diagnostics.push(diagnose("op-with-view", key, "A block holds an op or a view, not both.", hint));
    }
    break;
  }
  return block;
}

function applyDirective(block: ToolBlock, key: Span, value: Span, diagnostics: Diagnostic[]): void {
  switch (key.text) {
    case "input": {
      const input = parseInput(value, diagnostics);
      if (input) block.inputs.push(input);
      return;
    }
    case "op": {
      const hint = "for several reads, add `steps: true` to the front matter and give each its own block";
      if (block.op) diagnostics.push(diagnose("repeated-op", key, "A block holds one op.", hint));
      else block.op = unquote(value);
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
    case "widget": {
      const message = `\`widget\` takes \`true\` or \`false\`, not ${quote(value.text)}.`;
      if (["", "true", "false"].includes(value.text)) block.widget = value.text !== "false";
      else diagnostics.push(diagnose("unknown-directive", value, message));
      return;
    }
    default:
      diagnostics.push(
        diagnose("unknown-directive", key, `${quote(key.text)} is not a directive.`, directiveHint(key.text)),
      );
  }
}

function directiveHint(typed: string): Hint {
  const [firstWord = ""] = typed.split(/\s/);
  if (VIEW_KEYS.has(typed)) return "it is a key of a view, so put `view:` on a line above it";
  if (DIRECTIVES.has(firstWord)) return `put a colon after \`${firstWord}\``;
  return chooseFrom(firstWord, [...DIRECTIVES.keys()]);
}
