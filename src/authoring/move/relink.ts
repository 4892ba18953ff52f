import { extname } from "node:path";
import { type Destinations, destinationsIn, destinationsOf } from "../../brain/links/destinations.js";
import type { LinkSource } from "../../brain/links/link-graph.js";
import { originOf, resolutionKey } from "../../brain/links/link-graph.js";
import type { Page } from "../../brain/page.js";
import type { Reader } from "../../brain/reader.js";
import { isAttachmentName } from "../../brain/unread.js";
import type { LinkTarget } from "../../parser/links.js";
import { RequestError } from "../../platform/errors.js";
import { folderOf, foldersAbove, isPageName, isRelative, joinPath } from "../../platform/paths.js";
import { quote } from "../../platform/text.js";
import { plainStyles, styleOf } from "./link-style.js";
import { filesAfterMove, type Move, renamed } from "./move.js";

/** Where a link stands, before the move. */
type Origin = Pick<LinkSource, "path" | "dialect">;

/** Works out what a link must say after a move, to lead where it led before. */
export class Relinker {
  /** The pages whose links may be affected, as they are before the move. */
  readonly pages: readonly Page[];
  readonly #move: Move;
  readonly #before: Destinations;
  readonly #after: Destinations;
  /** The folders that hold a file which moves. */
  readonly #oldFolders: ReadonlySet<string>;
  /** Most links to a page are alike. */
  readonly #targets = new Map<string, string>();

  static async between(before: Reader, after: Reader, move: Move): Promise<Relinker> {
    const [old, links] = [await destinationsIn(before), await after.links()];
    const moved = { ...old, links, files: filesAfterMove(old.files, move) };
    return new Relinker(move, old, moved, await affectedPages(before, after, move));
  }

  private constructor(move: Move, before: Destinations, after: Destinations, pages: readonly Page[]) {
    this.pages = pages;
    this.#move = move;
    this.#before = before;
    this.#after = after;
    this.#oldFolders = new Set([...move.paths.keys()].flatMap(foldersAbove));
  }

  /** The path of a file or a folder after the move. */
  newPathOf(path: string): string {
    const { paths, renames } = this.#move;
    return (this.#oldFolders.has(path) ? renamed(renames, path) : paths.get(path)) ?? path;
  }

  /** The new path of what a link leads to before the move. */
  destinationOf(link: LinkTarget, from: Origin): string | undefined {
    const [path] = destinationsOf(this.#before, link, from.path);
    return path === undefined ? undefined : this.newPathOf(path);
  }

  /** Whether `link` led nowhere, or `replacement` will lead to the same place. */
  isKept(link: LinkTarget, from: Origin, replacement: LinkTarget = link): boolean {
    const destination = this.destinationOf(link, from);
    return destination === undefined || this.#destinationsAfter(replacement, from)[0] === destination;
  }

  /** A link's target after the move, which for most is the one it has. */
  targetFor({ kind, target }: LinkTarget, from: Origin): string {
    if (target === "") return target;
    const link = { kind, target, anchor: "" };
    const keys = [from.path, this.newPathOf(from.path)].map((path) =>
      resolutionKey(link, originOf(path, this.#before.layout)),
    );
    const key = [from.dialect, ...keys].join("\0");
    let result = this.#targets.get(key);
    if (result === undefined) {
      const [path, ...rivals] = destinationsOf(this.#before, link, from.path);
      result =
        path === undefined
          ? this.#targetOfBrokenLink(link, from)
          : this.#targetLeadingTo(path, rivals.length, link, from);
      this.#targets.set(key, result);
    }
    return result;
  }

  /** The link's own style if that will do, and never a target that fits more pages than the old one did. */
  #targetLeadingTo(path: string, rivals: number, link: LinkTarget, from: Origin): string {
    const [origin, destination] = [this.newPathOf(from.path), this.newPathOf(path)];
    const leadsThere = (target: string | undefined): target is string => {
      const [first, ...others] = target ? this.#destinationsAfter({ ...link, target }, from) : [];
      return first === destination && others.length <= rivals;
    };
    if (origin === from.path && destination === path && leadsThere(link.target)) return link.target;
    if (this.#after.links.pageAtPermalink(origin, link)?.path === destination) return link.target;
    const style = styleOf(link, from, path, this.#before.layout);
    const own = style?.(destination, origin);
    const candidates = [
      own === style?.(path, from.path) ? link.target : undefined,
      own,
      own && link.kind === "wiki" ? own + extname(destination) : undefined,
      ...plainStyles(link).map((plain) => plain(destination, origin)),
    ];
    const found = candidates.find(leadsThere);
    if (found === undefined) throw cannotLink(from.path, destination);
    return found;
  }

  /** In a file that moves, a path to something that is missing goes on naming the same place. */
  #targetOfBrokenLink(link: LinkTarget, from: Origin): string {
    const origin = this.newPathOf(from.path);
    if (origin === from.path || !isPathFromPage(link)) return link.target;
    const path = joinPath(folderOf(from.path), link.target);
    const destination = (!this.#move.staysBehind(path) && renamed(this.#move.renames, path)) || path;
    const style = styleOf(link, from, path, this.#before.layout);
    const own = style?.(destination, origin);
    return own === undefined || own === style?.(path, from.path) ? link.target : own;
  }

  #destinationsAfter(link: LinkTarget, from: Origin): string[] {
    return destinationsOf(this.#after, link, this.newPathOf(from.path));
  }
}

/** For one page: itself, those that link to it, and those that would. No index has the links to other things. */
async function affectedPages(before: Reader, after: Reader, { renames }: Move): Promise<readonly Page[]> {
  const [rename, another] = renames;
  const [old, moved] = rename && !another ? [before.page(rename.from), after.page(rename.to)] : [];
  if (!old || !moved) return before.pages();
  const linkers = [...(await before.links()).mayLinkTo(old), ...(await after.links()).mayLinkTo(moved)];
  return [...new Set([old, ...linkers.flatMap(({ path }) => before.page(path) ?? [])])];
}

/** Not so a placeholder such as `url`, a host's name, or a URL with a typing error before it. */
function isPathFromPage({ kind, target }: LinkTarget): boolean {
  if (isRelative(target)) return true;
  if (kind !== "path" || /^[/"'(]|[:@]/.test(target)) return false;
  return isPageName(target) || isAttachmentName(target) || /^[^./]+\/.*\.\w+$/.test(target);
}

export function cannotLink(from: string, to: string): RequestError {
  return new RequestError(
    `Nothing was moved, because the links in ${quote(from)} cannot be made to lead to ${quote(to)}. A wiki link cannot hold \`#\`, \`|\` or a lone bracket, and in front matter it may need quotes. Add those, or choose another name.`,
  );
}
