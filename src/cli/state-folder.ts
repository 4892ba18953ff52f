import { realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { brainId } from "../brain/cache.js";
import { SetupError } from "../brain/errors.js";
import { statOf } from "../brain/reloading.js";
import { userFolder } from "../brain/user-folders.js";

/** Where a brain's accounts are kept. `serve` and `users` must agree on it. */
export function stateFolderOf(brainFolder: string, chosen: string | undefined): string {
  if (chosen !== undefined) return resolve(chosen);
  if (!statOf(brainFolder)?.isDirectory())
    throw new SetupError(`The folder ${resolve(brainFolder)} does not exist.`);
  return join(userFolder("state"), brainId(realpathSync.native(brainFolder)));
}
