import { constants, lstatSync, readFile, readFileSync } from "node:fs";
import { promisify } from "node:util";
import { blobId } from "../../history/blob-id.js";
import { type Diagnostic, diagnose, PAGE_START } from "../../parser/diagnostic.js";
import type { Dialect } from "../../parser/dialects/dialect.js";
import { errorCode } from "../../platform/errors.js";
import { LIMITS } from "../../platform/limits.js";
import { isSettled, statOf } from "../../platform/reloading.js";
import { packPage } from "../packed-page.js";
import { PAGE_TOO_LARGE } from "../page.js";
import { packOnThread } from "./read-thread.js";

export interface ReadRequest {
  readonly path: string;
  readonly diskPath: string;
  readonly dialect: Dialect;
  /** Content with this hash need not be parsed. */
  readonly knownHash: string | undefined;
}

/** Changes whenever a file does. Polling compares one for each page, so it is not made into text. */
export type Signature = readonly [inode: number, size: number, mtimeMs: number, ctimeMs: number];

interface Found {
  readonly modifiedAt: number;
  readonly createdAt: number;
  /** Without one, the file is read again whenever it is checked. */
  readonly signature: Signature | undefined;
}

interface Read {
  readonly kind: "read";
  /** Nothing, if the content is the known one. */
  readonly packed: Uint8Array<ArrayBuffer> | undefined;
}

interface Unread {
  readonly kind: "too-large" | "gone" | "failed";
  readonly reason: Diagnostic;
}

/** What came of reading a page's file. */
export type Reading = Found & (Read | Unread);

const GONE: Unread = {
  kind: "gone",
  reason: diagnose("unreadable-page", PAGE_START, "The file was moved or removed just now.", "try again"),
};

/** A larger page is parsed on another thread, so that other calls go on meanwhile. */
const LARGE_PAGE_BYTES = 256 * 1024;

// The file may have been swapped for a link or a pipe since it was listed. Node takes a number here, though its types do not.
const PLAIN_FILE = {
  flag: (constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK) as unknown as string,
};

// Half the cost of `fs/promises`, which makes a handle for each file.
const readPlainFile = promisify<string, Buffer<ArrayBuffer>>((path, done) =>
  readFile(path, PLAIN_FILE, done),
);

export function hasSignature(diskPath: string, signature: Signature): boolean {
  const stats = statOf(diskPath);
  return (
    stats?.ino === signature[0] &&
    stats.size === signature[1] &&
    stats.mtimeMs === signature[2] &&
    stats.ctimeMs === signature[3]
  );
}

/** For a caller that cannot wait. It holds up every other call. */
export function readPageFile(file: ReadRequest): Reading {
  const found = inspect(file);
  if ("kind" in found) return found;
  try {
    const bytes = readFileSync(file.diskPath, PLAIN_FILE);
    const packed = isKnown(file, bytes) ? undefined : packPage(file.path, file.dialect, bytes);
    return { ...found, kind: "read", packed };
  } catch (error) {
    return { ...found, ...failure(error) };
  }
}

/** Lets other calls go on while a file is large, or slow as one is that a sync service must first fetch. */
export async function loadPageFile(file: ReadRequest): Promise<Reading> {
  const found = inspect(file);
  if ("kind" in found) return found;
  try {
    const bytes = await readPlainFile(file.diskPath);
    const packed = isKnown(file, bytes) ? undefined : await packAside(file.path, file.dialect, bytes);
    return { ...found, kind: "read", packed };
  } catch (error) {
    return { ...found, ...failure(error) };
  }
}

/** `packPage` without holding up other calls. */
export async function packAside(...page: Parameters<typeof packPage>): Promise<Uint8Array<ArrayBuffer>> {
  return page[2].length > LARGE_PAGE_BYTES ? packOnThread(...page) : packPage(...page);
}

function isKnown({ knownHash }: ReadRequest, bytes: Uint8Array): boolean {
  return knownHash !== undefined && knownHash === blobId(bytes);
}

/** Comes before the read, so that an edit in between leaves a signature that no longer matches. */
function inspect(file: ReadRequest): Found | Reading {
  const unknown = { modifiedAt: 0, createdAt: 0, signature: undefined };
  try {
    const stats = lstatSync(file.diskPath);
    if (!stats.isFile()) return { ...unknown, ...GONE };
    // Some file systems keep no time of birth, and give 0.
    const createdAt = stats.birthtimeMs || stats.mtimeMs;
    const signature: Signature = [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs];
    const found = {
      modifiedAt: stats.mtimeMs,
      createdAt,
      signature: isSettled(stats) ? signature : undefined,
    };
    return stats.size > LIMITS.pageBytes ? { ...found, kind: "too-large", reason: PAGE_TOO_LARGE } : found;
  } catch (error) {
    return { ...unknown, ...failure(error) };
  }
}

function failure(error: unknown): Unread {
  const code = errorCode(error);
  if (code === undefined) throw error;
  if (["ENOENT", "ENOTDIR", "ELOOP"].includes(code)) return GONE;
  const hint = /^E(ACCES|PERM)$/.test(code)
    ? "check its permissions"
    : "if a sync service such as iCloud holds it, keep the folder downloaded";
  return {
    kind: "failed",
    reason: diagnose("unreadable-page", PAGE_START, `The file cannot be read (${code}).`, hint),
  };
}
