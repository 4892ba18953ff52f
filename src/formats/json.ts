import { printParseErrorCode, visit } from "jsonc-parser";
import { looksTyped, MAX_DEPTH } from "../parser/front-matter/reading.js";
import type { FieldValue, Quoted } from "../parser/yaml-fields.js";
import { formatNumber } from "../platform/text.js";
import { damaged, tooLarge, Unreadable } from "./document.js";
import type { Branch, Tree } from "./tree.js";

/** A map or a list that is being read. */
interface Open {
  readonly line: number;
  readonly entries: [string, FieldValue][];
  readonly quoted: [string, Quoted | true][];
  /** The key of the next value. A list has none. */
  key?: string;
}

/** Comments and trailing commas are allowed. A number stays as typed, so that a long id keeps its digits. */
export function readTree(text: string): Tree {
  const roots: Branch[] = [];
  const lines = new Map<object, number>();
  const stack: Open[] = [];
  const add = (branch: Branch): void => {
    const parent = stack.at(-1);
    if (!parent) return void roots.push(branch);
    const key = parent.key ?? String(parent.entries.length);
    parent.entries.push([key, branch.value]);
    if (branch.quoted) parent.quoted.push([key, branch.quoted]);
  };
  const open = (_offset: number, _length: number, line: number): void => {
    if (stack.length >= MAX_DEPTH) throw new Unreadable(tooLarge(`it nests over ${MAX_DEPTH} deep`));
    stack.push({ line: line + 1, entries: [], quoted: [] });
  };
  const close = (make: (entries: Open["entries"]) => Exclude<FieldValue, string>): void => {
    const { line, entries, quoted } = stack.pop() as Open;
    const value = make(entries);
    lines.set(value, line);
    add({ value, line, quoted: quoted.length > 0 ? Object.fromEntries(quoted) : undefined });
  };
  visit(
    text,
    {
      onObjectBegin: open,
      onArrayBegin: open,
      onObjectEnd: () => close(Object.fromEntries),
      onArrayEnd: () => close((entries) => entries.map(([, value]) => value)),
      onObjectProperty: (key) => {
        (stack.at(-1) as Open).key = key;
      },
      onLiteralValue: (literal, offset, length, line) => {
        const isText = typeof literal === "string";
        const value = isText
          ? literal.normalize()
          : literal === null
            ? ""
            : text.slice(offset, offset + length);
        add({ value, line: line + 1, quoted: (isText && looksTyped(value)) || undefined });
      },
      onError: (code, _offset, _length, line) => {
        const cause = printParseErrorCode(code)
          .replace(/\B[A-Z]/g, " $&")
          .toLowerCase();
        throw new Unreadable(damaged(`line ${formatNumber(line + 1)} is no valid JSON (${cause})`));
      },
    },
    { allowTrailingComma: true, allowEmptyContent: true },
  );
  return { roots, lines };
}
