import { LIMITS } from "../platform/limits.js";
import { GitError, gitBatch, gitBatchSync } from "./git.js";

/** By id. A blob that is missing, as in a partial clone, or too large for a page is left out. */
export type Blobs = Map<string, Uint8Array<ArrayBuffer>>;

const COMMAND = ["cat-file", "--batch", "--buffer"];

/** In one process. */
export async function readBlobs(folder: string, ids: readonly string[]): Promise<Blobs> {
  const output = await gitBatch(folder, COMMAND, ids).catch((error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    return undefined;
  });
  return blobsIn(output);
}

export function readBlobsSync(folder: string, ids: readonly string[]): Blobs {
  return blobsIn(ids.length > 0 ? gitBatchSync(folder, COMMAND, ids) : undefined);
}

function blobsIn(output = Buffer.alloc(0)): Blobs {
  const blobs: Blobs = new Map();
  // Each is a line `id blob size`, its bytes and a newline, or else a line `id missing`.
  for (let at = 0, end = output.indexOf(10); end >= 0; end = output.indexOf(10, at)) {
    const [id = "", type, size] = output.toString("latin1", at, end).split(" ");
    at = end + 1;
    if (type !== "blob") continue;
    if (Number(size) <= LIMITS.pageBytes) blobs.set(id, output.subarray(at, at + Number(size)));
    at += Number(size) + 1;
  }
  return blobs;
}
