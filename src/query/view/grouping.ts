import { quote } from "../../platform/text.js";
import type { Context } from "../context.js";
import { leavesOf, type Value } from "../value.js";
import { equalByValueOnly } from "./equality.js";

/** Notes lists that were typed as one text, and numbers that are one group by value alone. */
export function checkGrouping(field: string, values: readonly Value[], { notes }: Context): void {
  let [filled, withCommas] = [0, 0];
  for (const value of values) {
    if (value.type !== "missing") filled++;
    if (value.type === "text" && value.value.includes(",")) withCommas++;
  }
  if (withCommas > 0 && withCommas * 2 >= filled) {
    const name = /^[\w.]+$/.test(field) ? field : `note[${JSON.stringify(field)}]`;
    notes.addAdvice({
      message: `Most values of ${quote(field)} look like lists, but text with commas is one value.`,
      hint: `to count each item, add ${quote(`formula: item = ${name}.split(",")`)} and use \`item\` in its place`,
    });
  }
  const firstByValue = new Map<number, Value>();
  for (const item of [...new Set(values)].flatMap(leavesOf)) {
    if (item.type !== "number") continue;
    const first = firstByValue.get(item.value) ?? item;
    firstByValue.set(item.value, first);
    const advice = equalByValueOnly(item, first);
    if (advice) notes.addAdvice(advice);
  }
}
