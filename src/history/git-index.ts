import { join } from "node:path";
import { chunk } from "es-toolkit";
import { childPath } from "../platform/paths.js";
import { statOf } from "../platform/reloading.js";
import { git, gitSync } from "./git.js";
import { type Location, outputUntilMissing } from "./tree-diff.js";

/** What git noted of a file when it last checked it out or staged it. */
interface IndexEntry {
  readonly blob: string;
  readonly modifiedAt: number;
  readonly size: number;
  /** Left out of the folder on purpose, as by a sparse checkout. */
  readonly isSkipped: boolean;
}

const ENTRY = /^(\w) \d+ (\w+) \d\t([^\0]*)\0.*\n +mtime: (\d+):(\d+)\n.*\n.*\n +size: (\d+)/gm;

/** Git's index. It is read when first wanted, and again once it has changed. */
export class GitIndex {
  readonly #location: Location;
  readonly #file: string;
  #entries = new Map<string, IndexEntry>();
  #signature: string | undefined;

  constructor(location: Location, gitFolder: string) {
    this.#location = location;
    this.#file = join(gitFolder, "index");
  }

  /** Changes when the index does. */
  signature(): string {
    const stats = statOf(this.#file);
    return `${stats?.ino} ${stats?.mtimeMs}`;
  }

  entries(): ReadonlyMap<string, IndexEntry> {
    const signature = this.signature();
    if (signature === this.#signature) return this.#entries;
    const { folder, path } = this.#location;
    const output = gitSync(folder, ["ls-files", "-z", "-t", "--stage", "--debug"]) ?? "";
    this.#signature = signature;
    this.#entries = new Map();
    for (const [, tag, blob = "", name = "", seconds, nanoseconds, size] of output.matchAll(ENTRY)) {
      const modifiedAt = Number(seconds) * 1000 + Number(nanoseconds) / 1e6;
      const entry = { blob, modifiedAt, size: Number(size), isSkipped: tag === "S" };
      this.#entries.set(childPath(path, name.normalize("NFC")), entry);
    }
    return this.#entries;
  }
}

/** Of these paths, the ones whose text git converts when it stores them, other than in their line ends. */
export async function readFiltered(
  { folder, path }: Location,
  paths: readonly string[],
): Promise<Set<string>> {
  const names = paths.map((own) => `${own.slice(path ? path.length + 1 : 0)}\0`).join("");
  const command = ["check-attr", "-z", "--stdin", "filter", "ident", "working-tree-encoding"];
  const output = await git(folder, command, {}, names).catch(outputUntilMissing);
  const answers = chunk(output.split("\0"), 3).filter(
    ([, , value = "unset"]) => !/^un(set|specified)$/.test(value),
  );
  return new Set(answers.map(([name = ""]) => childPath(path, name)));
}
