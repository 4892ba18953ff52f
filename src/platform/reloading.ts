import { readFileSync, type Stats, statSync } from "node:fs";
import { SetupError, unlessSystemError, type Warn } from "./errors.js";

/** Some file systems keep times no finer than this. */
const TIMESTAMP_MILLISECONDS = 2_000;

export function statOf(diskPath: string): Stats | undefined {
  return unlessSystemError(() => statSync(diskPath, { throwIfNoEntry: false }));
}

/** A file written just now could be written again within the same tick of the clock, and keep its times. */
export function isSettled({ ctimeMs }: Stats): boolean {
  return Math.abs(Date.now() - ctimeMs) > TIMESTAMP_MILLISECONDS;
}

/** Changes whenever the file does. One that is not settled has none. */
export function signatureOf(stats: Stats | undefined): string | undefined {
  if (!stats) return "absent";
  return isSettled(stats) ? `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : undefined;
}

/** A file that is not settled is compared by content. A folder is compared by its identity alone. */
function signatureOrContent(file: string): string | undefined {
  const stats = statOf(file);
  if (stats?.isDirectory()) return `folder:${stats.ino}`;
  const content = (): string => `${stats?.ino}:${readFileSync(file, "latin1")}`;
  return signatureOf(stats) ?? (stats?.isFile() ? unlessSystemError(content) : undefined);
}

/** A value read from files. An invalid one stops a start; later, the last valid one stays in force. */
export class Reloading<T> {
  readonly #files: readonly string[];
  readonly #load: () => T;
  readonly #warn: Warn;
  #signature: string | undefined;
  #value: T;
  #lastError: string | undefined;

  constructor(files: readonly string[], load: () => T, warn: Warn = () => undefined) {
    this.#files = files;
    this.#load = load;
    this.#warn = warn;
    this.#signature = this.#currentSignature();
    this.#value = load();
  }

  /** The same object for as long as its content is the same. */
  current(): T {
    const signature = this.#currentSignature();
    // After an error it loads again, since the cause may lie outside the files, such as a missing folder that they name.
    if (signature !== undefined && signature === this.#signature && !this.#lastError) return this.#value;
    this.#signature = signature;
    try {
      const value = this.#load();
      if (JSON.stringify(value) !== JSON.stringify(this.#value)) this.#value = value;
      this.#lastError = undefined;
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      if (error.message !== this.#lastError)
        this.#warn(`${error.message}\nThe last valid version stays in force.`);
      this.#lastError = error.message;
    }
    return this.#value;
  }

  #currentSignature(): string | undefined {
    const signatures = this.#files.map(signatureOrContent);
    return signatures.includes(undefined) ? undefined : signatures.join();
  }
}
