import { join, resolve } from "node:path";
import { rootOf } from "../brain/brain.js";
import { brainId } from "../platform/cache.js";
import { userFolder } from "../platform/user-folders.js";

/** Where a brain's accounts, holds and undo journal are kept. Every command must find the same folder. */
export function stateFolderOf(brainFolder: string, chosen: string | undefined): string {
  return chosen === undefined ? join(userFolder("state"), brainId(rootOf(brainFolder))) : resolve(chosen);
}
