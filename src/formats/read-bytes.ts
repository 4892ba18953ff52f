import type { Stats } from "node:fs";
import { constants, open } from "node:fs/promises";
import { tooLarge, Unreadable, unread } from "./document.js";
import { MEGABYTE } from "./limits.js";

interface Read {
  readonly bytes: Buffer<ArrayBuffer>;
  readonly stats: Stats;
}

/** The first `limit` bytes. */
export function readStart(diskPath: string, limit: number): Promise<Read> {
  return read(diskPath, (size) => Math.min(size, limit));
}

/** Gives up a file that has more than `limit` bytes. */
export function readWhole(diskPath: string, limit: number): Promise<Read> {
  return read(diskPath, (size) => {
    if (size <= limit) return size;
    throw new Unreadable(tooLarge(`it has ${megabytes(size)} MB, and the limit is ${megabytes(limit)} MB`));
  });
}

async function read(diskPath: string, lengthFor: (size: number) => number): Promise<Read> {
  // The file may have been swapped for a link or a pipe since it was listed.
  const file = await open(diskPath, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const stats = await file.stat();
    if (!stats.isFile()) throw new Unreadable(unread("unavailable", "is no plain file"));
    const length = lengthFor(stats.size);
    if (length === stats.size) return { bytes: await file.readFile(), stats };
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(length) });
    return { bytes: buffer.subarray(0, bytesRead), stats };
  } finally {
    await file.close();
  }
}

function megabytes(bytes: number): number {
  return Number((bytes / MEGABYTE).toFixed(2));
}
