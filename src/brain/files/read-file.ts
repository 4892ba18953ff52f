import { Mutex } from "es-toolkit";
import { convertData, type DataFormat, readGrid } from "../../formats/data.js";
import { type Extraction, tooLarge, type Unread, Unreadable, unread } from "../../formats/document.js";
import { readStart, readWhole } from "../../formats/read-bytes.js";
import type { Grid } from "../../formats/records.js";
import type { Tree } from "../../formats/tree.js";
import { errorCode } from "../../platform/errors.js";
import { LIMITS } from "../../platform/limits.js";
import { formatNumber } from "../../platform/text.js";
import { Thread } from "../../platform/thread.js";
import type { ReadMethods } from "../folder/read-worker.js";
import { recordsIn } from "./records.js";

const HEADER_BYTES = 100_000;
/** Larger YAML or JSON is parsed on another thread, one file at a time, so that other calls go on meanwhile. */
const LARGE_TREE_BYTES = 256 * 1024;
const HEAP_MEGABYTES = 2_048;

const largeTrees = new Mutex();

export async function readBytes(diskPath: string, limit: number): Promise<Buffer<ArrayBuffer>> {
  return (await readWhole(diskPath, limit)).bytes;
}

export async function readDataText(diskPath: string, format: DataFormat): Promise<Extraction> {
  const { bytes, stats } = await readStart(diskPath, LIMITS.pageBytes);
  return { kind: "read", ...(await convertData(format, bytes, stats.size > LIMITS.pageBytes)) };
}

export async function readHeaders(diskPath: string): Promise<readonly string[]> {
  const { bytes, stats } = await readStart(diskPath, HEADER_BYTES);
  return (await readGrid(bytes, stats.size > HEADER_BYTES)).headers;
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
