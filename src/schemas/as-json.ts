import { looksTyped } from "../parser/front-matter/reading.js";
import { type FieldValue, isFields, type Quoted, quotedAt } from "../parser/yaml-fields.js";

/** Front matter with the types that YAML gives it. A date is text, and a key with no value is absent, as in a view. */
export function asJson(value: FieldValue, quoted: Quoted | true | undefined): unknown {
  if (typeof value === "string") return quoted || !looksTyped(value) ? value : scalarOf(value.toLowerCase());
  if (!isFields(value)) return value.map((item, index) => asJson(item, quotedAt(quoted, index)));
  const entries = Object.entries(value).map(([key, part]) => [key, asJson(part, quotedAt(quoted, key))]);
  return Object.fromEntries(entries.filter(([, part]) => part !== null));
}

function scalarOf(typed: string): boolean | number | null {
  if (typed === "") return null;
  return typed === "true" || typed === "false" ? typed === "true" : Number(typed);
}
