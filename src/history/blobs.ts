import { LIMITS } from "../platform/limits.js";
import { cleanText, decodeText } from "../platform/text.js";
import { GitError, gitBatch, gitBatchSync } from "./git.js";

/** By id. A blob that is missing, as in a partial clone, or too large for a page is left out. */
export type Blobs = Map<string, Uint8Array<ArrayBuffer>>;

const READ = ["cat-file", "--batch", "--buffer"];
const LIST_PRESENT = ["rev-list", "--objects", "--ignore-missing", "--missing=allow-any", "--stdin"];
const LFS_POINTER = "version https://git-lfs.github.com/spec/";

/** In one process, unless git stops at a blob that it would have to fetch. */
export async function readBlobs(folder: string, ids: readonly string[]): Promise<Blobs> {
  const read = (wanted: readonly string[]): Promise<Buffer<ArrayBuffer> | undefined> =>
    gitBatch(folder, READ, wanted).catch((error: unknown) => {
      if (!(error instanceof GitError)) throw error;
      return undefined;
    });
  return blobsIn((await read(ids)) ?? (await read(presentAmong(folder, ids))));
}

export function readBlobsSync(folder: string, ids: readonly string[]): Blobs {
  if (ids.length === 0) return new Map();
  return blobsIn(gitBatchSync(folder, READ, ids) ?? gitBatchSync(folder, READ, presentAmong(folder, ids)));
}

/** The ids of the blobs that the repository holds. */
export function presentAmong(folder: string, ids: readonly string[]): string[] {
  return String(gitBatchSync(folder, LIST_PRESENT, ids) ?? "").match(/^\w+/gm) ?? [];
}

/** The clean text. Nothing for what a filter such as git-crypt or LFS stores in place of the text. */
export function textIn(content: Uint8Array<ArrayBuffer> | string | undefined): string | undefined {
  const text = typeof content === "object" ? decodeText(content) : content;
  return text === undefined || text.includes("\0") || text.startsWith(LFS_POINTER)
    ? undefined
    : cleanText(text);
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
