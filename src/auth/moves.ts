import { difference, groupBy } from "es-toolkit";
import type { Page } from "../brain/page.js";
import { foldCase, type Hold, type Policy, type Rule, rulesOf } from "../brain/policy.js";
import type { Reader } from "../brain/reader.js";
import { baseName, folderOf, isWithin } from "../platform/paths.js";
import { type Departure, tracerAmong } from "./trace-pages.js";

/** git and sync tools move a folder file by file, and may remove the old one first or last. */
const MOVE_MILLISECONDS = 10 * 60_000;

/** Follows a brain from state to state, and finds where the pages of a rule have gone. */
export class Moves {
  #before: Pick<Reader, "layout"> & { readonly paths: readonly string[] };
  #pages = new Map<string, Page>();
  readonly #arrivals = new Map<string, { readonly time: number }>();
  readonly #departures = new Map<string, Departure & { readonly time: number }>();
  /** The departures from each rule that has lost most of its pages. */
  #losses: { readonly rule: Rule; readonly departures: readonly Departure[] }[] = [];
  #compared = new WeakSet<Page>();

  constructor(brain: Reader) {
    this.#before = { layout: brain.layout, paths: brain.paths() };
  }

  /** Keeps the pages' text, which cannot be read once they have moved. */
  remember(pages: readonly Page[]): void {
    this.#pages = new Map(pages.map((page) => [page.path, page]));
  }

  /** The holds that this state of the whole brain calls for, besides those of the policy. */
  newHolds(policy: Policy, brain: Reader): Hold[] {
    const before = this.#before;
    const { layout } = brain;
    const paths = brain.paths();
    this.#before = { layout, paths };
    this.#forgetOld();
    if (paths !== before.paths) this.#record(before.paths, brain, allRules(policy, brain));
    // A rule that leaves out the content root loses its pages when the roots change, though none moves.
    const stranded = layout === before.layout ? [] : allRules(policy, before);
    const found = [...stranded.map(({ typed, path }) => ({ rule: typed, path })), ...this.#traced(brain)];

    const holds: Hold[] = [];
    for (const hold of found.sort((a, b) => a.path.length - b.path.length)) {
      const rules = allRules({ ...policy, holds: [...(policy.holds ?? []), ...holds] }, brain);
      const own = rules.filter(({ typed }) => typed === hold.rule);
      const isHeld = (path: string): boolean => own.some((rule) => covers(rule.path, path));
      if (!isHeld(hold.path) && paths.some((path) => covers(hold.path, path))) holds.push(hold);
    }
    return holds;
  }

  #record(before: readonly string[], brain: Reader, rules: readonly Rule[]): void {
    const time = Date.now();
    const paths = brain.paths();
    const added = difference(paths, before);
    const replaced = this.#replaced(added, brain, rules);
    for (const path of added) this.#departures.delete(path);
    for (const path of [...added, ...replaced]) this.#arrivals.set(path, { time });
    for (const path of [...difference(before, paths), ...replaced])
      this.#departures.set(path, { path, page: this.#pages.get(path), time });
    this.#compared = new WeakSet();
    // A folder has moved even if a page is left behind, as one that git does not track or an editor saves again.
    this.#losses = rules.flatMap((rule) => {
      const departures = [...this.#departures.values()].filter(({ path }) => covers(rule.path, path));
      const isLost =
        departures.length > 0 &&
        departures.length >
          paths.filter((path) => !this.#arrivals.has(path) && covers(rule.path, path)).length;
      return isLost ? { rule, departures } : [];
    });
  }

  /** One pull may archive a folder and begin it afresh, so that its pages move though their paths stay. */
  #replaced(added: readonly string[], brain: Reader, rules: readonly Rule[]): string[] {
    // Going by name first spares the reading of every new page.
    const byName = groupBy(added, (path) => baseName(path));
    const isReplaced = ({ path, hash, size }: Page): boolean =>
      size > 0 &&
      rules.some((rule) => covers(rule.path, path)) &&
      hash !== (brain.page(path)?.hash ?? hash) &&
      (byName[baseName(path)] ?? []).some((namesake) => brain.page(namesake)?.hash === hash);
    return [...this.#pages.values()]
      .filter((page) => baseName(page.path) in byName && isReplaced(page))
      .map(({ path }) => path);
  }

  #forgetOld(): void {
    const limit = Date.now() - MOVE_MILLISECONDS;
    for (const records of [this.#arrivals, this.#departures])
      for (const [path, { time }] of records) if (time < limit) records.delete(path);
    if (this.#departures.size === 0) this.#losses = [];
  }

  #traced(brain: Reader): Hold[] {
    if (this.#losses.length === 0) return [];
    // A file is listed as soon as it is made, and may get its text later.
    const arrivals = [...this.#arrivals.keys()].flatMap((path) => brain.page(path) ?? []);
    if (arrivals.every((page) => this.#compared.has(page))) return [];
    this.#compared = new WeakSet(arrivals);
    const trace = tracerAmong(arrivals);
    const oldFolders = foldersOf(brain.paths().filter((path) => !this.#arrivals.has(path)));
    return this.#losses.flatMap(({ rule, departures }) => {
      const traces = departures.map((departure) =>
        trace(departure).map((path) => movedRoot(rule, departure.path, path, oldFolders)),
      );
      // A common name, such as `index.md`, fits several folders. The other pages tell which one is meant.
      const sure = new Set(traces.filter((roots) => roots.length === 1).flat());
      const doubtful = traces.filter((roots) => !roots.some((root) => sure.has(root))).flat();
      return [...new Set([...sure, ...doubtful])].map((path) => ({ rule: rule.typed, path }));
    });
  }
}

function allRules(policy: Policy, { layout }: Pick<Reader, "layout">): Rule[] {
  return Object.values(rulesOf(policy, layout)).flat();
}

function covers(folder: string, path: string): boolean {
  return isWithin(foldCase(folder), foldCase(path));
}

function foldersOf(paths: readonly string[]): Set<string> {
  const folders = new Set([""]);
  for (const path of paths)
    for (let folder = folderOf(path); !folders.has(folder); folder = folderOf(folder)) folders.add(folder);
  return folders;
}

/** What the rule's folder has become, so that pages added to it are held too. In an older folder, the page alone. */
function movedRoot(rule: Rule, from: string, to: string, oldFolders: ReadonlySet<string>): string {
  const isInside = from !== "" && foldCase(from) !== rule.path;
  return isInside && !oldFolders.has(folderOf(to))
    ? movedRoot(rule, folderOf(from), folderOf(to), oldFolders)
    : to;
}
