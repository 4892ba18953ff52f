import { type FSWatcher, watch } from "node:fs";
import { errorCode } from "../../platform/errors.js";
import type { FolderAddress } from "./folder.js";

/** The kernel drops events in silence once its queue is full, so a burst is not trusted. */
const TRUSTED_BURST = 2_000;

/** The names that changed in each folder, or `everything` when that is not known. */
type Changes = ReadonlyMap<string, ReadonlySet<string>> | "everything";

/** Watches each folder by itself, since a recursive watch loses files after an atomic save. */
export class FolderWatcher {
  /** The system's reason, once a watch could not be had. From then on events are incomplete. */
  failure: string | undefined;
  readonly #onEvent: () => void;
  #watchers: FSWatcher[] = [];
  #changes = new Map<string, Set<string>>();
  #events = 0;

  constructor(onEvent: () => void) {
    this.#onEvent = onEvent;
  }

  /** Replaces the watches by those that `scan` starts, with no gap between the two sets. */
  during<T>(scan: () => T): T {
    const previous = this.#watchers;
    this.#watchers = [];
    try {
      return scan();
    } finally {
      for (const watcher of previous) watcher.close();
    }
  }

  takeChanges(): Changes {
    const changes = this.#events > TRUSTED_BURST ? "everything" : this.#changes;
    this.#changes = new Map();
    this.#events = 0;
    return changes;
  }

  /** Makes the next changes `everything`. */
  distrust(): void {
    this.#events = Number.POSITIVE_INFINITY;
  }

  close(): void {
    this.during(() => undefined);
  }

  /** Call it before listing the folder, so that no change falls between the two. */
  watch({ path, diskPath }: FolderAddress): void {
    if (this.failure) return;
    try {
      const watcher = watch(diskPath, { persistent: false }, (_, name) => this.#record(path, name));
      this.#watchers.push(watcher.on("error", () => this.#record(path, null)));
    } catch (error) {
      // A folder that is gone or closed to us has no pages to miss.
      if (!["ENOENT", "ENOTDIR", "EACCES"].includes(errorCode(error) ?? "")) this.failure = errorCode(error);
    }
  }

  #record(folder: string, name: string | null): void {
    if (name === null) this.distrust();
    else if (++this.#events <= TRUSTED_BURST) {
      this.#changes.set(folder, (this.#changes.get(folder) ?? new Set<string>()).add(name));
    }
    this.#onEvent();
  }
}
