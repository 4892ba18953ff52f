import { difference, uniq } from "es-toolkit";
import * as z from "zod";
import type { Layout } from "../../brain/layout.js";
import {
  Guards,
  guardsOf,
  type Hold,
  type PolicyFile,
  type Rule,
  unmatchedRules,
} from "../../brain/policy.js";
import type { Inventory } from "./inventory.js";
import { holdsAtOldPaths, holdsOnDeleted } from "./policy-edits.js";
import type { Heads, Repositories } from "./repositories.js";
import { type Step, Tracer, type Trail } from "./tracer.js";

const allowed = z.array(z.string()).readonly();

/** The content of holds.json. */
export const stateSchema = z.object({
  holds: z
    .array(z.object({ rule: z.string(), path: z.string(), allow: allowed.optional() }))
    .default(() => []),
  /** The brain and the policy at the last look, with which the next is compared. */
  seen: z
    .object({
      heads: z.array(z.tuple([z.string(), z.string()])).optional(),
      rules: z.array(z.object({ typed: z.string(), path: z.string(), allow: allowed })),
      usedRules: z.array(z.string()),
      files: z.array(z.object({ path: z.string(), hash: z.string(), signature: z.string().optional() })),
      versions: z.array(z.object({ hash: z.string(), paths: z.array(z.string()) })),
    })
    .optional(),
});

export type State = z.infer<typeof stateSchema>;
type Seen = NonNullable<State["seen"]>;
type SeenState = { readonly holds: readonly Hold[]; readonly seen: Seen };

/** The brain and the policy now, with what git has done since the last look. */
export interface Look {
  readonly policy: PolicyFile;
  readonly layout: Layout;
  readonly inventory: Inventory;
  readonly heads?: Heads;
  readonly steps?: readonly Step[];
}

/** With no earlier look to go by, only git can tell where the files of a rule that matches none have gone. */
export async function firstState(
  holds: readonly Hold[],
  { policy, layout, inventory }: Look,
  repositories: Repositories,
): Promise<SeenState> {
  const { written } = guardsOf(policy, layout);
  const seen = { rules: [...written], usedRules: [], files: filesOf(inventory), versions: [] };
  const unmatched = unmatchedRules(policy, layout, [...inventory.keys()]);
  if (unmatched.length === 0) return { holds, seen };
  const guards = new Guards(written);
  const tracer = new Tracer(trailOf(seen), guards, layout);
  for (const step of await repositories.allRenames()) tracer.follow(step);
  return { holds: [...holds, ...guards.holds.filter(({ rule }) => unmatched.includes(rule))], seen };
}

/** Files are traced under the old rules as well as the new, since a move and an edit of the policy can come together. */
export async function advance(
  { holds, seen }: SeenState,
  look: Look,
  repositories: Repositories,
): Promise<State & { lostRules: string[] }> {
  const { policy, layout, inventory, heads = seen.heads, steps = [] } = look;
  const { written, neverHeld } = guardsOf(policy, layout);
  const outdated = seen.rules.filter(
    (old) => !written.some(({ typed, path }) => typed === old.typed && path === old.path),
  );
  const names = namesOf(written);
  const trail = trailOf(seen);
  const carried = [
    ...holds,
    ...holdsAtOldPaths(
      outdated.filter(({ typed }) => names.includes(typed)),
      trail,
    ),
  ];
  const before = new Guards([...written, ...outdated], carried, neverHeld);
  const tracer = new Tracer(trail, before, layout);
  for (const step of steps) tracer.follow(step);
  tracer.follow(stepBetween(trail.files, inventory));

  const gone = difference(namesOf(seen.rules), names);
  const kept = before.holds.filter(({ rule }) => !gone.includes(rule));
  const onDeleted = await holdsOnDeleted(gone, before, trail, layout, repositories);
  const now = new Guards(written, [...kept, ...onDeleted], neverHeld);
  return {
    holds: now.holds,
    lostRules: tracer.lostRules.filter((rule) => names.includes(rule)),
    seen: {
      heads,
      rules: [...written],
      usedRules: names.filter((rule) => trail.usedRules.has(rule)),
      files: filesOf(inventory),
      versions: [...trail.versions]
        .filter(([, paths]) => paths.some((path) => now.at(path).length > 0))
        .map(([hash, paths]) => ({ hash, paths })),
    },
  };
}

function trailOf(seen: Seen): Trail {
  return {
    files: new Map(seen.files.map(({ path, hash }) => [path, hash])),
    versions: new Map(seen.versions.map(({ hash, paths }) => [hash, paths])),
    usedRules: new Set(seen.usedRules),
  };
}

function stepBetween(before: ReadonlyMap<string, string>, after: Inventory): Step {
  const deleted = [...before.keys()].filter((path) => !after.has(path)).map((path) => ({ path }));
  const written = [...after].filter(([path, { hash }]) => before.get(path) !== hash);
  return [...deleted, ...written.map(([path, { hash }]) => ({ path, hash, isAdded: !before.has(path) }))];
}

function filesOf(inventory: Inventory): Seen["files"] {
  return [...inventory].map(([path, fingerprint]) => ({ path, ...fingerprint }));
}

function namesOf(rules: readonly Rule[]): string[] {
  return uniq(rules.map(({ typed }) => typed));
}
