import { sortBy, uniqBy } from "es-toolkit";
import * as z from "zod";
import { childPath, folderOf, isPageName, isWithin, joinPath, typedPath } from "../platform/paths.js";
import type { FileTree } from "./folder/file-tree.js";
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
  neverHeld: z.array(rulePath).optional(),
  writers: principals.optional(),
  codeToolUsers: principals.optional(),
  historyReaders: principals.optional(),
  fileReaders: principals.optional(),
});

/** Keeps a folder or file under the rule that guarded it at an earlier path. */
export interface Hold {
  /** The rule's path, as typed. */
  readonly rule: string;
  readonly path: string;
  /** Once the rule has left the policy, whom it last allowed. */
  readonly allow?: readonly string[] | undefined;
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

/** Which rules guard a path: those that the operator wrote, and those under which it is held. */
export class Guards {
  readonly written: readonly Rule[];
  /** Case-folded. */
  readonly neverHeld: readonly string[];
  /** Those that are in force. */
  readonly holds: Hold[] = [];
  /** Whom each rule allows, by its typed path. */
  readonly allowed: Map<string, readonly string[]>;
  readonly #writtenByPath = new Map<string, Rule[]>();
  readonly #heldByPath = new Map<string, Rule[]>();

  constructor(written: readonly Rule[], holds: readonly Hold[] = [], neverHeld: readonly string[] = []) {
    this.written = written;
    this.neverHeld = neverHeld;
    this.allowed = new Map(written.map(({ typed, allow }) => [typed, allow]));
    for (const rule of written) addRule(this.#writtenByPath, rule);
    for (const hold of holds) this.hold(hold);
  }

  /** A reader must pass them all, so a hold can close a path and never open one. */
  at(path: string): Rule[] {
    return [...longestMatch(this.#writtenByPath, foldCase(path)), ...this.heldAt(path)];
  }

  heldAt(path: string): readonly Rule[] {
    if (this.holds.length === 0) return [];
    const folded = foldCase(path);
    return this.#isNeverHeld(folded) ? [] : longestMatch(this.#heldByPath, folded);
  }

  /** Does nothing if the path is never held, or the rule is unknown. */
  hold({ rule: typed, path, allow: lastAllowed }: Hold): void {
    const allow = this.allowed.get(typed) ?? lastAllowed;
    const folded = foldCase(path);
    const isHeld = this.#heldByPath.get(folded)?.some((rule) => rule.typed === typed);
    if (!allow || isHeld || this.#isNeverHeld(folded)) return;
    this.allowed.set(typed, allow);
    addRule(this.#heldByPath, { typed, path: folded, allow });
    const isWritten = this.written.some((rule) => rule.typed === typed);
    this.holds.push({ rule: typed, path, ...(!isWritten && { allow }) });
  }

  #isNeverHeld(folded: string): boolean {
    return this.neverHeld.some((folder) => isWithin(folder, folded));
  }
}

function addRule(byPath: Map<string, Rule[]>, rule: Rule): void {
  byPath.set(rule.path, [...(byPath.get(rule.path) ?? []), rule]);
}

function longestMatch(byPath: ReadonlyMap<string, readonly Rule[]>, path: string): readonly Rule[] {
  return byPath.get(path) ?? (path === "" ? [] : longestMatch(byPath, folderOf(path)));
}

export function guardsOf({ access = [], holds, neverHeld = [] }: Policy, layout: Layout): Guards {
  const spellings = access.flatMap(({ path: typed, allow = [] }) => {
    const plain = withoutStars(typed);
    return pathsMeantBy(plain, layout).map((path) => ({
      rule: { typed, path, allow },
      isShort: path !== plain,
      hasStars: plain !== tidy(typed),
    }));
  });
  const plainFirst = sortBy(spellings, ["isShort", "hasStars"]).map(({ rule }) => rule);
  return new Guards(
    uniqBy(plainFirst, ({ path }) => path),
    holds,
    neverHeld.flatMap((typed) => pathsMeantBy(withoutStars(typed), layout)),
  );
}

/** The paths, as typed, of the rules that cover none of these files. */
export function unmatchedRules(
  { access = [] }: Policy,
  layout: Layout,
  filePaths: readonly string[],
): string[] {
  const files = filePaths.map(foldCase);
  const coversFile = (folder: string): boolean => files.some((file) => isWithin(folder, file));
  return access
    .map(({ path }) => path)
    .filter((typed) => !pathsMeantBy(withoutStars(typed), layout).some(coversFile));
}

/** The same for a brain. A rule may be for attachments outside the content roots, which only a walk finds. */
export function rulesWithoutFiles(policy: Policy, tree: FileTree): string[] {
  const paths = [...tree.listing.files, ...tree.others.files].map(({ path }) => path);
  if (unmatchedRules(policy, tree.layout, paths).length === 0) return [];
  const attachments = tree.wholeFolder().flatMap(({ path }) => (isPageName(path) ? [] : path));
  return unmatchedRules(policy, tree.layout, [...paths, ...attachments]);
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
