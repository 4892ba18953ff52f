import { createHash } from "node:crypto";
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { crc32 } from "node:zlib";
import { writeFileAtomically } from "./atomic-file.js";
import { SOURCE_HASH } from "./build-info.js";
import { unlessSystemError } from "./errors.js";
import { userFolder } from "./user-folders.js";

// A cache file is a sequence of parts, each a length, a checksum, and a value as V8 serialises it.
// What it holds is checked against the brain before use, so an old one is never wrong.

const HEADER_BYTES = 8;
/** With this in the checksum, a cache of other code counts as damaged. */
const CODE_CHECKSUM = crc32(SOURCE_HASH + process.versions.v8);

/** A short name for a brain that is safe in a file name. */
export function brainId(root: string): string {
  return createHash("sha256").update(root).digest("hex").slice(0, 16);
}

export function cacheFile(root: string, name: "pages" | "search" | "history"): string {
  return join(userFolder("cache"), brainId(root), name);
}

/** What this same version of the code wrote there, or nothing. */
export function readCache<T>(file: string): T | undefined {
  const [value] = readCacheParts<T>(file);
  return value;
}

export function writeCache(file: string, value: unknown): Promise<void> {
  return writeCacheParts(file, [value]);
}

/** Reads each part when the iteration reaches it, and ends at the first that is damaged. */
export function* readCacheParts<T>(file: string): Generator<T> {
  const descriptor = unlessSystemError(() => openSync(file, "r"));
  if (descriptor === undefined) return;
  let bytesLeft = fstatSync(descriptor).size;
  const read = (length: number): Buffer | undefined => {
    if (length > bytesLeft) return undefined;
    bytesLeft -= length;
    const bytes = Buffer.allocUnsafeSlow(length);
    return unlessSystemError(() => readSync(descriptor, bytes)) === length ? bytes : undefined;
  };
  try {
    for (let header = read(HEADER_BYTES); header; header = read(HEADER_BYTES)) {
      const data = read(header.readUInt32LE(0));
      if (!data?.length || crc32(data, CODE_CHECKSUM) !== header.readUInt32LE(4)) return;
      yield deserialize(data);
    }
  } finally {
    closeSync(descriptor);
  }
}

/** For a large cache: one part at a time is serialised, so that memory stays low and other calls go on. */
export async function writeCacheParts(file: string, values: Iterable<unknown>): Promise<void> {
  try {
    // A cache holds the pages' text, so it is for its owner alone.
    await mkdir(dirname(file), { recursive: true, mode: 0o700 });
    await writeFileAtomically(file, chunksOf(values), { mode: 0o600 });
  } catch {
    // Without a cache the next start is slower, and nothing else.
  }
}

function* chunksOf(values: Iterable<unknown>): Generator<Uint8Array> {
  for (const value of values) {
    const data = serialize(value);
    const header = Buffer.alloc(HEADER_BYTES);
    header.writeUInt32LE(data.length, 0);
    header.writeUInt32LE(crc32(data, CODE_CHECKSUM), 4);
    yield* [header, data];
  }
}

/** A few changed pages are quicker to read again than the whole cache is to write. */
export function isWorthSaving(changed: number, total: number): boolean {
  return changed > total / 50;
}
