import { randomBytes } from "node:crypto";
import { fchmodSync, fchownSync, linkSync, renameSync, rmSync } from "node:fs";
import { open, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { retry } from "es-toolkit";
import { errorCode, unlessSystemError } from "./errors.js";

type Data = string | Uint8Array | Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

export interface Permissions {
  readonly mode?: number;
  /** Applied where the system lets this process give a file away. */
  readonly owner?: { readonly uid: number; readonly gid: number };
}

interface AtomicWrite extends Permissions {
  /** Fail with `EEXIST` rather than replace a file. */
  readonly exclusive?: boolean;
}

/**
 * Whatever happens, the file holds all of its old content or all of the new.
 * write-file-atomic does not promise that: it takes a short write on a full disk for a whole one.
 */
export async function writeFileAtomically(
  file: string,
  data: Data,
  options: AtomicWrite = {},
): Promise<void> {
  const temporary = temporaryBeside(file, randomBytes(6).toString("hex"));
  try {
    await writeDurably(temporary, data, options);
    await whenNotBusy(() => (options.exclusive ? renameExclusively : renameSync)(temporary, file));
  } finally {
    await removeFile(temporary);
  }
}

export function temporaryBeside(file: string, name: string): string {
  return join(dirname(file), `.pagetools-${name}.tmp`);
}

/** Makes a new file, and resolves when its data is on the disk. */
export async function writeDurably(file: string, data: Data, { mode, owner }: Permissions): Promise<void> {
  const handle = await open(file, "wx", mode);
  try {
    await writeFile(handle, data);
    // Synchronous, since these take less time than a trip to the thread pool.
    if (owner) unlessSystemError(() => fchownSync(handle.fd, owner.uid, owner.gid));
    if (mode !== undefined) fchmodSync(handle.fd, mode);
    await handle.sync();
  } finally {
    await handle.close();
  }
}

/**
 * Virus scanners and sync tools hold a file for a moment, so a refusal is tried again for three seconds.
 * graceful-fs would not do: it retries only a rename to a name that is free.
 */
export function whenNotBusy(operation: () => void): Promise<void> {
  return retry(async () => operation(), {
    retries: 15,
    delay: (attempt) => 25 * (attempt + 1),
    shouldRetry: (error) => ["EPERM", "EBUSY", "EACCES"].includes(errorCode(error) ?? ""),
  });
}

export function removeFile(file: string): Promise<void> {
  return whenNotBusy(() => rmSync(file, { force: true }));
}

/** A hard link never replaces a file, but FAT and some network drives have none. `temporary` may remain. */
export function renameExclusively(temporary: string, file: string): void {
  try {
    linkSync(temporary, file);
  } catch (error) {
    if (errorCode(error) === "EEXIST") throw error;
    renameSync(temporary, file);
  }
}
