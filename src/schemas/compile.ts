import { Ajv, MissingRefError, type Options, type ValidateFunction } from "ajv";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { LRUCache } from "lru-cache";
import type { Page } from "../brain/page.js";
import { readPattern } from "../parser/pattern.js";
import { LIMITS } from "../platform/limits.js";
import { Pattern } from "../platform/regexp.js";
import { messageOf, quote, shorten } from "../platform/text.js";
import { asJson } from "./as-json.js";
import { type Breach, explain } from "./explain.js";
import type { JsonSchema, SchemaSetting } from "./settings.js";
import { withinTimeLimit } from "./time-limit.js";

interface Compiled {
  /** Throws if it takes too many steps. Call it within the time limit. */
  breachesOf(page: Page): Breach[];
  /** Those of its keys that are no keywords, and so have no effect. */
  readonly unknownKeys: readonly string[];
  readonly keywords: readonly string[];
}

const STEPS_FOR_A_VALUE = { least: 200_000, forEachCharacter: 20 };

/** By the schema's text, since its file is read for each call. */
const compiledSchemas = new LRUCache<string, Compiled>({ max: 100 });

/** Gives the reason if the schema cannot be used. */
export function compileSchema({ read }: SchemaSetting): Compiled | string {
  const schema = read();
  if (typeof schema === "string") return schema;
  try {
    const text = JSON.stringify(schema);
    if (text.length > LIMITS.schemaBytes) return `it is over ${LIMITS.schemaBytes / 1024} KB`;
    const compiled = compiledSchemas.get(text) ?? withinTimeLimit(() => compile(schema));
    compiledSchemas.set(text, compiled);
    return compiled;
  } catch (error) {
    if (error instanceof MissingRefError)
      return `${quote(error.missingRef)} is no part of it, and a \`$ref\` reaches nothing outside`;
    return shorten(
      messageOf(error)
        .replace(/^schema is invalid: data\//, "")
        .replace(/\.$/, ""),
      300,
    );
  }
}

function compile({ $schema, $async: _, ...schema }: JsonSchema): Compiled {
  const unknownKeys = new Set<string>();
  const onWarning = (message: unknown): void => {
    const [, key] = /unknown keyword: "(.*)"/.exec(String(message)) ?? [];
    if (key) unknownKeys.add(key);
  };
  const options: Options = {
    strict: false,
    strictSchema: "log",
    logger: { log: () => undefined, warn: onWarning, error: () => undefined },
    allErrors: true,
    verbose: true,
    ownProperties: true,
    code: { optimize: false, regExp: Object.assign((typed: string) => meteredPattern(typed), { code: "" }) },
  };
  const ajv = formats.default(new (draftOf(String($schema)))(options));
  const validate: ValidateFunction = ajv.compile(schema);
  return {
    breachesOf: ({ fields, quoted }) =>
      validate(asJson(fields, quoted)) ? [] : explain(validate.errors ?? [], fields, schema),
    unknownKeys: [...unknownKeys],
    keywords: Object.keys(ajv.RULES.keywords),
  };
}

/** Without `$schema` it is the newest, which has all keywords but the list form of `items`. */
function draftOf(address: string): typeof Ajv {
  if (address.includes("draft-0")) return Ajv;
  return address.includes("2019-09") ? Ajv2019 : Ajv2020;
}

/** No time limit stops the built-in engine while it compiles a pattern, so ours takes its place. */
function meteredPattern(typed: string): { test(text: string): boolean; toString(): string } {
  const read = readPattern(typed);
  if ("problem" in read) throw new Error(read.problem);
  const pattern = new Pattern(read.source, read.flags.replace("s", ""));
  return {
    test(text) {
      let stepsLeft = STEPS_FOR_A_VALUE.least + STEPS_FOR_A_VALUE.forEachCharacter * text.length;
      const meter = (steps: number): void => {
        stepsLeft -= steps;
        if (stepsLeft < 0) throw new Error(`its pattern ${quote(typed)} takes too long`);
      };
      return !pattern.matchesIn(text, meter).next().done;
    },
    // Ajv tells patterns apart by this.
    toString: () => typed,
  };
}
