import { once, uniq } from "es-toolkit";
import type { Layout } from "../../brain/layout.js";
import { foldCase, type Guards, type Hold } from "../../brain/policy.js";
import { append } from "../../platform/multimap.js";
import { baseName, folderOf, isWithin } from "../../platform/paths.js";
import { NO_BYTES } from "./inventory.js";

/** A file was written or deleted. */
export interface FileEvent {
  readonly path: string;
  /** Nothing if the file is deleted. */
  readonly hash?: string | undefined;
  readonly isAdded?: boolean;
  /** Set if git calls it a rename. */
  readonly renamedFrom?: string | undefined;
}

/** Changes that were made together: in one commit, or between two looks at the disk. */
export type Step = readonly FileEvent[];

type Arrival = FileEvent & { readonly hash: string };

/** What is known of a brain's files so far. */
export interface Trail {
  /** Each file's hash, by path. */
  readonly files: Map<string, string>;
  /** By the hash of bytes that have been guarded, the paths that have had them. */
  readonly versions: Map<string, string[]>;
  /** The rules, as typed, that have had a file. */
  readonly usedRules: Set<string>;
}

/**
 * Takes a trail through changes, and holds each file under the rules of the file that it came from.
 * It has no clock and reads no disk. docs/access.md states the rule that it follows.
 */
export class Tracer {
  readonly #trail: Trail;
  readonly #guards: Guards;
  readonly #layout: Layout;
  readonly #pathsByHash = new Map<string, string[]>();
  /** By a rule's typed path, the files that lie there. */
  readonly #fileCounts = new Map<string, number>();

