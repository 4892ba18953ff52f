import { escapeRegExp } from "es-toolkit";
import type { Reader } from "../../brain/reader.js";
import { parsePage } from "../../parser/page.js";
import { LIMITS } from "../../platform/limits.js";
import { baseName, folderOf, isPageName, stemOf } from "../../platform/paths.js";
import { cleanText, compareCodePoints, decodeText } from "../../platform/text.js";
import type { Move, Rename } from "./move.js";
import type { Relinker } from "./relink.js";

/** Where sites keep their navigation, redirects and hand-written pages. */
const SITE_FILE =
  /\.(ya?ml|toml|json5?|[cm]?[jt]sx?|html?|xml|txt|rst|pages|order)$|(^|\/)(_redirects|CODEOWNERS)$/i;
/** These may list a page by its bare name. */
const NAVIGATION = /sidebar|nav|toc|menu|meta|config|docs\.json|mint\.json/i;
const NAME_CHARACTER = String.raw`[\p{L}\p{N}_%.-]`;

/**
 * The files that are not served and depend on an old path: a site's settings, and pages that are ignored or lie
 * outside the content roots. Only those that the caller may know of are opened. The paths are those after the move.
 */
export function unservedLinkers(reader: Reader, move: Move, relinker: Relinker): string[] {
  const files = reader.otherFiles();
  const dialect = reader.layout.settings.areas[0]?.dialect ?? "markdown";
  const tests = move.renames.map((rename) => namesOldPath(rename, move.paths.has(rename.from)));
  const dependsOnOldPath = (path: string): boolean => {
    const isPage = isPageName(path);
    if (isPage ? reader.page(path) : !SITE_FILE.test(path)) return false;
    // An ignored file that is no page is mostly a build's output.
    const bytes = isPage ? files.readUnservedPage(path) : files.read(path, LIMITS.pageBytes);
    const text = bytes ? cleanText(decodeText(Buffer.from(bytes))) : "";
    if (!isPage) return tests.some((test) => test(text, NAVIGATION.test(baseName(path))));
    return parsePage(text, text, dialect).links.some((link) => !relinker.isKept(link, { path, dialect }));
  };
  return files
    .paths()
    .filter(dependsOnOldPath)
    .map((path) => relinker.newPathOf(path))
    .sort(compareCodePoints);
}

/** Makes a test for the end of the old path, as in `guide/plan.md`, `plan.html` or `/plan/`. */
function namesOldPath({ from }: Rename, isFile: boolean): (text: string, mayBeBare: boolean) => boolean {
  const name = isFile ? stemOf(from) : baseName(from);
  const spellings = (text: string): string[] => [text, encodeURI(text.toWellFormed())];
  const names = spellings(name).map(escapeRegExp).join("|");
  const ending = isFile ? String.raw`\.(?:md|markdown|mdx|html?)|/` : "/";
  const pattern = new RegExp(
    `(?<!${NAME_CHARACTER})(?:${names})(${ending})?(?:(?<=/)|(?![\\p{L}\\p{N}_-]|\\.\\w))`,
    "gu",
  );
  const parents = spellings(`${baseName(folderOf(from))}/`);
  return (text, mayBeBare) =>
    [...text.matchAll(pattern)].some(({ 0: typed, 1: end, index }) => {
      const before = text.slice(Math.max(0, index - 300), index);
      // After another folder's name, it is another file.
      if (/[\p{L}\p{N}_]\/$/u.test(before))
        return folderOf(from) !== "" && parents.some((parent) => before.endsWith(parent));
      if (end || before.endsWith("/")) return true;
      const after = text.slice(index + typed.length, index + typed.length + 1);
      return mayBeBare && /(["']|[-:] )$/.test(before) && /^["'\n]?$/.test(after);
    });
}
