import { createHash } from "node:crypto";
import { plainText } from "../../parser/plain-text.js";
import type { Table } from "../builtin.js";
import { startOfDay } from "../clock.js";
import { costing, perCharacter } from "../cost.js";
import { identityOf, isTruthy } from "./compare.js";
import { constructors } from "./constructors.js";
import { formatted, formattedDuration } from "./dates.js";
import { define, defineForEach, overLists } from "./define.js";
import { listFunctions } from "./lists.js";
import { numberFunctions } from "./numbers.js";
import { patternFunctions, textFunctions } from "./texts.js";
import { DATAVIEW_NOTATION, type Notation, toText } from "./to-text.js";

const LABELS: Notation = { ...DATAVIEW_NOTATION, link: ({ label }) => label };

/** For each character of a format. */
const FORMAT_STEPS = 10;

const ldefault = define(["any", "any"], (value, other) => (value.type === "missing" ? other : value));

export const functions: Table = {
  ...constructors,
  ...numberFunctions,
  ...listFunctions,
  ...textFunctions,
  ...patternFunctions,
  default: overLists([0, 1], ldefault),
  ldefault,
  choice: defineForEach(["any", "any", "any"], (test, yes, no) => (isTruthy(test) ? yes : no)),
  display: costing(
    perCharacter(2),
    define(["any"], (value, { context }) =>
      value.type === "missing" ? "" : plainText(toText(value, context, LABELS), "markdown"),
    ),
  ),
  hash: costing(
    () => 20,
    define(["any", "any?", "any?"], (seed, text, variant) => {
      const identities = [seed, text, variant].map((part) => part && identityOf(part));
      return createHash("sha256").update(identities.join()).digest().readUIntBE(0, 6);
    }),
  ),
  striptime: defineForEach(["date"], startOfDay),
  localtime: defineForEach(["date"], (date) => date),
  dateformat: costing(
    perCharacter(FORMAT_STEPS),
    defineForEach(["date", "text"], (date, format, { context }) => formatted(date, format, context)),
  ),
  durationformat: costing(
    // Luxon copies the tokens that it has read so far for each new one.
    ([, format]) =>
      format?.type === "text" ? format.value.length * (FORMAT_STEPS + format.value.length / 20) : 0,
    defineForEach(["duration", "text"], formattedDuration),
  ),
};
