import { uniq } from "es-toolkit";
import type { PageRef } from "../../brain/find-page.js";
import { soleName, type Template, type Values } from "../../parser/template.js";
import { formatValue } from "../../query/format.js";
import { pathOfLink, type Value } from "../../query/value.js";

/** What a call gives a read: each value as text for the slots, and with its type for formulas and lists. */
export interface Arguments {
  readonly values: Values;
  readonly inputs: ReadonlyMap<string, Value>;
}

/** The values of an earlier step, if a placeholder for them is all that the slot holds. */
export function listIn(
  template: Template,
  { inputs }: Arguments,
): { readonly name: string; readonly items: readonly Value[] } | undefined {
  const name = soleName(template) ?? "";
  const value = inputs.get(name);
  return value?.type === "list" ? { name, items: value.items } : undefined;
}

/** The pages that values name, each once: a link by where it leads, and anything else by its text. */
export function pageRefsOf(items: readonly Value[]): PageRef[] {
  const names = items.map((item) => (item.type === "link" ? pathOfLink(item) : formatValue(item)));
  return uniq(names).map((name) => ({ name, isPlain: true }));
}
