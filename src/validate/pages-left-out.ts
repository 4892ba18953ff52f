import { describeOutsideWiki, type LeftOut, SERVE_ALL } from "../brain/left-out.js";
import { type Code, diagnose, inPage, PAGE_START, type PageDiagnostic } from "../parser/diagnostic.js";

const OR_IGNORE = "or list it under `ignore` in pagetools.json";

/** Reports the folders and pages that are not served. The rules cannot, as they only see pages that are. */
export function pagesLeftOut(leftOut: LeftOut, hasPrefix: (path: string) => boolean): PageDiagnostic[] {
  const report = (paths: readonly string[], code: Code, message: string, hint: string): PageDiagnostic[] =>
    paths.map((path) => inPage(path, diagnose(code, PAGE_START, message, hint)));
  const isWantedFolder = (path: string): boolean => hasPrefix(`${path}/`);
  const outside = leftOut.outsideWiki().filter(hasPrefix);
  return [
    ...report(
      leftOut.unreadableFolders().filter(isWantedFolder),
      "unreadable-page",
      "The folder, or a file of ignore rules in it, cannot be read, so its pages are not served.",
      `check its permissions, ${OR_IGNORE}`,
    ),
    ...report(
      leftOut.linkedFolders().filter(isWantedFolder),
      "unserved-path",
      "The folder is a symbolic link, which is not followed, so no page is served through it.",
      `move the pages here, ${OR_IGNORE}`,
    ),
    ...report(
      leftOut.trackedButIgnored().filter(hasPrefix),
      "unserved-path",
      "Git tracks this page, but a `.gitignore` matches it, so it is not served.",
      `add a \`!\` rule for it there, ${OR_IGNORE}`,
    ),
    ...report(outside.slice(0, 1), "outside-wiki", describeOutsideWiki(outside.length), SERVE_ALL),
  ];
}
