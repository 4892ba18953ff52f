import { lstatSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import * as z from "zod";
import type { Dialect } from "../parser/dialects/dialect.js";
import { SetupError, unlessSystemError } from "../platform/errors.js";
import { readJsonFile } from "../platform/json-file.js";
import { brainPathOf, isSkippedFolder, joinPath, typedPath } from "../platform/paths.js";
import { statOf } from "../platform/reloading.js";
import { quote } from "../platform/text.js";
import { LOGSEQ_CONFIG } from "./folder/logseq-config.js";
import { LINK_SETTINGS_FILES, type LinkSettings, readLinkSettings } from "./links/link-settings.js";

const patterns = z.array(z.string().min(1).max(1000).regex(/^[^!]/, "a pattern cannot start with `!`"));

export const settingsSchema = z.strictObject({
  $schema: z.string().optional(),
  content: z.array(z.string().min(1)).min(1).optional().describe("The folders that hold the pages."),
  ignore: patterns.optional().describe("Glob patterns of pages to leave out."),
  notTools: patterns.optional().describe("Glob patterns of pages under a tools folder that are not tools."),
  data: patterns.optional().describe("Glob patterns of the YAML, JSON, text and HTML files to read."),
  schemas: z
    .record(patterns.element, z.union([z.string().min(1), z.record(z.string(), z.unknown())]))
    .optional()
    .describe("For a glob pattern of pages, a JSON Schema of their front matter, or the path of one."),
  timeZone: z
    .string()
    .refine(isTimeZone, "not a time zone; write one such as Europe/Berlin")
    .optional()
    .describe("The IANA time zone that decides what day it is. By default, the machine's."),
});

const isomorphicSchema = z.object({ paths: z.record(z.string(), z.string()).optional() });

const typesSchema = z.object({ types: z.record(z.string(), z.unknown()) });

const editorSchema = z.object({
  strictLineBreaks: z.boolean().optional(),
  userIgnoreFilters: z.array(z.string()).nullish(),
});

/** `content` can hold tools and take writes; `reference` can only be read. */
type Role = "content" | "reference" | "hidden";

export interface Area {
  readonly path: string;
  readonly role: Role;
  /** Set where an app's marker file says how the pages are written. */
  readonly dialect?: Dialect | undefined;
}

export interface Settings {
  readonly areas: readonly Area[];
  /** Where nothing else chooses the content roots, a `wiki/` is the only one. It "would apply" while there is none. */
  readonly wikiDefault: "applies" | "would apply" | undefined;
  readonly ignore: readonly string[];
  readonly notTools: readonly string[];
  readonly data: readonly string[];
  /** By glob pattern of pages, a JSON Schema or the path of a file that holds one. */
  readonly schemas: Readonly<Record<string, string | Readonly<Record<string, unknown>>>>;
  readonly timeZone: string | undefined;
  readonly links: LinkSettings;
  /** Obsidian lets a Markdown link give a bare file name from anywhere in the vault. */
  readonly isObsidianVault: boolean;
  /** Whether a line end inside a paragraph shows as a break, as it does by default in Obsidian. */
  readonly keepsLineBreaks: boolean;
  /** Obsidian's excluded files: starts of paths, and regular expressions between slashes. */
  readonly excluded: readonly string[];
  /** Each property's name with its type in Obsidian, such as `number`, `date` or `multitext`. */
  readonly propertyTypes: readonly (readonly [string, string])[];
}

const PROPERTY_TYPES = ".obsidian/types.json";
const EDITOR_SETTINGS = ".obsidian/app.json";

/** The files by which an app marks a folder as its own, each with the app's dialect if it has one. */
const MARKERS = new Map<string, Dialect | undefined>([
  ["dendron.yml", "dendron"],
  [LOGSEQ_CONFIG, "logseq"],
  [".obsidian", undefined],
  [".foam", undefined],
]);

const ROLES = new Map<string, Role>([
  ["content", "content"],
  ["source", "reference"],
  ["log", "reference"],
]);

/** Every place whose change can change the settings. */
export function settingsSources(root: string): string[] {
  return [
    "pagetools.json",
    ".isomorphic.json",
    "wiki",
    PROPERTY_TYPES,
    EDITOR_SETTINGS,
    ...MARKERS.keys(),
    ...LINK_SETTINGS_FILES,
  ].map((name) => join(root, name));
}

export function loadSettings(root: string, hasSignIn = false): Settings {
  const own = readJsonFile(join(root, "pagetools.json"), settingsSchema) ?? {};
  const isObsidianVault = statOf(join(root, ".obsidian")) !== undefined;
  const editor = readObsidianFile(join(root, EDITOR_SETTINGS), editorSchema);
  const [marker, dialect] = [...MARKERS].find(([file]) => statOf(join(root, file))) ?? [];
  const declared = declaredAreas(root, own.content);
  const hasWiki = statOf(join(root, "wiki"))?.isDirectory() ?? false;
  if (!declared && marker && hasWiki && hasSignIn) {
    throw new SetupError(
      `${root} has both ${quote(marker)} and \`wiki/\`, so it is not clear which pages signed-in users may read. Set \`content\` in pagetools.json: \`["wiki"]\` for the wiki alone, or \`["wiki", "."]\` for the whole folder.`,
    );
  }
  const areas = declared ?? defaultRoots(root, hasWiki, marker).map((path) => area(root, path, "content"));
  return {
    areas: areas.map((area) => ({ ...area, dialect })),
    wikiDefault: declared || marker ? undefined : hasWiki ? "applies" : "would apply",
    ignore: own.ignore ?? [],
    notTools: own.notTools ?? [],
    data: own.data ?? [],
    schemas: own.schemas ?? {},
    timeZone: own.timeZone,
    links: readLinkSettings(root),
    isObsidianVault,
    keepsLineBreaks: isObsidianVault && !editor?.strictLineBreaks,
    excluded: editor?.userIgnoreFilters ?? [],
    propertyTypes: readPropertyTypes(root),
  };
}

function readPropertyTypes(root: string): [string, string][] {
  const { types = {} } = readObsidianFile(join(root, PROPERTY_TYPES), typesSchema) ?? {};
  return Object.entries(types).flatMap(([name, type]) => (typeof type === "string" ? [[name, type]] : []));
}

/** Damage to a file of Obsidian's leaves its defaults in force, and stops nothing. */
function readObsidianFile<T>(file: string, schema: z.ZodType<T>): T | undefined {
  try {
    return readJsonFile(file, schema);
  } catch (error) {
    if (error instanceof SetupError) return undefined;
    throw error;
  }
}

function declaredAreas(root: string, content: readonly string[] | undefined): Area[] | undefined {
  if (content) {
    const missing = content.find((path) => !statOf(resolve(root, typedPath(path)))?.isDirectory());
    if (missing)
      throw new SetupError(`The content root ${quote(missing)} in pagetools.json is not a folder.`);
    return content.map((path) => area(root, path, "content"));
  }
  const paths = Object.entries(readJsonFile(join(root, ".isomorphic.json"), isomorphicSchema)?.paths ?? {});
  if (paths.length === 0) return undefined;
  return paths.map(([path, role]) => area(root, joinPath("", typedPath(path)), ROLES.get(role) ?? "hidden"));
}

/** An app's folder is served whole. Its `wiki/` stays a root, so that the short paths in tools keep working. */
function defaultRoots(root: string, hasWiki: boolean, marker: string | undefined): string[] {
  if (!marker) return [hasWiki ? "wiki" : "."];
  return hasWiki && !lstatSync(join(root, "wiki")).isSymbolicLink() ? ["wiki", "."] : ["."];
}

function area(root: string, typed: string, role: Role): Area {
  const diskPath = resolve(root, typedPath(typed));
  const path = brainPathOf(root, unlessSystemError(() => realpathSync.native(diskPath)) ?? diskPath);
  if (role === "hidden") return { path: path ?? typed, role };
  if (path === undefined)
    throw new SetupError(`The content root ${quote(typed)} lies outside the brain's folder.`);
  if (role === "content" && path.split("/").some(isSkippedFolder)) {
    throw new SetupError(
      `The content root ${quote(typed)} lies in a dot folder or in node_modules, which are never read.`,
    );
  }
  return { path, role };
}

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}