  /** Changes the trail and the guards as it goes. */
  constructor(trail: Trail, guards: Guards, layout: Layout) {
    this.#layout = layout;
    this.#trail = trail;
    this.#guards = guards;
    for (const [path, hash] of trail.files) this.#add(path, hash);
    for (const [hash, paths] of this.#pathsByHash)
      if (trail.versions.has(hash) || paths.some(this.#isGuarded)) this.#addVersions(hash, paths);
  }

  /** The rules that have had files, and have none now. */
  get lostRules(): string[] {
    return [...this.#trail.usedRules].filter((rule) => !this.#fileCounts.get(rule));
  }

  follow(step: Step): void {
    const arrivals = step.filter((change): change is Arrival => change.hash !== undefined);
    const sourcesOf = this.#sourceFinder(step, arrivals);
    const traces = arrivals.map((arrival) => this.#trace(arrival.path, sourcesOf(arrival)));
    const holds = this.#folderHoldsFor(traces);

    for (const { path } of step) this.#remove(path);
    for (const { path, hash } of arrivals) this.#add(path, hash);
    for (const hold of holds) this.#guards.hold(hold);
    const { lostRules } = this;
    for (const { path, rules, isUnexplained } of traces) {
      const lacking = this.#lacking(path, isUnexplained ? lostRules : rules);
      if (lacking.length > 0) for (const hold of this.#holdsAt(path, lacking)) this.#guards.hold(hold);
    }
    for (const { path, hash } of arrivals) if (this.#isGuarded(path)) this.#addVersions(hash, [path]);
  }

  /** Gives the paths that a file may have come from: by git's word, and by its bytes or else its name. */
  #sourceFinder(step: Step, arrivals: readonly Arrival[]): (arrival: Arrival) => readonly string[] {
    const { files, versions } = this.#trail;
    const changed = new Set(step.map(({ path }) => path));
    const renamed = new Set(arrivals.map(({ renamedFrom }) => renamedFrom));
    const arrivedWith = new Map<string, string[]>();
    for (const { path, hash } of arrivals) if (hash !== NO_BYTES) append(arrivedWith, hash, path);
    const vanishedWith = new Map<string, string[]>();
    for (const { path, hash } of step)
      if (!hash && !renamed.has(path) && !arrivedWith.has(files.get(path) ?? "") && this.#isGuarded(path))
        append(vanishedWith, nameOf(path), path);

    const byBytes = ({ path, hash }: Arrival): readonly string[] => {
      const twins = (this.#pathsByHash.get(hash) ?? []).filter((twin) => twin !== path);
      // Bytes that the same people can read elsewhere, as a template's, are no secret.
      const readable = twins.find((twin) => this.#lacking(path, this.#rulesAt(twin)).length === 0);
      if (readable !== undefined) return [readable];
      const moved = twins.filter((twin) => changed.has(twin));
      if (moved.length > 0) return moved;
      const earlier = versions.get(hash);
      if (earlier) return earlier.includes(path) ? [path] : earlier;
      return (arrivedWith.get(hash) ?? []).filter((twin) => twin !== path && this.#isGuarded(twin));
    };
    return (arrival) => {
      const { path, isAdded, renamedFrom } = arrival;
      const sources = [...(renamedFrom === undefined ? [] : [renamedFrom]), ...byBytes(arrival)];
      return sources.length === 0 && isAdded ? (vanishedWith.get(nameOf(path)) ?? []) : sources;
    };
  }

  #trace(path: string, sources: readonly string[]): Trace {
    const rules = uniq(sources.flatMap((source) => this.#rulesAt(source)));
    return { path, sources, rules, isUnexplained: sources.length === 0 && !this.#trail.files.has(path) };
  }

  /** A folder that is new, and gets no open file, is held whole, so that what is added to it later is held too. */
  #folderHoldsFor(traces: readonly Trace[]): Hold[] {
    const open = traces.filter(({ sources, rules }) => sources.length > 0 && rules.length === 0);
    const otherFolders = once(() =>
      foldersOf([...this.#trail.files.keys(), ...open.map(({ path }) => path)]),
    );
    return traces.flatMap(({ path, sources, rules }) => {
      const lacking = this.#lacking(path, rules);
      // Outside the content roots, the trail does not know what else a folder has.
      if (lacking.length === 0 || !this.#layout.areaOf(path)) return [];
      // Going no higher than the file lay below its rule keeps apart two rules of which one is inside the other.
      const depths = sources.flatMap((source) =>
        this.#guards.at(source).map((rule) => depthOf(source) - depthOf(rule.path)),
      );
      const root = climb(path, Math.min(...uniq(depths)), (folder) => !otherFolders().has(folder));
      return this.#holdsAt(root, lacking);
    });
  }

  /** The longest hold decides, so a new one repeats those of its folder. */
  #holdsAt(path: string, rules: readonly string[]): Hold[] {
    return [...this.#guards.heldAt(path).map(({ typed }) => typed), ...rules].map((rule) => ({ rule, path }));
  }

  #rulesAt(path: string): string[] {
    return this.#guards.at(path).map(({ typed }) => typed);
  }

  /** Those of the rules that do not guard the path. */
  #lacking(path: string, rules: readonly string[]): string[] {
    return rules.filter((rule) => !this.#rulesAt(path).includes(rule));
  }

  readonly #isGuarded = (path: string): boolean => this.#guards.at(path).length > 0;

  #add(path: string, hash: string): void {
    this.#trail.files.set(path, hash);
    if (hash !== NO_BYTES) append(this.#pathsByHash, hash, path);
    this.#count(path, 1);
  }

  #remove(path: string): void {
    const hash = this.#trail.files.get(path);
    if (hash === undefined) return;
    this.#trail.files.delete(path);
    this.#pathsByHash.set(hash, this.#pathsByHash.get(hash)?.filter((twin) => twin !== path) ?? []);
    this.#count(path, -1);
  }

  #count(path: string, change: number): void {
    const folded = foldCase(path);
    for (const { typed } of this.#guards.written.filter((rule) => isWithin(rule.path, folded))) {
      this.#fileCounts.set(typed, (this.#fileCounts.get(typed) ?? 0) + change);
      this.#trail.usedRules.add(typed);
    }
  }

  #addVersions(hash: string, paths: readonly string[]): void {
    const { versions } = this.#trail;
    if (hash !== NO_BYTES) versions.set(hash, uniq([...(versions.get(hash) ?? []), ...paths]));
  }
}

/** Where a file came from, and the rules, as typed, that it brings along. */
interface Trace {
  readonly path: string;
  readonly sources: readonly string[];
  readonly rules: readonly string[];
  /** It is new, and came from no known file. */
  readonly isUnexplained: boolean;
}

/** Every folder that has one of these files below it. */
export function foldersOf(paths: Iterable<string>): Set<string> {
  const folders = new Set([""]);
  for (const path of paths)
    for (let folder = folderOf(path); !folders.has(folder); folder = folderOf(folder)) folders.add(folder);
  return folders;
}

/** Goes up from a path by at most `levels`, and only into folders that pass the test. */
export function climb(path: string, levels: number, mayEnter: (folder: string) => boolean): string {
  return levels > 0 && mayEnter(folderOf(path)) ? climb(folderOf(path), levels - 1, mayEnter) : path;
}

export function depthOf(path: string): number {
  return path === "" ? 0 : path.split("/").length;
}

function nameOf(path: string): string {
  return foldCase(baseName(path));
}
