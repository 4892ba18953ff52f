import { attempt, isPlainObject, uniq } from "es-toolkit";
import type { JsonSchema } from "./settings.js";

/** What a schema plainly says of one value, for hints, completion and the overview. Conditions are left to Ajv. */
export class Outline {
  readonly #root: JsonSchema;
  /** The schemas that the value must fit, all of them. */
  readonly #parts: readonly JsonSchema[];

  constructor(root: JsonSchema, schemas: readonly unknown[] = [root]) {
    this.#root = root;
    this.#parts = reachedFrom(schemas, root, ({ allOf }) => listOf(allOf));
  }

  get required(): string[] {
    return uniq(this.#parts.flatMap(({ required }) => listOf(required).map(String)));
  }

  /** The required ones first. */
  get fieldNames(): string[] {
    return uniq([
      ...this.required,
      ...this.#parts.flatMap(({ properties }) => Object.keys(properties ?? {})),
    ]);
  }

  field(name: string): Outline {
    return this.#of(this.#parts.map(({ properties }) => partOf(properties, name)));
  }

  get items(): Outline {
    return this.#of(this.#parts.map(({ items }) => items));
  }

  get types(): string[] {
    return uniq(this.#withBranches().flatMap(({ type }) => [type ?? []].flat().map(String)));
  }

  /** Those that it names as allowed. */
  get values(): unknown[] {
    const values = this.#withBranches().flatMap((part) =>
      "const" in part ? [part.const] : listOf(part.enum),
    );
    return uniq(values.filter((value) => value !== null));
  }

  /** The same as text. */
  get choices(): string[] {
    return this.values.map(asTyped);
  }

  get description(): string | undefined {
    return this.#parts.map(({ description }) => description).find((text) => typeof text === "string");
  }

  #of(schemas: readonly unknown[]): Outline {
    return new Outline(this.#root, schemas);
  }

  #withBranches(): JsonSchema[] {
    return reachedFrom(this.#parts, this.#root, ({ allOf, anyOf, oneOf }) =>
      [allOf, anyOf, oneOf].flatMap(listOf),
    );
  }
}

export function asTyped(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** These schemas, and all that `next` and `$ref` lead to from them. Each comes once, so a circle ends. */
export function reachedFrom(
  schemas: readonly unknown[],
  root: JsonSchema,
  next: (schema: JsonSchema) => readonly unknown[],
): JsonSchema[] {
  const reached = new Set(schemas);
  for (const schema of reached)
    if (isPlainObject(schema))
      for (const one of [targetOf(schema.$ref, root), ...next(schema)]) reached.add(one);
  return [...reached].filter(isPlainObject);
}

function targetOf(ref: unknown, root: JsonSchema): unknown {
  if (typeof ref !== "string" || !/^#(\/|$)/.test(ref)) return undefined;
  const [, pointer] = attempt(() => decodeURIComponent(ref.slice(1)));
  return keysOf(pointer ?? ref).reduce<unknown>(partOf, root);
}

/** The keys in a JSON pointer. */
export function keysOf(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
}

export function partOf(whole: unknown, key: string): unknown {
  return typeof whole === "object" && whole !== null && Object.hasOwn(whole, key)
    ? (whole as JsonSchema)[key]
    : undefined;
}

function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}
