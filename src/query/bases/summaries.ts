import { PAGE_START } from "../../parser/diagnostic.js";
import type { Expression } from "../../parser/expression.js";
import { parseFormula } from "../../parser/formula/parse.js";
import { quote } from "../../platform/text.js";
import type { Term } from "../context.js";
import { valueFor } from "../evaluate.js";
import { formatStart } from "../format.js";
import type { Summary } from "../plan.js";
import { MISSING, toValue, type ValueType } from "../value.js";
import { basesLanguage } from "./languages.js";
import { isEmpty } from "./values.js";

/** A formula over `values`, and the types that it takes, if not all. */
export interface BaseSummary {
  readonly expression: Expression;
  readonly types?: readonly ValueType[] | undefined;
}

function summary(formula: string, ...types: ValueType[]): BaseSummary {
  const expression = parseFormula({ ...PAGE_START, text: formula }, "bad-base", []) as Expression;
  return { expression, types: types.length > 0 ? types : undefined };
}

export const BASE_SUMMARIES: ReadonlyMap<string, BaseSummary> = new Map(
  Object.entries({
    Sum: summary("values.sum()", "number"),
    Average: summary("values.mean()", "number"),
    Median: summary("values.median()", "number"),
    Stddev: summary("values.stddev()", "number"),
    Min: summary("values.min()", "number", "date"),
    Max: summary("values.max()", "number", "date"),
    Range: summary("values.max() - values.min()", "number", "date"),
    Earliest: summary("values.earliest()", "date"),
    Latest: summary("values.latest()", "date"),
    Checked: summary("values.filter(value).length", "boolean"),
    Unchecked: summary("values.filter(!value).length", "boolean"),
    Empty: summary("values.filter(value.isEmpty()).length"),
    Filled: summary("values.filter(!value.isEmpty()).length"),
    Unique: summary("values.filter(!value.isEmpty()).unique().length"),
  }),
);

/** `term` gives each row's value. */
export function summaryOf({ expression, types }: BaseSummary, term: Term, label: string): Summary {
  return {
    label,
    term,
    reduce(values, rows, context) {
      const taken = values.filter((value, index) => {
        if (!types || types.includes(value.type)) return true;
        if (!isEmpty(value))
          context.notes.add(
            `${quote(label)} leaves out what is not a ${types.join(" or a ")}`,
            rows[index],
            formatStart(value),
          );
        return false;
      });
      const row = {
        title: label,
        path: context.home,
        page: undefined,
        computed: new Map([["values", toValue(taken)]]),
      };
      return valueFor({ expression, language: basesLanguage, label }, row, context) ?? MISSING;
    },
  };
}
