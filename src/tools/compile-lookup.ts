import { OPS } from "../ops/all-ops.js";
import { errorIn, inputSchemaOf } from "../ops/arguments.js";
import type { Op } from "../ops/op.js";
import { type Diagnostic, diagnose, reporter } from "../parser/diagnostic.js";
import { fillPattern } from "../parser/pattern.js";
import { type Span, unquote } from "../parser/span.js";
import { fill, parseTemplate, placeholdersOf, type Template, type Values } from "../parser/template.js";
import type { Assignment } from "../parser/tool/tool-block.js";
import { type Condition, exceedsLimit, parseCondition } from "../parser/view/condition.js";
import { readInlineList } from "../parser/view/entries.js";
import { LIMITS } from "../platform/limits.js";
import { chooseFrom, didYouMean, type Hint } from "../platform/suggest.js";
import { quote, quoteAll } from "../platform/text.js";
import type { Lookup } from "./tool.js";
import { TOOL_PREFIX } from "./tool-name.js";

/** `samples` holds a value that each input is sure to accept, where one is known. */
export function compileLookup(
  name: Span,
  assignments: readonly Assignment[],
  samples: Values,
  diagnostics: Diagnostic[],
): Lookup | undefined {
  const op = OPS.find((candidate) => candidate.name === name.text);
  if (!op) {
    diagnostics.push(diagnose("unknown-op", name, `${quote(name.text)} is not an op.`, opHint(name.text)));
    return undefined;
  }
  const { properties, required: always = [] } = inputSchemaOf(op.args);
  const { needsOneOf = [] } = op;
  const hasOne = assignments.some(({ key }) => needsOneOf.includes(key.text));
  const required = hasOne ? always : [...always, ...needsOneOf.slice(0, 1)];
  const args = new Map<string, Template>();
  const where: Condition[] = [];
  const also: Template[] = [];
  let paths: Template[] | undefined;
  const meant = new Set<string>();
  for (const { key, value } of assignments) {
    if (!Object.hasOwn(properties, key.text)) {
      const hint = chooseFrom(key.text, Object.keys(properties));
      diagnostics.push(
        diagnose("unknown-arg", key, `\`${op.name}\` has no argument ${quote(key.text)}.`, hint),
      );
      for (const needed of required) if (didYouMean(key.text, [needed])) meant.add(needed);
    } else if (key.text === "where") {
      where.push(...parseConditions(value, diagnostics));
    } else if (key.text === "also") {
      also.push(...readInlineList(value, reporter("bad-arg", diagnostics)).map(parseTemplate));
    } else if (args.has(key.text) || (key.text === "path" && paths)) {
      diagnostics.push(diagnose("bad-arg", key, `${quote(key.text)} is given twice.`));
    } else if (key.text === "path" && isList(value)) {
      paths = readInlineList(value, () => undefined).map((item) => parseTemplate(unquote(item)));
      meant.add("path");
      if (paths.length === 0 || paths.length > LIMITS.pagesInRead)
        diagnostics.push(
          diagnose("bad-arg", value, `A list in \`path\` takes 1 to ${LIMITS.pagesInRead} pages.`),
        );
    } else {
      // In a query, quotes make a phrase.
      const template = parseTemplate(key.text === "query" ? value : unquote(value));
      diagnostics.push(...checkValue(op, key.text, template, samples));
      args.set(key.text, template);
    }
  }
  for (const key of required.filter((needed) => !args.has(needed) && !meant.has(needed))) {
    diagnostics.push(
      diagnose("missing-arg", name, `\`${op.name}\` needs \`${key}\`.`, `add a line \`arg: ${key} = …\``),
    );
  }
  if (exceedsLimit(where)) {
    diagnostics.push(diagnose("too-large", name, `A read takes at most ${LIMITS.conditions} conditions.`));
  }
  diagnostics.push(...also.flatMap((template) => checkValue(op, "also", template, samples)));
  const extra = also[LIMITS.wordings];
  if (extra)
    diagnostics.push(
      diagnose("too-large", extra, `A search takes at most ${LIMITS.wordings} other wordings.`),
    );
  return { kind: "lookup", op, args, paths, where, also };
}

function isList(value: Span): boolean {
  return readInlineList(value, () => undefined)[0] !== value;
}

function opHint(typed: string): Hint {
  if (typed.startsWith(TOOL_PREFIX)) return `a page tool is run with ${quote(`use: ${typed}`)}`;
  const names = OPS.map(({ name }) => name);
  const all = `a page can only read, with ${quoteAll(names)}`;
  if (/^(write|edit|create|delete|move)/.test(typed)) return all;
  const completed = typed && names.find((name) => name.includes(typed));
  return didYouMean(completed || typed, names) ?? all;
}

function parseConditions(value: Span, diagnostics: Diagnostic[]): Condition[] {
  const report = reporter("bad-arg", diagnostics);
  return readInlineList(value, report).flatMap((item) => parseCondition(unquote(item), report) ?? []);
}

function checkValue(op: Op, key: string, template: Template, samples: Values): Diagnostic[] {
  // A value in a pattern is plain text, so the pattern is valid with any value or with none.
  const isKnown = key === "pattern" || placeholdersOf(template).every(({ name }) => samples.has(name));
  const reason =
    isKnown && errorIn(op.args, key, (key === "pattern" ? fillPattern : fill)(template, samples));
  return reason ? [diagnose("bad-arg", template, reason)] : [];
}
