import type { Snapshot } from "../../brain/brain.js";
import type { OtherFiles } from "../../brain/folder/other-files.js";
import type { Layout } from "../../brain/layout.js";
import type { LinkGraph } from "../../brain/links/link-graph.js";
import { climbsFromPage, HTML_EXTENSION } from "../../brain/links/site-addresses.js";
import type { Page } from "../../brain/page.js";
import type { Reader } from "../../brain/reader.js";
import type { LinkTarget } from "../../parser/links.js";
import { RequestError } from "../../platform/errors.js";
import { folderOf, isRelative, isWithin, joinPath } from "../../platform/paths.js";
import { quote } from "../../platform/text.js";
import { plainStyles, styleOf } from "./link-style.js";

/** A page, or a folder of pages, and where it goes. */
export interface Move {
  readonly from: string;
  readonly to: string;
  /** Each page's new path, by its old one. */
  readonly paths: ReadonlyMap<string, string>;
  /** The new paths of files and folders that move whole, attachments and all, as they do in an editor. */
  readonly whole?: ReadonlyMap<string, string>;
}

/** The brain with the pages moved, and no link changed yet. */
export function afterMove(snapshot: Snapshot, { paths }: Move): Snapshot {
  const changes = new Map<string, string | undefined>();
  for (const [from, to] of paths) changes.set(from, undefined).set(to, snapshot.reader.page(from)?.stored);
  return snapshot.overlay(changes);
}

interface Side {
  readonly reader: Reader;
  readonly links: LinkGraph;
  readonly files: OtherFiles;
}

/** Works out what a link must say after a move, to lead where it led before. */
export class Relinker {
  readonly #move: Move;
  readonly #before: Side;
  readonly #after: Side;
  readonly #layout: Layout;
  /** Most links to a page are alike. */
  readonly #known = new Map<string, string>();

  static async between(before: Reader, after: Reader, move: Move): Promise<Relinker> {
    const sideOf = async (reader: Reader): Promise<Side> => ({
      reader,
      links: await reader.links(),
      files: reader.otherFiles(),
    });
    return new Relinker(move, await sideOf(before), await sideOf(after));
  }

  private constructor(move: Move, before: Side, after: Side) {
    this.#move = move;
    this.#before = before;
    this.#after = after;
    this.#layout = before.reader.layout;
  }

