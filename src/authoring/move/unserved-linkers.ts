import { unescape as percentDecode } from "node:querystring";
import { difference } from "es-toolkit";
import type { Snapshot } from "../../brain/brain.js";
import type { Reader } from "../../brain/reader.js";
import { parsePage } from "../../parser/page.js";
import { LIMITS } from "../../platform/limits.js";
import { baseName, foldersAbove, isPageName, withoutExtension } from "../../platform/paths.js";
import { cleanText, compareCodePoints, decodeText } from "../../platform/text.js";
import { type Move, renamed } from "./move.js";
import type { Relinker } from "./relink.js";

/** Where sites keep their navigation, redirects and hand-written pages. */
const SITE_FILE =
  /\.(ya?ml|toml|json5?|[cm]?[jt]sx?|html?|xml|txt|rst|pages|order)$|^(_redirects|CODEOWNERS)$/i;
/** These may list a page by its bare name. */
const NAVIGATION = /sidebar|nav|toc|menu|meta|config|order|^(docs|mint|pagetools)\.json$/i;
/** What ends a value in YAML, JSON, HTML or a script. */
const DELIMITER = /["'`<>[\]{},=#?\n]|[:-] /;

/**
 * The files that are not served and depend on an old path: a site's settings, and pages that are ignored or lie
 * outside the content roots. Only those that the caller may know of are opened. The paths are those after the move.
 */
export function unservedLinkers(
  reader: Reader,
  move: Move,
  relinker: Relinker,
  oldNames: ReadonlySet<string>,
): string[] {
  const files = reader.otherFiles();
  const dialect = reader.layout.settings.areas[0]?.dialect ?? "markdown";
  const textOf = (bytes: Buffer | undefined): string =>
    bytes ? cleanText(decodeText(Buffer.from(bytes))) : "";
  const linksToOldPath = (path: string): boolean => {
    const text = textOf(files.readUnservedPage(path));
    return parsePage(text, text, dialect).links.some((link) => !relinker.isKept(link, { path, dialect }));
  };
  const holdsOldName = (path: string): boolean =>
    pathsIn(textOf(files.read(path, LIMITS.pageBytes))).some(
      (name) => oldNames.has(name) && (/[./]/.test(name) || NAVIGATION.test(baseName(path))),
    );
  return files
    .paths()
    .filter((path) =>
      isPageName(path)
        ? !reader.page(path) && linksToOldPath(path)
        : SITE_FILE.test(baseName(path)) && holdsOldName(path),
    )
    .map((path) => move.paths.get(path) ?? path)
    .sort(compareCodePoints);
}

/** How a site's files may write what moves: the end of its path, as a file or as an address. */
export function oldNamesOf({ paths, renames }: Move): Set<string> {
  const files = [...paths.keys()];
  const addresses = files
    .filter(isPageName)
    .map(withoutExtension)
    .flatMap((path) => [path, `${path}.html`]);
  const folders = files.flatMap(foldersAbove).filter((folder) => renamed(renames, folder) !== undefined);
  return new Set([...files, ...addresses, ...new Set(folders)].flatMap(endingsOf));
}

/**
 * A signed-in caller cannot read most of a site's files, and could test what they hold by naming a page after a guess. So
 * only a page's file name is looked for, and none that fits a page hidden from them.
 */
export function oldNamesFor({ access, reader, wholeBrain }: Snapshot, move: Move): Set<string> {
  if (access.isOwner) return oldNamesOf(move);
  const hidden = difference(wholeBrain.paths(), reader.paths());
  return new Set(
    difference([...move.paths.keys()].filter(isPageName).flatMap(endingsOf), hidden.flatMap(endingsOf)),
  );
}

/** `a/b/c`, `b/c` and `c`. */
function endingsOf(path: string): string[] {
  return [path, ...foldersAbove(path).map((folder) => path.slice(folder.length + 1))];
}

/** Each value in a text, and each word, without what a site puts around a path. */
function pathsIn(text: string): string[] {
  return text
    .split(DELIMITER)
    .flatMap((value) => (value.includes(" ") ? [value.trim(), ...value.split(" ")] : value))
    .map((value) => percentDecode(value).replace(/^(\.{0,2}\/)+|\/\*{0,2}$/g, ""));
}
