import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { unlessSystemError } from "../platform/errors.js";
import { signatureOf, statOf } from "../platform/reloading.js";

const MAX_HASHED_BYTES = 1024 * 1024;

/** Differs whenever a file's content or permissions do. */
export function digestOf(file: string): string {
  const stats = statOf(file);
  if (!stats?.isFile()) return stats ? "folder" : "absent";
  const bytes = stats.size <= MAX_HASHED_BYTES ? unlessSystemError(() => readFileSync(file)) : undefined;
  const content = bytes ? createHash("sha1").update(bytes).digest("hex") : `${stats.size}:${stats.ctimeMs}`;
  return `${stats.mode}:${content}`;
}

/** The files that a tool was loaded from, as they were then. */
export class SourceFiles {
  readonly #files = new Map<string, { readonly digest: string; signature?: string | undefined }>();

  add(file: string, digest: string = digestOf(file)): void {
    if (!this.#files.has(file)) this.#files.set(file, { digest });
  }

  /** A file is hashed again only if its times or size have changed. */
  haveChanged(): boolean {
    for (const [file, known] of this.#files) {
      const signature = signatureOf(statOf(file));
      if (signature !== undefined && signature === known.signature) continue;
      if (digestOf(file) !== known.digest) return true;
      known.signature = signature;
    }
    return false;
  }
}