  /** As they are before the move: those that move, those that link to them, and those that would. */
  async affectedPages(): Promise<readonly Page[]> {
    const { from, paths } = this.#move;
    // A link to a folder may lead to no page, and then no index has it.
    if (!paths.has(from)) return this.#before.reader.pages();
    const linkingTo = ({ reader, links }: Side, path: string): string[] => {
      const page = reader.page(path);
      return page ? links.mayLinkTo(page).map((linker) => linker.path) : [];
    };
    const affected = new Set([
      from,
      ...linkingTo(this.#before, from),
      ...linkingTo(this.#after, this.#move.to),
    ]);
    return [...affected].flatMap((path) => this.#before.reader.page(path) ?? []);
  }

  newPathOf(path: string): string {
    return this.#move.paths.get(path) ?? path;
  }

  /** The new path of the page that a link leads to before the move. */
  destinationOf(link: LinkTarget, from: Page): string | undefined {
    const [target] = this.#targetsBefore(link, from);
    return target && this.newPathOf(target.path);
  }

  /** Whether a link that is left as it is would lead elsewhere. */
  wouldBreak(link: LinkTarget, from: Page): boolean {
    const destination = this.destinationOf(link, from);
    return destination !== undefined && this.#targetsAfter(link, from)[0]?.path !== destination;
  }

  /** A link's target after the move, which for most is the one it has. */
  targetFor({ kind, target }: LinkTarget, from: Page): string {
    if (target === "") return target;
    const places = [from.path, this.newPathOf(from.path)].map((path) =>
      climbsFromPage(target, path) ? path : folderOf(path),
    );
    const key = [kind, from.dialect, ...places, target].join("\0");
    let result = this.#known.get(key);
    if (result === undefined) {
      const link = { kind, target, anchor: "" };
      const targets = this.#targetsBefore(link, from);
      result = targets[0]
        ? this.#toPage(link, from, targets[0].path, targets.length)
        : (this.#toMovedFile(link, from) ?? this.#toOtherFile(link, from));
      this.#known.set(key, result);
    }
    return result;
  }

  #toPage(link: LinkTarget, from: Page, path: string, ambiguity: number): string {
    const [origin, destination] = [this.newPathOf(from.path), this.newPathOf(path)];
    const leadsThere = (target: string | undefined): target is string => {
      const targets = target ? this.#targetsAfter({ ...link, target }, from) : [];
      return targets[0]?.path === destination && targets.length <= ambiguity;
    };
    if (origin === from.path && destination === path && leadsThere(link.target)) return link.target;
    const style = styleOf(link, from, path, this.#layout);
    const own = style?.(destination, origin);
    const candidates = [
      own === style?.(path, from.path) ? link.target : undefined,
      own,
      ...plainStyles(link).map((plain) => plain(destination, origin)),
    ];
    const found = candidates.find(leadsThere);
    if (found === undefined) throw cannotLink(from.path, destination);
    return found;
  }

  #toMovedFile(link: LinkTarget, from: Page): string | undefined {
    const { whole } = this.#move;
    const path = whole && this.#before.files.targetOf(link, from.path);
    if (!whole || !path) return undefined;
    const [source, to] = [...whole].find(([moving]) => isWithin(moving, path)) ?? [];
    if (source === undefined) return undefined;
    const [origin, destination] = [this.newPathOf(from.path), to + path.slice(source.length)];
    const style = styleOf(link, from, path, this.#layout);
    const own = style?.(destination, origin);
    if (own === undefined) return plainStyles({ ...link, kind: "path" })[1]?.(destination, origin);
    return own === style?.(path, from.path) ? link.target : own;
  }

  /** Any other attachment stays where it is, and a link that leads nowhere goes on naming the same path. */
  #toOtherFile(link: LinkTarget, from: Page): string {
    const { kind, target } = link;
    const origin = this.newPathOf(from.path);
    const isName = kind === "wiki" && !target.includes("/");
    const mayNameFolder = kind === "path" && !this.#move.paths.has(this.#move.from) && !/\.\w+$/.test(target);
    if (isName || (origin === from.path && !mayNameFolder)) return target;
    const found = this.#before.files.targetOf(link, from.path);
    const isFromHere = isRelative(target) || (kind === "path" && !target.startsWith("/"));
    const path = found ?? (isFromHere ? joinPath(folderOf(from.path), target) : undefined);
    if (path === undefined) return target;

    const { from: source, to, paths } = this.#move;
    const goesAlong =
      isWithin(source, path) &&
      (found === undefined ? origin !== from.path : [...paths.keys()].some((page) => isWithin(path, page)));
    const destination = goesAlong ? to + path.slice(source.length) : path;
    const style = styleOf(link, from, path, this.#layout);
    const own = style?.(destination, origin);
    const isCaptured =
      found !== undefined && !goesAlong && this.#after.files.targetOf(link, origin) !== found;
    if (own !== undefined && own !== style?.(path, from.path)) return own;
    if (style && !isCaptured) return target;
    return plainStyles({ ...link, kind: "path" })[1]?.(destination, origin) ?? target;
  }

  /** `a.html` is the address of `a.md`, but a link to a file of that name must go on leading to the file. */
  #targetsBefore(link: LinkTarget, from: Page): readonly Page[] {
    const { links, files } = this.#before;
    return HTML_EXTENSION.test(link.target) && files.targetOf(link, from.path)
      ? []
      : links.targetsOf(link, from);
  }

  #targetsAfter(link: LinkTarget, from: Page): readonly Page[] {
    const origin = this.#after.reader.page(this.newPathOf(from.path));
    return origin ? this.#after.links.targetsOf(link, origin) : [];
  }
}

export function cannotLink(from: string, to: string): RequestError {
  return new RequestError(
    `Nothing was moved, because the links in ${quote(from)} cannot be made to lead to ${quote(to)}. A wiki link cannot hold \`#\`, \`|\` or a lone bracket, and in front matter it may need quotes. Add those, or choose another name.`,
  );
}
