import { groupBy } from "es-toolkit";
import type { Page } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import { type Diagnostic, diagnose, PAGE_START } from "../parser/diagnostic.js";
import { folderOf, isWithin } from "../platform/paths.js";
import { plural, quote } from "../platform/text.js";

const MAX_PATTERNS = 30;

/** Tool pages with neither a description nor a block, which are most likely notes about tools of another sort. */
interface PlainNotes {
  readonly paths: ReadonlySet<string>;
  /** One warning for the whole folder. */
  readonly notice: Diagnostic;
}

/** An entry for each `tools` folder that has such notes. */
export function plainNotesOf(reader: Reader): PlainNotes[] {
  const toolPages = [...reader.toolPages()];
  const declared = toolPages.filter((page) => reader.isDeclaredTool(page));
  const notes = toolPages.filter((page) => !reader.isDeclaredTool(page));
  const byFolder = groupBy(notes, ({ path }) =>
    path.slice(0, `/${path}`.lastIndexOf("/tools/") + "tools".length),
  );
  return Object.entries(byFolder).map(([folder, pages]) => {
    const patterns = [...new Set(pages.map(({ path }) => widestPattern(path, folder, declared)))];
    const list = patterns
      .slice(0, MAX_PATTERNS)
      .map((pattern) => JSON.stringify(pattern))
      .join(", ");
    // The setting's present globs may name hidden pages, so the hint gives only the new ones.
    const setting =
      reader.layout.settings.notTools.length > 0
        ? `\`${list}\` to \`notTools\` in`
        : `\`"notTools": [${list}]\` to`;
    const message = `Pages under ${quote(`${folder}/`)} are tools, but it has ${plural(pages.length, "page")} with no description and no \`tool\` block.`;
    const hint = `for ordinary notes, add ${setting} pagetools.json; give a tool a \`description:\``;
    return {
      paths: new Set(pages.map(({ path }) => path)),
      notice: diagnose("missing-description", PAGE_START, message, hint),
    };
  });
}

/** A glob for the outermost folder around a note that holds no declared tool, or else for the note alone. */
function widestPattern(path: string, toolsFolder: string, declared: readonly Page[]): string {
  const isFree = (folder: string): boolean =>
    isWithin(toolsFolder, folder) && !declared.some((tool) => isWithin(folder, tool.path));
  let widest = path;
  while (isFree(folderOf(widest))) widest = folderOf(widest);
  // Glob characters in a path cannot be escaped, as settings read a backslash as `/`. So `?` stands in for them.
  return widest.replace(/[*[\]{}()!|]/g, "?") + (widest === path ? "" : "/**");
}
