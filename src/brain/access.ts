import { isEqual, maxBy } from "es-toolkit";
import { isWithin } from "../platform/paths.js";
import type { Layout } from "./layout.js";
import { foldCase, type Policy, type Rule, rulesOf } from "./policy.js";

export type Caller =
  | { readonly kind: "owner" }
  | { readonly kind: "user"; readonly name: string; readonly groups: readonly string[] };

export const OWNER: Caller = { kind: "owner" };

/** What one caller may do. The operator's flags can still forbid writes and code tools. */
export interface Access {
  /** Equal for callers who see the same pages, and empty for one who sees them all. */
  readonly key: string;
  readonly isOwner: boolean;
  readonly isWriter: boolean;
  readonly usesCodeTools: boolean;
  readonly readsHistory: boolean;
  canRead(path: string): boolean;
  /** Whether the policy opens both paths to the same users and groups. The owner is bound by no policy. */
  hasSameReaders(a: string, b: string): boolean;
}

export const FULL_ACCESS: Access = {
  key: "",
  isOwner: true,
  isWriter: true,
  usesCodeTools: true,
  readsHistory: true,
  canRead: () => true,
  hasSameReaders: () => true,
};

export function accessOf(caller: Caller, policy: Policy, layout: Layout): Access {
  if (caller.kind === "owner") return FULL_ACCESS;
  const names = new Set(principalsOf(caller));
  const isListed = (list: readonly string[] = []): boolean =>
    list.some((name) => names.has(name.normalize("NFC")));
  const { written, held } = rulesOf(policy, layout);
  // A hold rests on a guess at where pages went, so it can close a path and never open one.
  const rulesFor = (path: string): Rule[] => [written, held].flatMap((rules) => deciding(rules, path));
  const readersOf = (path: string): Set<string> =>
    new Set(rulesFor(path).map(({ allow }) => JSON.stringify([...new Set(allow)].sort())));
  const seesAll = [...written, ...held].every(({ allow }) => isListed(allow));
  const verdicts = [written, held].map((rules) => rules.map(({ path, allow }) => [path, isListed(allow)]));
  return {
    key: seesAll ? "" : JSON.stringify(verdicts),
    isOwner: false,
    isWriter: isListed(policy.writers),
    usesCodeTools: isListed(policy.codeToolUsers),
    readsHistory: isListed(policy.historyReaders),
    canRead: (path) => seesAll || rulesFor(path).every(({ allow }) => isListed(allow)),
    hasSameReaders: (a, b) => isEqual(readersOf(a), readersOf(b)),
  };
}

/** The names by which a policy can list a user. */
export function principalsOf(user: { readonly name: string; readonly groups: readonly string[] }): string[] {
  return [`user:${user.name}`, ...user.groups.map((group) => `group:${group}`)].map((name) =>
    name.normalize("NFC"),
  );
}

/** A symbolic link needs leave to read both of its paths. */
export function mayReadPage(
  access: Access,
  { path, linkTarget }: { readonly path: string; readonly linkTarget?: string | undefined },
): boolean {
  return access.canRead(path) && (linkTarget === undefined || access.canRead(linkTarget));
}

/** The rules with the longest path that covers this one. Only holds can share a path. */
function deciding(rules: readonly Rule[], path: string): Rule[] {
  const folded = foldCase(path);
  const covering = rules.filter((rule) => isWithin(rule.path, folded));
  const longest = maxBy(covering, (rule) => rule.path.length);
  return covering.filter((rule) => rule.path === longest?.path);
}
