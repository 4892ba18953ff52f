import type { Page } from "../brain/page.js";
import { asFields, type InlineField } from "../parser/inline-fields.js";
import { type Item, isTask } from "../parser/items.js";
import type { Fields, FieldValue } from "../parser/yaml-fields.js";
import type { Context } from "./context.js";
import { readValue } from "./read-value.js";
import type { Entries } from "./value.js";

export function inlineEntries(fields: Fields, { path }: Page, context: Context): Entries {
  return {
    keys: () => Object.keys(fields),
    get: (name) =>
      Object.hasOwn(fields, name) ? readValue(withLists(fields[name] ?? ""), path, context) : undefined,
  };
}

/** `with:: [[Ada]], [[Bo]]` is a list. Other text with commas stays text. */
function withLists(value: FieldValue): FieldValue {
  if (typeof value !== "string") return Array.isArray(value) ? value.map(withLists) : value;
  return /^(\[\[[^[\]]+\]\], *)+\[\[[^[\]]+\]\]$/.test(value) ? value.split(/(?<=\]\]), */) : value;
}

/** A task's fields are only its own. Those of a plain item are its page's too, but not its neighbours'. */
export function pageInlineFields(page: Page, isForItem = false): Fields {
  const isOfPage = ({ item }: InlineField): boolean =>
    item === undefined || (!isForItem && !isTask(page.items[item] as Item));
  return asFields(page.inlineFields.filter(isOfPage));
}
