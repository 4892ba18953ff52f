import type { LinkTarget } from "../../parser/links.js";
import { baseName } from "../../platform/paths.js";
import { compareCodePoints } from "../../platform/text.js";
import { type LinkOrigin, pathsMeantBy } from "./match.js";
import { pathsAtAddress } from "./site-addresses.js";

/** The files and folders that a caller may know of. */
export interface FileLookup {
  has(path: string, mayBeFolder: boolean): boolean;
  /** The paths of the files whose name, in lower case, is this. */
  named(name: string): readonly string[];
}

/** The path of the file or folder that a link names. */
export function matchFile(
  { kind, target }: Pick<LinkTarget, "kind" | "target">,
  origin: LinkOrigin,
  files: FileLookup,
): string | undefined {
  const atPath = (name: string): string | undefined =>
    pathsMeantBy(name, origin, kind).find((path) => files.has(path, kind === "path"));
  const anywhere = (name: string): string | undefined => atPath(name) ?? byName(name.toLowerCase(), files);
  if (kind === "file") return atPath(target);
  if (kind === "wiki") return anywhere(target) ?? anywhere(`${target}.md`);
  if (origin.isObsidianVault) return anywhere(target);
  return atPath(target) ?? pathsAtAddress(target, origin).find((path) => files.has(path, true));
}

/** Of the files whose path ends this way, the one that is fewest folders deep. */
function byName(ending: string, files: FileLookup): string | undefined {
  const depthOf = (path: string): number => path.split("/").length;
  return files
    .named(baseName(ending))
    .filter((path) => `/${path.toLowerCase()}`.endsWith(`/${ending}`))
    .sort((a, b) => depthOf(a) - depthOf(b) || compareCodePoints(a, b))[0];
}
