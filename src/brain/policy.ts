import { sortBy, uniqBy } from "es-toolkit";
import * as z from "zod";
import { childPath, isWithin, joinPath, typedPath } from "../platform/paths.js";
import type { Layout } from "./layout.js";

const WHOLE_FOLDER = /(^|\/)\*\*?$/;

const principals = z.array(z.string().regex(/^(user|group):\S/, "write `user:NAME` or `group:NAME`"));
const rulePath = z
  .string()
  .refine(
    (path) => !withoutStars(path).includes("*"),
    "a rule takes no pattern; write the path of one folder or page, such as `wiki/hr/`, which covers all that is in it",
  );

export const policySchema = z.strictObject({
  access: z
    .array(z.strictObject({ path: rulePath, allow: principals.optional() }))
    .refine(
      (rules) => uniqBy(rules, ({ path }) => tidy(path)).length === rules.length,
      "two rules have the same path",
    )
    .optional(),
  writers: principals.optional(),
  codeToolUsers: principals.optional(),
  historyReaders: principals.optional(),
});

/** Keeps a folder or page under the rule that it was moved away from. */
export interface Hold {
  /** The rule's path, as typed. */
  readonly rule: string;
  readonly path: string;
}

export type PolicyFile = z.infer<typeof policySchema>;

export interface Policy extends PolicyFile {
  readonly holds?: readonly Hold[];
}

/** A rule at one of the paths that it covers. */
export interface Rule {
  /** Its path in the policy file. */
  readonly typed: string;
  /** From the brain's folder, case-folded. */
  readonly path: string;
  readonly allow: readonly string[];
}

/** The rules at the paths that the operator wrote, and at those to which their pages have moved. */
export function rulesOf(
  { access = [], holds = [] }: Policy,
  layout: Layout,
): { written: Rule[]; held: Rule[] } {
  const spellings = access.flatMap(({ path: typed, allow = [] }) => {
    const plain = withoutStars(typed);
    return pathsMeantBy(plain, layout).map((path) => ({
      rule: { typed, path, allow },
      isShort: path !== plain,
      hasStars: plain !== tidy(typed),
    }));
  });
  const plainFirst = sortBy(spellings, ["isShort", "hasStars"]).map(({ rule }) => rule);
  return {
    written: uniqBy(plainFirst, ({ path }) => path),
    held: holds.flatMap(({ rule, path }) =>
      access
        .filter(({ path: typed }) => typed === rule)
        .map(({ allow = [] }) => ({ typed: rule, path: foldCase(path), allow })),
    ),
  };
}

/** The paths, as typed, of the rules that cover none of these pages. */
export function unmatchedRules(
  { access = [] }: Policy,
  layout: Layout,
  pagePaths: readonly string[],
): string[] {
  const pages = pagePaths.map(foldCase);
  const coversPage = (folder: string): boolean => pages.some((page) => isWithin(folder, page));
  return access
    .map(({ path }) => path)
    .filter((typed) => !pathsMeantBy(withoutStars(typed), layout).some(coversPage));
}

/** Going through upper case also joins `ß` with `ss`, as file systems that ignore case do. */
export function foldCase(path: string): string {
  return path.toUpperCase().toLowerCase().normalize("NFC");
}

/** As in a tool's `prefix`, a path may leave out the content root. */
function pathsMeantBy(path: string, { settings, contentRoots }: Layout): string[] {
  const folders = settings.areas.map((area) => foldCase(area.path)).filter(Boolean);
  if (folders.some((folder) => isWithin(folder, path) || isWithin(path, folder))) return [path];
  return [path, ...contentRoots.filter(Boolean).map((root) => childPath(foldCase(root), path))];
}

function withoutStars(typed: string): string {
  return tidy(typed).replace(WHOLE_FOLDER, "");
}

function tidy(typed: string): string {
  return foldCase(joinPath("", typedPath(typed)));
}
