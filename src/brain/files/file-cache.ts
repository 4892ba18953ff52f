import { isSettled, statOf } from "../../platform/reloading.js";
import type { FileTree } from "../folder/file-tree.js";
import type { BrainFile } from "./brain-file.js";

/** What is made of one version of a file. */
export interface Slot<T> {
  readonly file: BrainFile;
  readonly size: number;
  readonly promise: Promise<T>;
  /** Nothing until it is first made. */
  value: T | undefined;
}

interface Entry<T> extends Slot<T> {
  readonly stamp: string;
  /** False for a file so new that it could change again and keep its stamp. */
  readonly isTrusted: boolean;
  isPending: boolean;
  checkedIn: number;
}

const TO_READ_AGAIN = { isTrusted: false, checkedIn: -1 };

/** Keeps something for each file, made when first wanted and again after the file changed. */
export class FileCache<T extends object> {
  readonly #tree: FileTree;
  readonly #make: (file: BrainFile) => Promise<T>;
  readonly #entries = new Map<string, Entry<T>>();

  constructor(tree: FileTree, make: (file: BrainFile) => Promise<T>) {
    this.#tree = tree;
    this.#make = make;
  }

  /** In the order of their last use. */
  get slots(): Slot<T>[] {
    return [...this.#entries.values()];
  }

  /** What is there, however old. */
  peek(path: string): T | undefined {
    return this.#entries.get(path)?.value;
  }

  get(file: BrainFile): Slot<T> {
    const known = this.#entries.get(file.path);
    const entry = known?.checkedIn === this.#tree.version ? known : this.#check(file, known);
    entry.checkedIn = this.#tree.version;
    this.#entries.delete(file.path);
    this.#entries.set(file.path, entry);
    return entry;
  }

  drop(isUnwanted: (slot: Slot<T>) => boolean): void {
    for (const [path, entry] of this.#entries) if (isUnwanted(entry)) this.#entries.delete(path);
  }

  #check(file: BrainFile, known: Entry<T> | undefined): Entry<T> {
    const stats = statOf(file.diskPath);
    const stamp = [file.area.path, stats?.ino, stats?.size, stats?.mtimeMs, stats?.ctimeMs].join();
    const same = known?.stamp === stamp ? known : undefined;
    if (same && (same.isTrusted || same.isPending)) return same;
    const entry: Entry<T> = {
      file,
      size: stats?.size ?? 0,
      promise: this.#make(file).then((value) => {
        entry.value = value;
        entry.isPending = false;
        // The system may let us read it next time.
        if ("problem" in value && value.problem === "unavailable") Object.assign(entry, TO_READ_AGAIN);
        return value;
      }),
      value: same?.value,
      stamp,
      isTrusted: stats !== undefined && isSettled(stats),
      isPending: true,
      checkedIn: this.#tree.version,
    };
    // A failure shows in the call that waits for it.
    entry.promise.catch(() => undefined);
    return entry;
  }
}
