import type { Access } from "../brain/access.js";
import { RequestError } from "../platform/errors.js";
import { isBaseName, isPageName } from "../platform/paths.js";
import { quote } from "../platform/text.js";

// A move takes attachments along and relinks canvases for any writer, but only `fileReaders` learn their names.

const UNNAMED = "a file that is no page";

export function mayName({ readsFiles }: Access, path: string): boolean {
  return readsFiles || isPageName(path) || isBaseName(path);
}

export function quoteFile(access: Access, path: string): string {
  return mayName(access, path) ? quote(path) : UNNAMED;
}

/** Plans one file's part in a move. A refusal would name the file, so it is replaced if the caller may not know it. */
export function withoutNaming<T>(access: Access, path: string, plan: () => T): T {
  try {
    return plan();
  } catch (error) {
    if (!(error instanceof RequestError) || mayName(access, path)) throw error;
    throw new RequestError(
      `Nothing was moved, because ${UNNAMED} cannot be moved or have its links rewritten. A writer who is in the policy's \`fileReaders\` is told which, and why.`,
    );
  }
}
