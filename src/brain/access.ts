import { createHash } from "node:crypto";
import { isEqual } from "es-toolkit";
import { isWithin } from "../platform/paths.js";
import type { Layout } from "./layout.js";
import { foldCase, type Guards, guardsOf, type Policy } from "./policy.js";

export type Caller =
  | { readonly kind: "owner" }
  | {
      readonly kind: "user";
      readonly name: string;
      readonly groups: readonly string[];
      readonly email?: string | undefined;
    };

export const OWNER: Caller = { kind: "owner" };

/** What one caller may do. The operator's flags can still forbid writes and code tools. */
export interface Access {
  /** Equal for callers who see the same. */
  readonly key: string;
  /** Whether `canRead` is true of every path. */
  readonly seesAll: boolean;
  readonly isOwner: boolean;
  readonly isWriter: boolean;
  readonly usesCodeTools: boolean;
  readonly readsHistory: boolean;
  /** Whether they may read files that are not pages. */
  readonly readsFiles: boolean;
  canRead(path: string): boolean;
  /** Whether no rule closes a path in the folder to them, be a file there or not. */
  canReadAllIn(folder: string): boolean;
  /** Whether the policy opens both paths to the same users and groups. The owner is bound by no policy. */
  hasSameReaders(a: string, b: string): boolean;
}

/** Its key is that of a user who passes every rule and reads files, so that the two share their indexes. */
export const FULL_ACCESS: Access = {
  key: JSON.stringify([true]),
  seesAll: true,
  isOwner: true,
  isWriter: true,
  usesCodeTools: true,
  readsHistory: true,
  readsFiles: true,
  canRead: () => true,
  canReadAllIn: () => true,
  hasSameReaders: () => true,
};

export function accessOf(caller: Caller, policy: Policy, layout: Layout): Access {
  if (caller.kind === "owner") return FULL_ACCESS;
  const names = new Set(principalsOf(caller));
  const isListed = (list: readonly string[] = []): boolean =>
    list.some((name) => names.has(name.normalize("NFC")));
  const { guards, digest } = compile(policy, layout);
  const readersOf = (path: string): Set<string> =>
    new Set(guards.at(path).map(({ allow }) => JSON.stringify([...new Set(allow)].sort())));
  const failed = [...guards.allowed].filter(([, allow]) => !isListed(allow)).map(([typed]) => typed);
  const readsFiles = isListed(policy.fileReaders);
  const seesAll = failed.length === 0;
  const canRead = (path: string): boolean => seesAll || guards.at(path).every(({ allow }) => isListed(allow));
  return {
    key: JSON.stringify(seesAll ? [readsFiles] : [readsFiles, failed, digest]),
    seesAll,
    isOwner: false,
    isWriter: isListed(policy.writers),
    usesCodeTools: isListed(policy.codeToolUsers),
    readsHistory: isListed(policy.historyReaders),
    readsFiles,
    canRead,
    canReadAllIn: (folder) =>
      canRead(folder) &&
      [...guards.written, ...guards.holds].every(
        ({ path }) => !isWithin(foldCase(folder), foldCase(path)) || canRead(path),
      ),
    hasSameReaders: (a, b) => isEqual(readersOf(a), readersOf(b)),
  };
}

interface CompiledPolicy {
  readonly layout: Layout;
  readonly guards: Guards;
  /** Of which rule guards which path. */
  readonly digest: string;
}

/** Kept, since a policy can have thousands of holds and every call needs them. */
const compiledPolicies = new WeakMap<Policy, CompiledPolicy>();

function compile(policy: Policy, layout: Layout): CompiledPolicy {
  const known = compiledPolicies.get(policy);
  if (known?.layout === layout) return known;
  const guards = guardsOf(policy, layout);
  const places = [guards.written.map(({ typed, path }) => [typed, path]), guards.holds, guards.neverHeld];
  const compiled = {
    layout,
    guards,
    digest: createHash("sha256").update(JSON.stringify(places)).digest("hex"),
  };
  compiledPolicies.set(policy, compiled);
  return compiled;
}

/** The names by which a policy can list a user. */
export function principalsOf(user: { readonly name: string; readonly groups: readonly string[] }): string[] {
  return [`user:${user.name}`, ...user.groups.map((group) => `group:${group}`)].map((name) =>
    name.normalize("NFC"),
  );
}

/** A symbolic link is readable only if both of its paths are. */
export function mayReadPage(
  access: Access,
  { path, linkTarget }: { readonly path: string; readonly linkTarget?: string | undefined },
): boolean {
  return access.canRead(path) && (linkTarget === undefined || access.canRead(linkTarget));
}
