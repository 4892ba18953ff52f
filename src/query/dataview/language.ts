import { RequestError } from "../../platform/errors.js";
import { quote } from "../../platform/text.js";
import { builtin, describeType } from "../builtin.js";
import { startOfDay } from "../clock.js";
import { costing, perCharacter } from "../cost.js";
import type { Language } from "../language.js";
import { RowError } from "../notes.js";
import { loadPatterns } from "../patterns.js";
import { MISSING } from "../value.js";
import { compare, identityOf, isTruthy } from "./compare.js";
import { define } from "./define.js";
import { functions } from "./functions.js";
import { idOf, memberValue, nameValue } from "./names.js";
import { operators } from "./operators.js";
import { shown } from "./shown.js";
import { literalValue } from "./stated-fields.js";

export const dataviewLanguage: Language = {
  prepare: loadPatterns,
  literal(type, text, context) {
    const value = literalValue({ type, text }, context.home, context);
    if (!value) throw new RowError(`${quote(text)} is not on the calendar`);
    return value;
  },
  name: (name, { row, context }) => nameValue(name, row, context),
  member: (object, key, { context }) => memberValue(object, key, context),
  operators: {
    ...operators,
    // No text parses to these. A query's type and commands are lowered to them.
    id: builtin([], ({ row }) => idOf(row)),
    shown: costing(perCharacter(0.25), define(["any"], shown)),
    holds: {
      ...builtin(["any"], (value) => value),
      caveat: (_, value) =>
        value.type === "list" && value.items.some((item) => item.type === "boolean" && !item.value)
          ? {
              message: "As in Dataview, `WHERE` takes a list for true, even if its items are false.",
              hint: "put the test in `any()` or `all()`",
            }
          : undefined,
    },
    // True, unless working out its argument fails.
    works: define(["any"], () => true),
    // The day on which a calendar shows the row.
    day: builtin(["any"], (value, { row }) => {
      if (value.type === "date" || value.type === "missing")
        return value.type === "date" ? startOfDay(value) : value;
      throw new RequestError(
        `A calendar needs dates, and ${quote(row.path)} has ${describeType(value.type)}.`,
      );
    }),
  },
  functions,
  methods: {},
  isTruthy,
  ordering: (values, isDescending) => (a, b) =>
    compare(values[a] ?? MISSING, values[b] ?? MISSING) * (isDescending ? -1 : 1),
  identities: (values) => values.map(identityOf),
  // A view finds fields by other rules, so the lowering notes the unknown ones.
  fieldsIn: () => [],
  watches: () => true,
};
