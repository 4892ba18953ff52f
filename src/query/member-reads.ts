import type { Expression } from "../parser/expression.js";
import { flatItems, type Value } from "./value.js";

/** A hint looks at the fields of this many values. */
const SAMPLE = 50;

/** What one `x.name` in a query has come to so far. A mistyped name is null, and only all its reads together tell. */
export interface MemberReads {
  readonly node: Extract<Expression, { kind: "member" }>;
  isFound: boolean;
  /** Some of the values that it was not found in. */
  readonly holders: Value[];
}

export function recordRead(reads: MemberReads, holder: Value, member: Value): void {
  reads.isFound = holder.type === "list" ? itemsIn(member).length > 0 : member.type !== "missing";
  const room = SAMPLE - reads.holders.length;
  if (!reads.isFound && room > 0) reads.holders.push(...itemsIn(holder).slice(0, room));
}

function itemsIn(value: Value): readonly Value[] {
  return flatItems([value]).filter(({ type }) => type !== "missing");
}
