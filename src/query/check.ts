import { type Code, type Diagnostic, diagnose } from "../parser/diagnostic.js";
import { type Expression, type Name, nodesOf } from "../parser/expression.js";
import { didYouMean } from "../platform/suggest.js";
import { plural, quote, shorten } from "../platform/text.js";
import { arityOf, type Builtin, lookUp } from "./builtin.js";
import type { Language } from "./language.js";

/** The calls in an expression that can work on no row: an unknown name, or a wrong number of arguments. */
export function checkCalls(expression: Expression, language: Language, code: Code): Diagnostic[] {
  return nodesOf(expression).flatMap((node) => {
    if (node.kind !== "call" && node.kind !== "method") return [];
    const { name, args } = node;
    const isMethod = node.kind === "method";
    const tables = isMethod ? Object.values(language.methods) : [language.functions];
    const candidates = tables.flatMap((table) => lookUp(table, name.text) ?? []);
    const [first] = candidates;
    if (!first) {
      const message = `There is no ${isMethod ? "method" : "function"} ${quote(name.text)}.`;
      const hint =
        otherForm(name, isMethod, language) ??
        language.hintFor?.(name.text) ??
        didYouMean(name.text, tables.flatMap(Object.keys));
      return diagnose(code, name, message, hint);
    }
    const count = args.length + Number(isMethod);
    if (candidates.map(arityOf).some(({ least, most }) => least <= count && count <= most)) return [];
    const message = `${quote(name.text)} does not take ${plural(args.length, "argument")}.`;
    return diagnose(code, node, message, `write ${quote(signatureOf(name.text, first, isMethod))}`);
  });
}

/** People write `round(x)` for `x.round()`, and the other way round. */
function otherForm({ text }: Name, isMethod: boolean, { functions, methods }: Language): string | undefined {
  const tables = isMethod ? [functions] : Object.values(methods);
  const [other] = tables.flatMap((table) => lookUp(table, text) ?? []);
  return other && `write ${quote(signatureOf(text, other, !isMethod))}`;
}

/** `text.slice(number, number?)` */
export function signatureOf(name: string, { parameters }: Builtin, isMethod: boolean): string {
  const shown = parameters.map((parameter) => parameter.replace("lazy", "any"));
  return `${isMethod ? `${shown.shift()}.` : ""}${name}(${shown.join(", ")})`;
}

interface Circle {
  /** The formula in which it closes, and the name there that closes it. */
  readonly formula: string;
  readonly use: Name;
  readonly message: string;
}

/** `usesByName` has each formula's name, and the names that it uses. */
export function circlesIn(usesByName: ReadonlyMap<string, readonly Name[]>): Circle[] {
  const circles: Circle[] = [];
  const checked = new Set<string>();
  const walk = (formula: string, before: readonly string[]): void => {
    if (checked.has(formula)) return;
    const trail = [...before, formula];
    for (const use of usesByName.get(formula) ?? []) {
      if (!trail.includes(use.text)) walk(use.text, trail);
      else if (circles.at(-1)?.formula !== formula) {
        const names = [...trail.slice(trail.indexOf(use.text)), use.text].map(quote).join(" → ");
        circles.push({
          formula,
          use,
          message: `Formulas depend on each other in a circle: ${shorten(names, 300)}.`,
        });
      }
    }
    checked.add(formula);
  };
  for (const formula of usesByName.keys()) walk(formula, []);
  return circles;
}
