import { chunk } from "es-toolkit";
import { childPath } from "../platform/paths.js";
import { git, gitSync, outputUntilMissing } from "./git.js";
import { indexSignature } from "./head.js";
import type { Location } from "./tree-diff.js";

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
  readonly #gitFolder: string;
  #entries = new Map<string, IndexEntry>();
  #signature: string | undefined;

  constructor(location: Location, gitFolder: string) {
    this.#location = location;
    this.#gitFolder = gitFolder;
  }

  /** Changes when the index does. */
  signature(): string {
    return indexSignature(this.#gitFolder);
  }

  /** The blob of a file that is as git last saw it, to judge by its size and time. */
  blobOf(path: string, size: number, modifiedAt: number): string | undefined {
    const entry = this.entries().get(path);
    return entry?.size === size && Math.abs(entry.modifiedAt - modifiedAt) < 1 ? entry.blob : undefined;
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
