import { type DataFormat, readData } from "../../formats/data.js";
import { type Unread, Unreadable } from "../../formats/document.js";
import type { Grid } from "../../formats/records.js";
import type { Tree } from "../../formats/tree.js";

/** A refusal is a value here, so that it can come from another thread. */
export function recordsIn(format: DataFormat, bytes: Uint8Array<ArrayBuffer>): Promise<Grid | Tree | Unread> {
  return readData(format, bytes).catch((error) => {
    if (error instanceof Unreadable) return error.outcome;
    throw error;
  });
}
