import { escapeRegExp, uniqBy } from "es-toolkit";
import type { Page } from "../../brain/page.js";
import type { Reader } from "../../brain/reader.js";
import { baseName, folderOf, isWithin, stemOf, withoutExtension } from "../../platform/paths.js";
import type { Move, Rename } from "./move.js";

const FROM_HERE = /(?<![^\s"'=:[(])\.\.?(?:\/|\s*$)/;
const FROM_ABOVE = /(?<![^\s"'=:[(])\.\.(?:\/|\s*$)/;

export interface Mention {
  /** After the move. */
  readonly path: string;
  readonly line: number;
  readonly text: string;
}

/**
 * The lines that may depend on the old path though they are no links: those of tool blocks, views, queries and bases,
 * and paths in fields and shortcodes. The same word can be a page, a field or a value there, so none is rewritten.
 */
export async function mentionsOf(reader: Reader, rename: Rename, move: Move): Promise<Mention[]> {
  const fromNearby = `./${withoutExtension(baseName(rename.from))}`;
  const names = [oldNameOf(reader, rename, move), fromNearby].map(escapeRegExp).join("|");
  const pattern = new RegExp(String.raw`(?<![\p{L}\p{N}_-])(?:${names})(?![\p{L}\p{N}_-])`, "iu");
  // A folder takes its pages' neighbours along.
  const ownPath = move.paths.has(rename.from) ? FROM_HERE : FROM_ABOVE;
  const file = move.paths.has(rename.from) ? baseName(rename.from) : `${baseName(rename.from)}/`;
  const asPath = new RegExp(String.raw`(?<![\p{L}\p{N}_-])${escapeRegExp(file)}`, "u");
  const barePathsIn = (page: Page): Mention[] => {
    const path = move.paths.get(page.path) ?? page.path;
    const changesFolder = folderOf(path) !== folderOf(page.path);
    if (!changesFolder && !page.bytes.includes(file)) return [];
    const linked = new Set([...page.links, ...page.definitions].map(({ targetLine }) => targetLine));
    return page.text.split("\n").flatMap((text, index) => {
      const line = index + 1;
      if (linked.has(line) || text.includes("://")) return [];
      const isOwn = changesFolder && line < page.bodyLine && ownPath.test(text);
      return isOwn || (text.includes(file) && asPath.test(text)) ? { path, line, text } : [];
    });
  };
  const mentionsIn = (path: string, lines: readonly string[], firstLine: number): Mention[] => {
    const newPath = move.paths.get(path) ?? path;
    const changesFolder = folderOf(newPath) !== folderOf(path);
    return lines.flatMap((text, index) =>
      pattern.test(text) || (changesFolder && ownPath.test(text))
        ? { path: newPath, line: firstLine + index, text }
        : [],
    );
  };
  const inPages = (await reader.pages()).flatMap((page) => {
    const { path, fences, snippets } = page;
    const inCode = [
      ...fences.flatMap(({ source, line }) => mentionsIn(path, source.split("\n"), line + 1)),
      ...snippets.flatMap(({ source, line }) => mentionsIn(path, source.split("\n"), line)),
    ];
    return uniqBy([...inCode, ...barePathsIn(page)], ({ line }) => line);
  });
  const inBases = reader
    .basePaths()
    .flatMap((path) => mentionsIn(path, reader.base(path)?.text.split("\n") ?? [], 1));
  return [...inPages, ...inBases];
}

function oldNameOf({ layout }: Reader, { from, to }: Rename, { paths }: Move): string {
  const root = layout.contentRoots.find(
    (folder) => folder !== "" && folder !== from && isWithin(folder, from),
  );
  const path = withoutExtension(root ? from.slice(root.length + 1) : from);
  if (!paths.has(from)) return path;
  if (stemOf(from) !== stemOf(to)) return stemOf(from);
  // Its name alone still finds the page.
  return path.includes("/") ? path : baseName(from);
}
