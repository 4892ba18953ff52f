import * as z from "zod";
import { coerce, errorIn, inputSchemaOf } from "../ops/arguments.js";
import { text } from "../ops/shared-arguments.js";
import { numberOf } from "../parser/amount.js";
import { ANY_DAY, dayOf, resolveDay } from "../parser/dates.js";
import { type Diagnostic, diagnose } from "../parser/diagnostic.js";
import type { InputSyntax } from "../parser/tool/input.js";
import { quote } from "../platform/text.js";

interface Inputs {
  readonly inputs: readonly InputSyntax[];
  readonly args: z.ZodObject;
}

const MAX_INPUTS = 50;
/** A default such as `today-7d` does not have JSON Schema's `date` format, and a strict client refuses the two together. */
const DAY_PATTERN = "^([0-9]{4}-[0-9]{2}-[0-9]{2}|today([+-][0-9]+[dw])?)$";

export function compileInputs(declared: readonly InputSyntax[], diagnostics: Diagnostic[]): Inputs {
  const inputs = new Map<string, InputSyntax>();
  for (const input of declared) {
    const first = inputs.get(input.name);
    if (first) {
      const message = `${quote(input.name)} is already an input, on line ${first.line}.`;
      diagnostics.push(diagnose("duplicate-input", input, message));
    } else if (inputs.size === MAX_INPUTS) {
      diagnostics.push(diagnose("too-large", input, `A tool takes at most ${MAX_INPUTS} inputs.`));
      break;
    } else inputs.set(input.name, input);
  }
  const shape = [...inputs].map(([name, input]) => [name, schemaOf(input, diagnostics)]);
  return { inputs: [...inputs.values()], args: z.strictObject(Object.fromEntries(shape)) };
}

function schemaOf(input: InputSyntax, diagnostics: Diagnostic[]): z.ZodType {
  const { name, description, default: preset } = input;
  const bare = typeSchema(input, diagnostics);
  const described = description ? bare.describe(description) : bare;
  if (!preset) return input.optional ? described.optional() : described;

  const alone = z.object({ [name]: bare });
  const reason = errorIn(alone, name, preset.text);
  if (reason) diagnostics.push(diagnose("bad-default", preset, `The default does not fit: ${reason}`));
  if (input.type === "date")
    return described.default(dayOf(preset.text) ?? preset.text.toLowerCase().replaceAll(" ", ""));
  return described.default(coerce(preset.text, inputSchemaOf(alone).properties[name] ?? {}));
}

function typeSchema(input: InputSyntax, diagnostics: Diagnostic[]): z.ZodType {
  const [min, max] = boundsOf(input, diagnostics);
  switch (input.type) {
    case "string":
      return text.check(
        ...(min ? [z.minLength(Number(min))] : []),
        ...(max ? [z.maxLength(Number(max))] : []),
      );
    case "number":
    case "integer": {
      const checks = [...(min ? [z.gte(Number(min))] : []), ...(max ? [z.lte(Number(max))] : [])];
      return (input.type === "integer" ? z.int() : z.number()).check(...checks);
    }
    case "boolean":
      return z.boolean();
    case "enum":
      return z.enum(input.choices);
    case "date":
      return z
        .string()
        .refine(
          (value) => resolveDay(value, ANY_DAY),
          "give a date such as 2026-03-01, `today` or `today-7d`.",
        )
        .meta(input.default && !dayOf(input.default.text) ? { pattern: DAY_PATTERN } : { format: "date" });
  }
}

/** Reads `min` and `max`: numbers for a number, lengths for a string, and days for a date. */
function boundsOf({ type, min, max }: InputSyntax, diagnostics: Diagnostic[]): (string | undefined)[] {
  const read = (bound: string): string | number | undefined => {
    if (type === "date") return dayOf(bound);
    if (type === "string") return /^\d{1,6}$/.test(bound) ? Number(bound) : undefined;
    return type === "number" || type === "integer" ? numberOf(bound) : undefined;
  };
  const [low, high] = [min, max].map((bound) => {
    const value = bound && read(bound.text);
    if (bound && value === undefined) {
      diagnostics.push(
        diagnose("bad-input", bound, `${quote(bound.text)} cannot be a bound of an input of type ${type}.`),
      );
    }
    return value;
  });
  if (min && low !== undefined && high !== undefined && low > high) {
    diagnostics.push(diagnose("bad-input", min, "`min` is above `max`, so no value fits."));
  }
  return [low?.toString(), high?.toString()];
}
