import type { PageRef } from "../../brain/find-page.js";
import { numberOf } from "../../parser/amount.js";
import type { Range } from "../../parser/diagnostic.js";
import { fixedStart } from "../../parser/template.js";
import type { Condition } from "../../parser/view/condition.js";
import { RequestError } from "../../platform/errors.js";
import { DEPTH } from "../../query/follow.js";
import type { Follow } from "../../query/plan.js";
import { fieldTerm } from "../../query/view/language.js";

/** Without `of`, a chain starts at the view's own page. */
export function startAt(home: string): PageRef {
  if (home === "") throw new RequestError("`follow` needs `of`, the page to start from.");
  return { name: home };
}

/** The conditions are bound already. */
export function followStep(
  field: string | undefined,
  where: readonly Condition[],
  under: string | undefined,
  at: Range,
): Follow {
  if (field === undefined) throw new RequestError("`follow` needs a field, and its input is left out.");
  const lower = field.toLowerCase();
  const along = lower === "links" || lower === "backlinks" ? lower : fieldTerm(field, at);
  return { kind: "follow", along, maxDepth: Math.min(...where.map(deepestIn)), under };
}

/** No page at a greater depth can meet the condition. */
function deepestIn(condition: Condition): number {
  if (condition.kind === "and") return Math.min(...condition.parts.map(deepestIn));
  if (condition.kind === "or") return Math.max(...condition.parts.map(deepestIn));
  if (condition.kind !== "test" || condition.field.text.toLowerCase() !== DEPTH) return Infinity;
  const bound = Math.max(...condition.operands.map(({ value }) => numberOf(fixedStart(value)) ?? Infinity));
  if (condition.operator === "<") return Math.ceil(bound) - 1;
  return ["<=", "=", "in"].includes(condition.operator) ? bound : Infinity;
}
