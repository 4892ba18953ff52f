import * as z from "zod";
import { RequestError } from "../platform/errors.js";
import { LIMITS } from "../platform/limits.js";
import { quote } from "../platform/text.js";
import { TOOL_PREFIX } from "../tools/tool-name.js";
import type { ToolKind } from "./identify.js";

// Keys that we don't know are dropped rather than refused: the tools were written for other hosts too.

export const GROUPS = ["core", "entities", "research", "social", "media", "narratives", "custom"] as const;
export type Group = (typeof GROUPS)[number];

/** The built-in tools. */
const RESERVED_NAMES = new Set([
  ...["search_pages", "read_page", "find_inbound_links", "list_pages", "list_changes", "query_pages"],
  ...["write_page", "move_page", "delete_page", "undo_change"],
  ...["validate", "run_tool", "check_tool", "widget_data", "get_more_tools", "run_code_tool"],
]);

const NAME_FORMS = {
  module: { pattern: /^[a-z][a-z\d_]*$/, form: "snake_case" },
  executable: { pattern: /^[\w-]+$/, form: "letters from a to z, digits, `_` and `-`" },
};

const words = z.string().trim().min(1, "it is empty");
const properties = z.record(z.string(), z.looseObject({})).default({});
export const settingValue = z.union([z.string(), z.number(), z.boolean()]);

const option = z.union([
  z.object({ value: settingValue, label: z.string().optional() }),
  settingValue.transform((value) => ({ value, label: undefined })),
]);

const settingSchema = z
  .object({
    type: z.enum(["string", "number", "boolean", "select"]).default("string"),
    label: z.string().optional(),
    description: z.string().optional(),
    default: settingValue.nullish(),
    required: z.boolean().default(false),
    secret: z.boolean().default(false),
    min: z.number().optional(),
    max: z.number().optional(),
    options: z.array(option).optional(),
  })
  .refine(({ type, options }) => type !== "select" || options?.length, "a `select` needs `options`");

/** `["ms@2", "@scope/name"]` says the same as `{ "ms": "2", "@scope/name": "*" }`. */
const dependencyList = z.array(words).transform((list) =>
  Object.fromEntries(
    list.map((entry) => {
      const at = entry.indexOf("@", 1);
      return at < 0 ? [entry, "*"] : [entry.slice(0, at), entry.slice(at + 1)];
    }),
  ),
);

export const manifestSchema = z.object({
  name: words,
  displayName: words,
  description: words,
  version: z.string(),
  group: z.enum(GROUPS).default("custom"),
  schema: z
    .looseObject({
      type: z.literal("object").default("object"),
      properties,
      required: z.array(z.string()).exactOptional(),
    })
    .prefault({}),
  config: z.record(z.string(), settingSchema).default({}),
  dependencies: z.union([z.record(z.string(), z.string()), dependencyList]).default({}),
  display: z
    .object({
      icon: z.string(),
      pendingMessage: z.string(),
      successMessage: z.string(),
      failureMessage: z.string(),
    })
    .partial()
    .default({}),
});

const infoSchema = z.object({
  name: words,
  description: words,
  parameters: properties.nullable(),
  required: z.array(z.string()).nullish(),
});

/** What a tool of either kind says about itself, with every default filled in. */
export type Manifest = z.output<typeof manifestSchema>;
export type SettingDefinition = z.output<typeof settingSchema>;
export type SettingValue = z.output<typeof settingValue>;

export function manifestOfModule(declared: unknown): Manifest {
  const manifest = checked(manifestSchema, declared, "Its manifest is not valid.");
  checkName(manifest.name, "module");
  return manifest;
}

export function manifestOfExecutable(info: unknown): Manifest {
  const { name, description, parameters, required } = checked(infoSchema, info, "Its `--info` is not valid.");
  checkName(name, "executable");
  const schema = { properties: parameters ?? {}, ...(required?.length && { required }) };
  return manifestSchema.parse({ name, displayName: name, description, version: "", group: "core", schema });
}

/** The value as the schema reads it, or a `RequestError` that names each error after `lead`. */
export function checked<T>(schema: z.ZodType<T>, value: unknown, lead: string): T {
  const result = schema.safeParse(value, {
    error: ({ input }) => (input === undefined ? "it is missing" : undefined),
  });
  if (result.success) return result.data;
  const errors = result.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${quote(path.join("."))}: ${message}` : message,
  );
  throw new RequestError(`${lead} ${errors.slice(0, 10).join("; ")}.`);
}

export function errorInName(name: string, kind: ToolKind): string | undefined {
  const { pattern, form } = NAME_FORMS[kind];
  if (!pattern.test(name) || name.length > LIMITS.toolNameCharacters)
    return `is not valid: use ${form}, in at most ${LIMITS.toolNameCharacters} characters`;
  if (name.startsWith(TOOL_PREFIX)) return `starts with \`${TOOL_PREFIX}\`, which is kept for page tools`;
  return RESERVED_NAMES.has(name) ? "belongs to a built-in tool" : undefined;
}

function checkName(name: string, kind: ToolKind): void {
  const reason = errorInName(name, kind);
  if (reason) throw new RequestError(`The name ${quote(name)} ${reason}.`);
}
