import { type FieldValue, isFields, type Quoted, quotedAt } from "../parser/yaml-fields.js";
import { nearest } from "../platform/suggest.js";
import { quote, quoteAll } from "../platform/text.js";
import { Unreadable, unread } from "./document.js";
import type { Item, Items } from "./records.js";

/** What a YAML or JSON file holds. */
export interface Tree {
  /** One for each document. */
  readonly roots: readonly Branch[];
  /** Where each map and list starts. */
  readonly lines: ReadonlyMap<object, number>;
}

export interface Branch {
  readonly value: FieldValue;
  readonly quoted?: Quoted | true | undefined;
  readonly line: number;
  /** Set where `*` took it from a map. */
  readonly key?: string;
}

const MAX_NAMED = 20;

/** A record for each item or map that a path such as `teams.leads` reaches. `*` takes every entry of a map. */
export function itemsAt(tree: Tree, path: string): Items {
  const child = (parent: Branch, key: string | number, value: FieldValue): Branch => ({
    value,
    quoted: quotedAt(parent.quoted, key),
    line: (typeof value === "object" && tree.lines.get(value)) || parent.line,
  });
  const spread = (branch: Branch): Branch[] =>
    Array.isArray(branch.value) ? branch.value.map((item, index) => child(branch, index, item)) : [branch];
  const keysMet = new Set<string>();
  let isFound = path === "";

  const descend = (branch: Branch, rest: string): Branch[] => {
    if (rest === "") {
      isFound = true;
      return branch.value === "" ? [] : spread(branch).map((item) => ({ ...item, ...keyOf(branch) }));
    }
    const { value } = branch;
    if (typeof value === "string") return [];
    if (!isFields(value)) return spread(branch).flatMap((item) => descend(item, rest));
    if (/^\*(\.|$)/.test(rest))
      return Object.entries(value).flatMap(([key, item]) =>
        descend({ ...child(branch, key, item), key }, rest.slice(2)),
      );
    const keys = Object.keys(value);
    const key = keyStarting(rest, keys);
    if (key !== undefined)
      return descend(
        { ...child(branch, key, value[key] ?? ""), ...keyOf(branch) },
        rest.slice(key.length + 1),
      );
    if (keysMet.size < 1000) for (const other of keys) keysMet.add(other);
    return [];
  };

  const branches = tree.roots.flatMap((root) => descend(root, path));
  if (isFound) return { kind: "items", items: branches.map(itemOf) };
  const keys = [...new Set([...nearest(path.split(".").at(-1) ?? "", [...keysMet]), ...keysMet])];
  const known = keys.length > 0 ? `. The keys there are ${quoteAll(keys.slice(0, MAX_NAMED))}` : "";
  throw new Unreadable(unread("no-text", `has nothing at ${quote(path)}${known}`));
}

function keyOf({ key }: Branch): Pick<Branch, "key"> {
  return key === undefined ? {} : { key };
}

/** A key may hold dots itself, so the longest wins. It matches exactly, or else in any letter case. */
function keyStarting(path: string, keys: readonly string[]): string | undefined {
  const longest = (fold: (text: string) => string): string | undefined =>
    keys.filter((key) => fold(`${path}.`).startsWith(fold(`${key}.`))).sort((a, b) => b.length - a.length)[0];
  return longest(String) ?? longest((text) => text.toLowerCase());
}

function itemOf(branch: Branch): Item {
  const { value, quoted, line } = branch;
  if (!isFields(value))
    return { line, fields: { ...keyOf(branch), value }, quoted: quoted && { value: quoted } };
  const fields = branch.key === undefined ? value : { key: branch.key, ...value };
  return { line, fields, quoted: quoted as Quoted | undefined };
}
