import { signatureOf } from "../check.js";
import { formulaLanguage } from "./languages.js";
import { MEMBERS } from "./members.js";

interface ReferenceEntry {
  readonly name: string;
  readonly isMethod: boolean;
  /** `text.slice(number, number?)` */
  readonly signature: string;
  readonly about: string;
}

export const FORMULA_FIELDS = Object.entries(MEMBERS).map(
  ([type, names]) => [type === "link" ? "file" : type, names] as const,
);

/** Every function, and then the methods by the type that they work on. */
export function formulaReference(): ReferenceEntry[] {
  const { functions, methods } = formulaLanguage;
  return [functions, ...Object.values(methods)].flatMap((table) => {
    const isMethod = table !== functions;
    return Object.entries(table).map(([name, builtin]) => ({
      name,
      isMethod,
      // A file is a link to the engine, and a type of its own to Obsidian.
      signature: signatureOf(name, builtin, isMethod)
        .replace(/^link\.(?!asFile|linksTo)/, "file.")
        .replace("(function", "(expression"),
      about: builtin.about ?? "",
    }));
  });
}

/** What `check_tool` gives for the topic `functions`. */
export function functionGuide(): string {
  return [
    "Formulas are Obsidian Bases expressions.",
    'Values: 12.5, "text", true, null, [1, 2], {"key": 1}, /pattern/i, {{input}}',
    'Names: a field or another formula; note["due date"]; owner.team through a link; file.name; this, the page of the view',
    'Operators: + - * / % == != < <= > >= && || !. date + "7d" is a date; date - date is a duration, so take its .days',
    "null in a calculation gives null.",
    "",
    "Fields",
    ...FORMULA_FIELDS.map(([type, names]) => `${type}: ${names.join(", ")}`),
    "",
    "Functions and methods (`?` may be left out; a method of a file works on a link too)",
    ...formulaReference().map(({ signature, about }) => `${signature}: ${about}`),
  ].join("\n");
}
