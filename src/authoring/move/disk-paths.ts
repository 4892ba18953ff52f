import type { Brain, Snapshot } from "../../brain/brain.js";
import { RequestError } from "../../platform/errors.js";
import { isPageName } from "../../platform/paths.js";
import { quote } from "../../platform/text.js";
import { spelledAsOnDisk } from "../change-set.js";
import { cannotWrite, fileOf, NOT_CONTENT, newAttachmentAt, newFileAt } from "../destination.js";
import { exists } from "../disk-state.js";
import { withoutNaming } from "../file-names.js";
import type { Move, Rename } from "./move.js";

/** A file before and after a change, as a change set spells it. */
interface DiskPaths {
  readonly from: string;
  readonly to: string;
}

/** Checks that each file may move. Then gives the disk paths of any that moves or is to be edited, or refuses it. */
export function diskPathsFor(
  brain: Brain,
  snapshot: Snapshot,
  rename: Rename,
  move: Move,
): (path: string) => DiskPaths {
  const { root, tree } = brain;
  const { reader, access } = snapshot;
  const destinations = new Map(
    [...move.paths].map(([from, to]) => [
      from,
      withoutNaming(access, from, () => destinationOf(brain, snapshot, { from, to }, rename.from)),
    ]),
  );
  requireNoSymbolicLinkTo(brain, snapshot, move);
  const others = new Map([...tree.listing.bases, ...tree.others.files].map((file) => [file.path, file]));
  const fileAt = (path: string): string => {
    const [page, other] = [reader.page(path), others.get(path)];
    if (page) return fileOf(brain, page);
    if (other?.area.role !== "content") throw cannotWrite(path, NOT_CONTENT);
    if (other.linkTarget) throw cannotWrite(path, "it is a symbolic link");
    return spelledAsOnDisk(root, other.diskPath);
  };
  return (path) => {
    const [from, to] = [fileAt(path), destinations.get(path)];
    return { from, to: to === undefined ? from : spelledLike(from, to, root) };
  };
}

function destinationOf(brain: Brain, snapshot: Snapshot, { from, to }: Rename, leaving: string): string {
  if (from === to) throw new RequestError(`${quote(from)} is there already.`);
  if (snapshot.reader.page(to)) throw new RequestError(`${quote(to)} exists, and a move never overwrites.`);
  const respelled = from.toLowerCase() === to.toLowerCase() ? leaving : undefined;
  const file = (isPageName(to) ? newFileAt : newAttachmentAt)(brain, snapshot, to, respelled);
  if (brain.tree.isIgnored(to)) throw cannotWrite(to, NOT_CONTENT);
  if (!snapshot.access.hasSameReaders(from, to))
    throw new RequestError(`Nothing was moved, because that would change who may read ${quote(from)}.`);
  return file;
}

function requireNoSymbolicLinkTo({ tree }: Brain, { reader }: Snapshot, move: Move): void {
  for (const { path, linkTarget } of tree.listing.files) {
    if (linkTarget && move.paths.has(linkTarget) && (reader.page(path) ?? reader.base(path)))
      throw new RequestError(
        `Nothing was moved, because ${quote(path)} is a symbolic link to ${quote(linkTarget)}.`,
      );
  }
}

/** The names that a file takes along stay as they are on disk, which may be in NFD. */
function spelledLike(file: string, destination: string, root: string): string {
  const kept = new Map(file.split("/").map((name) => [name.normalize("NFC"), name]));
  return destination.replace(/[^/]+/g, (name: string, at: number) => {
    const old = kept.get(name) ?? name;
    return old === name || exists(root, destination.slice(0, at) + name) ? name : old;
  });
}
