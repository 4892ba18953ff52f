import * as z from "zod";
import { isWithin, joinPath, typedPath } from "./paths.js";

export type Caller =
  | { readonly kind: "owner" }
  | { readonly kind: "user"; readonly name: string; readonly groups: readonly string[] };

export const OWNER: Caller = { kind: "owner" };

const principals = z.array(z.string().regex(/^(user|group):\S/, "write `user:NAME` or `group:NAME`"));

export const policySchema = z.strictObject({
  access: z
    .array(z.strictObject({ path: z.string(), allow: principals.optional() }))
    .refine(
      (rules) => new Set(rules.map(({ path }) => rulePath(path))).size === rules.length,
      "two rules have the same path",
    )
    .optional(),
  writers: principals.optional(),
  codeToolUsers: principals.optional(),
});

export type Policy = z.infer<typeof policySchema>;

/** What one caller may do. The operator's flags can still forbid writes and code tools. */
export interface Access {
  /** Equal for callers who see the same pages, and empty for one who sees them all. */
  readonly key: string;
  readonly isOwner: boolean;
  readonly isWriter: boolean;
  readonly usesCodeTools: boolean;
  canRead(path: string): boolean;
}

export const FULL_ACCESS: Access = {
  key: "",
  isOwner: true,
  isWriter: true,
  usesCodeTools: true,
  canRead: () => true,
};

export function accessOf(caller: Caller, policy: Policy): Access {
  if (caller.kind === "owner") return FULL_ACCESS;
  const names = new Set(
    [`user:${caller.name}`, ...caller.groups.map((group) => `group:${group}`)].map(composed),
  );
  const isListed = (list: readonly string[] = []): boolean => list.some((name) => names.has(composed(name)));
  const rules = (policy.access ?? [])
    .map(({ path, allow }) => ({ path: rulePath(path), isAllowed: isListed(allow) }))
    .sort((a, b) => b.path.length - a.path.length);
  const seesAll = rules.every(({ isAllowed }) => isAllowed);
  return {
    key: seesAll ? "" : JSON.stringify(rules),
    isOwner: false,
    isWriter: isListed(policy.writers),
    usesCodeTools: isListed(policy.codeToolUsers),
    canRead(path: string): boolean {
      if (seesAll) return true;
      const folded = foldCase(path);
      return rules.find((rule) => isWithin(rule.path, folded))?.isAllowed ?? true;
    },
  };
}

/** A symbolic link needs leave to read both of its paths. */
export function mayReadPage(
  access: Access,
  { path, linkTarget }: { readonly path: string; readonly linkTarget?: string | undefined },
): boolean {
  return access.canRead(path) && (linkTarget === undefined || access.canRead(linkTarget));
}

/** The paths, as typed, of the rules that cover none of these pages. */
export function unmatchedRules({ access = [] }: Policy, pagePaths: readonly string[]): string[] {
  const pages = pagePaths.map(foldCase);
  const coversPage = (folder: string): boolean => pages.some((page) => isWithin(folder, page));
  return access.map(({ path }) => path).filter((path) => !coversPage(rulePath(path)));
}

function rulePath(path: string): string {
  return foldCase(joinPath("", typedPath(path)));
}

/** Going through upper case also joins `ß` with `ss`, as file systems that ignore case do. */
function foldCase(path: string): string {
  return composed(path.toUpperCase().toLowerCase());
}

function composed(text: string): string {
  return text.normalize("NFC");
}
