import { attempt, isEqual } from "es-toolkit";
import * as z from "zod";
import { numberOf } from "../parser/amount.js";
import { RequestError } from "../platform/errors.js";
import { didYouMean, hintText } from "../platform/suggest.js";
import { formatNumber, quote, quoteAll, shorten } from "../platform/text.js";

interface PropertySchema {
  readonly type?: string | readonly string[];
  readonly description?: string;
  readonly enum?: readonly string[];
  readonly format?: string;
  readonly default?: unknown;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly anyOf?: readonly PropertySchema[];
}

export interface InputSchema {
  readonly [keyword: string]: unknown;
  readonly type: "object";
  readonly properties: Readonly<Record<string, PropertySchema>>;
  readonly required?: string[];
}

const inputSchemas = new WeakMap<z.ZodObject, InputSchema>();

/** The JSON Schema that clients see. It leaves out our size limits, which no honest call comes near. */
export function inputSchemaOf(schema: z.ZodObject): InputSchema {
  let json = inputSchemas.get(schema);
  if (!json) {
    const { $schema: _, ...rest } = z.toJSONSchema(schema, {
      io: "input",
      override: ({ jsonSchema }) => {
        if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
        if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
        if ((jsonSchema.maxLength ?? 0) >= 100_000) delete jsonSchema.maxLength;
        // `{}` means the same, but some clients take it for a property that lacks its type.
        if (isEqual(jsonSchema.additionalProperties, {})) jsonSchema.additionalProperties = true;
      },
    });
    json = rest as InputSchema;
    inputSchemas.set(schema, json);
  }
  return json;
}

/** Checks a call's arguments and applies defaults, or refuses with what is wrong and what is accepted. */
export function checkArguments<Schema extends z.ZodObject>(
  schema: Schema,
  given: Readonly<Record<string, unknown>>,
): z.output<Schema> {
  const { properties } = inputSchemaOf(schema);

  // No prototype, so that an input may be called `constructor`.
  const values: Record<string, unknown> = Object.create(null);
  const errors: string[] = [];
  for (const [name, value] of Object.entries(given)) {
    if (value === null || value === undefined) continue;
    const property = Object.hasOwn(properties, name) ? properties[name] : undefined;
    if (property) values[name] = coerce(value, property);
    else {
      const hint = didYouMean(name, Object.keys(properties));
      errors.push(`${quote(name)} is not an argument${hint ? ` (${hintText(hint)})` : ""}.`);
    }
  }
  const result = schema.safeParse(values);
  if (result.success && errors.length === 0) return result.data;
  for (const issue of result.error?.issues ?? []) {
    const name = String(issue.path[0]);
    errors.push(explain(issue, name, values[name], properties[name] ?? {}));
  }
  const wrong = [...new Set(errors)].slice(0, 10).join(" ");
  throw new RequestError(
    `${wrong} Accepted: ${signatureOf(inputSchemaOf(schema)) || "no arguments"}.`,
    wrong,
  );
}

/** What is wrong with one value, if anything. */
export function errorIn(schema: z.ZodObject, name: string, given: unknown): string | undefined {
  const property = inputSchemaOf(schema).properties[name] ?? {};
  const value = coerce(given, property);
  const issue = z.safeParse(schema.shape[name] ?? z.never(), value).error?.issues[0];
  return issue && explain(issue, name, value, property);
}

/** Models and command lines send numbers as text, and text as numbers. */
export function coerce(value: unknown, { type, anyOf, enum: choices }: PropertySchema): unknown {
  if (typeof value === "number" && type === "string") return String(value);
  if (typeof value === "boolean" && choices?.includes(String(value))) return String(value);
  if (typeof value !== "string") return value;
  if (type === "number" || type === "integer") return numberOf(value.trim()) ?? value;
  if (type === "boolean") return /^(true|false)$/i.test(value) ? value.toLowerCase() === "true" : value;
  if (choices && !choices.includes(value)) {
    return choices.find((choice) => choice.toLowerCase() === value.normalize("NFC").toLowerCase()) ?? value;
  }
  const takesJson = [type, ...(anyOf ?? []).map((option) => option.type)].some(
    (name) => name === "object" || name === "array",
  );
  return takesJson && /^\s*[[{]/.test(value) ? (attempt(() => JSON.parse(value))[1] ?? value) : value;
}

function explain(issue: z.core.$ZodIssue, name: string, value: unknown, property: PropertySchema): string {
  if (value === undefined) return `${quote(name)} is required.`;
  if (issue.code === "custom") return `${quote(name)}: ${issue.message}`;
  if (
    (issue.code === "too_big" || issue.code === "too_small") &&
    (issue.origin === "string" || issue.origin === "array")
  ) {
    const bound =
      issue.code === "too_big"
        ? `at most ${formatNumber(Number(issue.maximum))}`
        : `at least ${issue.minimum}`;
    return `${quote(name)} takes ${bound} ${issue.origin === "string" ? "characters" : "items"}.`;
  }
  return `${quote(name)} takes ${describeType(property)}, not ${shorten(JSON.stringify(value), 80)}.`;
}

const TYPE_NAMES = new Map([
  ["string", "text"],
  ["number", "a number"],
  ["integer", "a whole number"],
  ["boolean", "true or false"],
  ["array", "a list"],
  ["object", "an object"],
]);

export function describeType({ type, enum: choices, minimum, maximum, anyOf }: PropertySchema): string {
  if (choices) return `one of ${quoteAll(choices)}`;
  if (anyOf) return anyOf.map(describeType).join(" or ");
  const range = [minimum !== undefined && `from ${minimum}`, maximum !== undefined && `up to ${maximum}`];
  return [TYPE_NAMES.get(String(type)), ...range].filter(Boolean).join(" ");
}

/** `project: string, days?: number = 7` */
export function signatureOf({ properties, required = [] }: InputSchema): string {
  const typeOf = (property: PropertySchema): string =>
    property.enum?.join("|") ??
    property.anyOf?.map(typeOf).join("|") ??
    property.format ??
    String(property.type);
  return Object.entries(properties)
    .map(([name, property]) => {
      const preset = property.default === undefined ? "" : ` = ${JSON.stringify(property.default)}`;
      return `${name}${required.includes(name) ? "" : "?"}: ${typeOf(property)}${preset}`;
    })
    .join(", ");
}
