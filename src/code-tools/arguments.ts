import { Ajv, type ErrorObject, type Options, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { coerce } from "../ops/arguments.js";
import { RequestError } from "../platform/errors.js";
import { messageOf, quote, quoteAll } from "../platform/text.js";
import { CODE_LIMITS, megabytes } from "./limits.js";
import type { Manifest } from "./manifest.js";
import type { Arguments } from "./runner.js";

type Schema = Readonly<Record<string, unknown>>;

const OPTIONS: Options = {
  strict: false,
  useDefaults: true,
  allErrors: true,
  logger: false,
  addUsedSchema: false,
};
const DRAFT_7 = formats.default(new Ajv(OPTIONS));
const DRAFT_2020 = formats.default(new Ajv2020(OPTIONS));

/** A function that checks a call's arguments against a tool's schema, and applies its defaults. */
export function argumentChecker(schema: Manifest["schema"]): (given: Arguments) => Arguments {
  const validate = compile(schema);
  const names = Object.keys(schema.properties);
  return (given) => {
    if (Buffer.byteLength(JSON.stringify(given)) > CODE_LIMITS.transferBytes)
      throw new RequestError(
        `A code tool takes at most ${megabytes(CODE_LIMITS.transferBytes)} of arguments.`,
      );
    const input = Object.fromEntries(
      Object.entries(given).flatMap(([name, value]) => {
        const property = (names.includes(name) && schema.properties[name]) || {};
        // Models send null for what they mean to leave out.
        const isLeftOut = value === null && property.type && ![property.type].flat().includes("null");
        return isLeftOut ? [] : [[name, asTyped(value, property)]];
      }),
    );
    if (validate(input)) return input;
    const errors = [...new Set(validate.errors?.slice(0, 10).map(explain))];
    throw new RequestError(`${errors.join(" ")} Accepted: ${quoteAll(names) || "no arguments"}.`);
  };
}

function compile({ $schema: dialect, $async: _, ...schema }: Schema): ValidateFunction {
  const ajv = /20(19|20)-/.test(String(dialect)) ? DRAFT_2020 : DRAFT_7;
  try {
    return ajv.compile(schema);
  } catch (error) {
    throw new RequestError(`The JSON Schema of its arguments is not valid: ${messageOf(error)}`);
  } finally {
    // Otherwise Ajv's cache would grow with every edit of a tool.
    ajv.removeSchema(schema);
  }
}

/** Converts what a command line gives: text for every type, and a bare value for a list of one. */
function asTyped(value: unknown, { type, items }: Schema): unknown {
  const typed = typeof type === "string" ? coerce(value, { type }) : value;
  if (type !== "array" || !(Array.isArray(typed) || typeof typed === "string")) return typed;
  return [typed].flat().map((item) => asTyped(item, (items ?? {}) as Schema));
}

function explain({ instancePath, keyword, params, message }: ErrorObject): string {
  const at = (...more: string[]): string => quote([...instancePath.split("/").slice(1), ...more].join("."));
  if (keyword === "required") return `${at(params.missingProperty)} is required.`;
  if (keyword === "additionalProperties") return `${at(params.additionalProperty)} is not an argument.`;
  if (keyword === "enum") return `${at()} takes one of ${quoteAll(params.allowedValues.map(String))}.`;
  return `${instancePath ? at() : "The arguments"} ${message}.`;
}
