import { groupBy } from "es-toolkit";
import { CompletionItemKind as Kind } from "vscode-languageserver/node";
import type { ViewSyntax } from "../../parser/view/view.js";
import { quote } from "../../platform/text.js";
import { KEYWORDS, MEMBERS } from "../../query/bases/members.js";
import { formulaReference } from "../../query/bases/reference.js";
import { fieldsBelow, ownFields, type Sample } from "./brain-words.js";
import { type Completions, type Word, wordsOf } from "./word.js";

/** `formula` is a formula's line up to the cursor. */
export function formulaWords(formula: string, sample: Sample, view: ViewSyntax): Completions | undefined {
  const code = formula.replace(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/g, "()");
  if (/["']/.test(code)) return undefined;
  const [path = ""] = /[\p{L}\p{M}\d_.]*$/u.exec(code) ?? [];
  if (/^\d/.test(path)) return undefined;
  const dot = path.lastIndexOf(".");
  const words = dot < 0 ? nameWords(sample) : memberWords(path.slice(0, dot), sample, view);
  return { typed: path.slice(dot + 1), words };
}

function nameWords(sample: Sample): Word[] {
  const fields = ownFields(sample).map((name) => ({
    name,
    kind: Kind.Field,
    text: isName(name) ? name : `note[${JSON.stringify(name)}]`,
  }));
  return [...fields, ...functionWords(false), ...wordsOf(KEYWORDS, Kind.Keyword)];
}

/** A value's type is only known on a row, so the members of every type are offered. */
function memberWords(object: string, sample: Sample, { formulas }: ViewSyntax): Word[] {
  const fields = (names: readonly string[]): Word[] => wordsOf(new Set(names.filter(isName)), Kind.Field);
  if (object === "formula") return fields(formulas.map(({ name }) => name.text));
  if (object === "note") return fields(ownFields(sample));
  if (object === "file") return [...fields(MEMBERS.link), ...functionWords(true)];
  const members = [...fieldsBelow(object, sample), ...Object.values(MEMBERS).flat()];
  return [...fields(members), ...functionWords(true)];
}

function isName(name: string): boolean {
  return /^[\p{L}_][\p{L}\p{M}\d_]*$/u.test(name);
}

/** Methods of several types can share a name. */
function functionWords(areMethods: boolean): Word[] {
  const entries = formulaReference().filter(({ isMethod }) => isMethod === areMethods);
  return Object.entries(groupBy(entries, ({ name }) => name)).map(([name, forms]) => ({
    name,
    kind: areMethods ? Kind.Method : Kind.Function,
    about: forms.map(({ signature, about }) => `${quote(signature)}: ${about}`).join("\n\n"),
  }));
}
