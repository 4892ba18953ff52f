import { linkSync, readFileSync, renameSync, truncateSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { blobId } from "../history/blob-id.js";
import { removeFile, whenNotBusy } from "../platform/atomic-file.js";
import { unlessSystemError } from "../platform/errors.js";
import { statOf } from "../platform/reloading.js";

// Replacing a file loses its creation time, ACL, extended attributes and hard links, and writing into it can
// be cut short. So the original is set aside under a second name, a complete copy takes its place, and the
// original returns once it holds the same text.

const MAX_COPIES = 3;

/** FAT and some network drives have no hard links, and there the copy stays. */
export function setAside(file: string, aside: string): void {
  unlessSystemError(() => linkSync(file, aside));
}

/** Gives the original whatever text is at `file` now, and puts it there. It was set aside with `hash`. */
export async function bringBack(aside: string, file: string, hash: string | undefined): Promise<void> {
  const stats = statOf(aside);
  if (!stats) return;
  try {
    if (!statOf(file)?.isFile()) return;
    const old = readFileSync(aside);
    let text = readFileSync(file);
    if (!text.equals(old)) {
      // Someone has edited it through another hard link, and that text is theirs.
      if (stats.nlink > 1 && blobId(old) !== hash) return;
      await overwrite(aside, text, old);
    }
    for (let copies = 1; copies <= MAX_COPIES; copies++) {
      const copied = text;
      await whenNotBusy(() => {
        text = readFileSync(file);
        if (text.equals(copied)) renameSync(aside, file);
      });
      if (text.equals(copied)) return;
      await overwrite(aside, text, copied);
    }
  } finally {
    await removeFile(aside);
  }
}

/** Other hard links show this file, so on a full disk it gets its old text back, which needs no room. */
async function overwrite(file: string, text: Buffer, old: Buffer): Promise<void> {
  const write = (bytes: Buffer): void => {
    writeFileSync(file, bytes, { flag: "r+" });
    truncateSync(file, bytes.length);
  };
  try {
    write(text);
  } catch (error) {
    write(old);
    throw error;
  }
  const handle = await open(file, "r+");
  await handle.sync().finally(() => handle.close());
}
