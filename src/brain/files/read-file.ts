import { constants, open } from "node:fs/promises";
import { Mutex } from "es-toolkit";
import { convertData, type DataFormat, readGrid } from "../../formats/data.js";
import { type Extraction, tooLarge, type Unread, Unreadable, unread } from "../../formats/document.js";
import { MEGABYTE } from "../../formats/limits.js";
import type { Grid } from "../../formats/records.js";
import type { Tree } from "../../formats/tree.js";
import { errorCode } from "../../platform/errors.js";
import { LIMITS } from "../../platform/limits.js";
import { formatNumber } from "../../platform/text.js";
import { Thread } from "../../platform/thread.js";
import type { ReadMethods } from "../folder/read-worker.js";
import { recordsIn } from "./records.js";

type Bytes = Buffer<ArrayBuffer>;

const HEADER_BYTES = 100_000;
/** Larger YAML or JSON is parsed on another thread, one file at a time, so that other calls go on meanwhile. */
const LARGE_TREE_BYTES = 256 * 1024;
const HEAP_MEGABYTES = 2_048;

const largeTrees = new Mutex();

/** The first `limit` bytes, or with `whole` none of a file that has more. */
async function readStart(diskPath: string, limit: number, whole = false): Promise<[Bytes, size: number]> {
  // The file may have been swapped for a link or a pipe since it was listed.
  const file = await open(diskPath, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const { size } = await file.stat();
    if (size <= limit) return [await file.readFile(), size];
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(whole ? 0 : limit) });
    return [buffer.subarray(0, bytesRead), size];
  } finally {
    await file.close();
  }
}

export async function readBytes(diskPath: string, limit: number): Promise<Bytes> {
  const [bytes, size] = await readStart(diskPath, limit, true);
  if (size <= limit) return bytes;
  throw new Unreadable(tooLarge(`it has ${megabytes(size)} MB, and the limit is ${megabytes(limit)} MB`));
}

export async function readDataText(diskPath: string, format: DataFormat): Promise<Extraction> {
  const [start, size] = await readStart(diskPath, LIMITS.pageBytes);
  return { kind: "read", ...(await convertData(format, start, size > LIMITS.pageBytes)) };
}

export async function readHeaders(diskPath: string): Promise<readonly string[]> {
  const [start, size] = await readStart(diskPath, HEADER_BYTES);
  return (await readGrid(start, size > HEADER_BYTES)).headers;
}

export async function readDataRecords(diskPath: string, format: DataFormat): Promise<Grid | Tree | Unread> {
  const limit = format === "yaml" ? LIMITS.yamlFileBytes : LIMITS.dataFileBytes;
  const bytes = await readBytes(diskPath, limit);
  // To copy a CSV's rows from a thread would take as long as to parse them.
  if (format === "csv" || bytes.length <= LARGE_TREE_BYTES) return recordsIn(format, bytes);
  await largeTrees.acquire();
  const thread = new Thread<ReadMethods>("read-worker.js", { maxOldGenerationSizeMb: HEAP_MEGABYTES });
  try {
    return await thread.call("recordsIn", format, bytes);
  } catch (error) {
    if (errorCode((error as Error).cause) !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
    return tooLarge(`it needs over ${formatNumber(HEAP_MEGABYTES)} MB of memory`);
  } finally {
    await thread.stop();
    largeTrees.release();
  }
}

/** Of a system error it gives the code alone, as the message holds a path of the server's machine. */
export function asUnread(error: unknown): Unread {
  if (error instanceof Unreadable) return error.outcome;
  const code = errorCode(error);
  if (code === undefined) throw error;
  return unread("unavailable", `could not be read (${code})`);
}

function megabytes(bytes: number): number {
  return Number((bytes / MEGABYTE).toFixed(2));
}
