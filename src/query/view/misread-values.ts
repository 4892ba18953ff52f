import { uniq } from "es-toolkit";
import { nodesOf } from "../../parser/expression.js";
import { didYouMean } from "../../platform/suggest.js";
import { quote, quoteAll } from "../../platform/text.js";
import { describeType } from "../builtin.js";
import type { Context, Term } from "../context.js";
import { tryTerm } from "../evaluate.js";
import { formatStart } from "../format.js";
import { type Advice, RowError } from "../notes.js";
import { nameOfLink } from "../read-value.js";
import type { Row } from "../rows/row.js";
import { hasField } from "../unknown-fields.js";
import { leavesOf, type Value } from "../value.js";
import { matchIn } from "./equality.js";

/** A hint looks for a field's name in this many rows. */
const SAMPLE = 100;
/** A field with no more values than this has them all named. */
const FEW_VALUES = 8;

/** A mistyped value matches no row, or under `!=` every row. So one that no row has is noted. */
export function misreadValues(term: Term, rows: readonly Row[], context: Context): Advice[] {
  return nodesOf(term.expression).flatMap((node) => {
    if (node.kind !== "operator" || !["=", "!=", "in", "contains"].includes(node.operator)) return [];
    const [field, ...literals] = node.operands;
    const [name] = field ? term.language.fieldsIn(field) : [];
    if (!field || !name) return [];
    const lacking = new Set(
      literals
        .flatMap((literal) =>
          literal.kind === "literal" ? term.language.literal(literal.type, literal.text, context) : [],
        )
        .filter(({ type }) => type !== "boolean"),
    );
    const seen = new Set<Value>();
    const sample: Row[] = [];
    for (const row of rows) {
      if (lacking.size === 0) return [];
      const value = tryTerm({ ...term, expression: field }, row, context);
      if (value instanceof RowError || value.type === "missing") continue;
      // In a text, `contains` looks for a part, which need not be a value.
      if (node.operator === "contains" && value.type !== "list") return [];
      if (sample.length < SAMPLE) sample.push(row);
      if (seen.has(value)) continue;
      seen.add(value);
      context.budget.spend(lacking.size);
      for (const wanted of lacking) if (matchIn(value, wanted)) lacking.delete(wanted);
    }
    const items = [...seen].flatMap(leavesOf);
    if (items.length === 0) return [];
    return [...lacking].flatMap((wanted) =>
      adviceOn(name.text, wanted, items, (text) => hasField(sample, text, context)),
    );
  });
}

function adviceOn(
  field: string,
  wanted: Value,
  items: readonly Value[],
  isField: (name: string) => boolean,
): Advice[] {
  const text = nameOf(wanted);
  const isName = wanted.type === "text" || wanted.type === "link";
  // A number or a day that no row has is seldom a typo.
  if (!isName && items.some(({ type }) => type === wanted.type)) return [];
  const misread = wanted.type !== "link" && hintFor(text, items, isField);
  if (misread)
    return [
      {
        message: `${quote(text)} is read as ${describeType(wanted.type)}, which ${quote(field)} never is here.`,
        hint: misread,
      },
    ];
  const names = uniq(items.map(nameOf));
  const hint =
    didYouMean(text, names) ?? (names.length <= FEW_VALUES ? `it has ${quoteAll(names.sort())}` : undefined);
  return [{ message: `No row here has ${quote(text)} in ${quote(field)}.`, hint }];
}

function nameOf(value: Value): string {
  return value.type === "link" ? nameOfLink(value) : formatStart(value);
}

function hintFor(
  text: string,
  items: readonly Value[],
  isField: (name: string) => boolean,
): string | undefined {
  const [first] = items;
  if (!first || text.length > 200) return undefined;
  if (isField(text)) return "compare two fields on a `formula:` line, and test `NAME = true`";
  const [, second] = /\s(?:and|&&)\s+(?:not\s+)?(\S+)/i.exec(text) ?? [];
  if (second && isField(second))
    return `the test of ${quote(second)} needs an operator, such as \`= true\`, \`in [a, b]\` or \`exists\``;
  const isTyped =
    ["number", "date", "duration", "boolean"].includes(first.type) &&
    items.every(({ type }) => type === first.type);
  return isTyped ? `it is ${describeType(first.type)}, such as ${quote(formatStart(first))}` : undefined;
}
