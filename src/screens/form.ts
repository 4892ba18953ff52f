import type * as z from "zod";
import { describeType, errorIn, inputSchemaOf } from "../ops/arguments.js";
import { amountOf } from "../parser/amount.js";
import { quote } from "../platform/text.js";
import type { Tool } from "../tools/tool.js";
import { labelOf } from "./label.js";
import type { Arguments, FormInput, Outcome, ToolForm } from "./shapes.js";

export function formOf({ name, title, description, inputs, args }: Tool): ToolForm {
  const { properties, required = [] } = inputSchemaOf(args);
  return {
    name,
    title,
    description,
    inputs: inputs.map((input) => ({
      name: input.name,
      label: labelOf(input.name),
      description: input.description,
      type: input.type,
      choices: input.choices,
      isRequired: required.includes(input.name),
      preset: input.default && String(properties[input.name]?.default),
    })),
  };
}

/** The arguments that a person means by what they typed: `1,000` is a number, and blanks at the ends are nothing. */
export function readForm({ inputs }: Tool, typed: Arguments): Arguments {
  const entries = Object.entries(typed).flatMap(([name, value]) => {
    if (typeof value !== "string") return [[name, value]];
    const text = value.trim();
    const type = inputs.find((input) => input.name === name)?.type;
    const amount = type === "number" || type === "integer" ? amountOf(text) : undefined;
    // What an input cannot take stays as typed, so that its refusal can say why.
    const fits = amount && (type === "number" || Number.isInteger(amount.value));
    return text === "" ? [] : [[name, fits ? amount.value : text]];
  });
  return Object.fromEntries(entries);
}

/** The arguments that an input's value must pass as: the input itself, and those of ops that are just its placeholder. */
function argumentsFedBy({ args, plan }: Tool, input: string): { schema: z.ZodObject; name: string }[] {
  const ofOps = plan.flatMap((step) =>
    step.kind !== "lookup"
      ? []
      : [...step.args].flatMap(([name, { parts }]) => {
          const [only, ...others] = parts.filter((part) => part !== "");
          const isFed = typeof only === "object" && only.name === input && others.length === 0;
          return isFed ? { schema: step.op.args, name } : [];
        }),
  );
  return [{ schema: args, name: input }, ...ofOps];
}

function explainComma(typed: unknown): string {
  if (typeof typed !== "string" || !typed.includes(",")) return "";
  const amount = amountOf(typed);
  return amount
    ? ` With its comma, ${quote(typed)} is ${amount.value}.`
    : ` The comma in ${quote(typed)} marks neither thousands nor decimals.`;
}

function refusalOf(tool: Tool, { name, label, type }: FormInput, value: unknown): string | undefined {
  if (value === undefined) return errorIn(tool.args, name, value) && `${label} is required.`;
  const isNumber = type === "number" || type === "integer";
  const checks = isNumber ? argumentsFedBy(tool, name) : [{ schema: tool.args, name }];
  const failed = checks.find((check) => errorIn(check.schema, check.name, value));
  if (!failed) return undefined;
  if (type === "date") return `${label} takes a date such as 2026-03-31, or today.`;
  const takes = describeType(inputSchemaOf(failed.schema).properties[failed.name] ?? {});
  return `${label} takes ${takes}.${isNumber ? explainComma(value) : ""}`;
}

/** Says what each wrong input takes, by its label. Gives nothing if they are all right. */
export function wrongInputs(tool: Tool, given: Arguments): Outcome | undefined {
  const values = new Map(Object.entries(given));
  const wrong = formOf(tool).inputs.flatMap((input) => {
    const message = refusalOf(tool, input, values.get(input.name) ?? undefined);
    return message ? { name: input.name, message } : [];
  });
  if (wrong.length === 0) return undefined;
  const message = wrong.map((input) => input.message).join("\n");
  return { kind: "refused", message, inputs: wrong.map(({ name }) => name) };
}
