import picomatch from "picomatch";
import { RequestError } from "../../platform/errors.js";
import { isPageName, isWithin, joinPath, typedPath } from "../../platform/paths.js";
import { quote, quoteAll } from "../../platform/text.js";
import { type PageRef, pagesAtPath, rootedForms } from "../find-page.js";
import { partsOfLink } from "../find-target.js";
import type { Page } from "../page.js";
import type { Reader } from "../reader.js";
import { type BrainFile, formatOf, hasText } from "./brain-file.js";
import { notReadError } from "./file-notes.js";

export interface FileTarget {
  readonly file: BrainFile;
  /** A heading, `page=3`, a sheet or a path of keys, or else empty. */
  readonly anchor: string;
}

interface FilesTarget {
  readonly files: readonly BrainFile[];
  readonly anchor: string;
  readonly isGlob: boolean;
}

type Located = Pick<BrainFile, "path" | "area">;

const MAX_LISTED = 20;
const MAX_PARTS_OF_A_NAME = 8;
const MAX_GLOB_CHARACTERS = 300;
/** Each further `*` multiplies the time that a match can take. */
const MAX_STARS = 4;

/** The file that an argument names by its path or the end of it, whether or not it is read. Nothing, if it names none. */
export function findFile(reader: Reader, ref: PageRef): FileTarget | undefined {
  for (const [name, anchor] of readingsOf(ref.name)) {
    const [file, ...others] = filesCalled(reader, name, ref);
    if (file && others.length === 0) return { file, anchor };
    if (file) {
      const paths = quoteAll([file, ...others].slice(0, MAX_LISTED).map(({ path }) => path));
      throw new RequestError(`${quote(name)} matches several files: ${paths}. Give the whole path.`);
    }
  }
  return undefined;
}

/** The same for `of`, which also takes a glob. A glob takes the files that have a text, or with `takesAll` any. */
export function findFiles(reader: Reader, ref: PageRef, takesAll = false): FilesTarget | undefined {
  const named = findFile(reader, ref);
  if (named && !named.file.format) throw notReadError(named.file);
  if (named) return { files: [named.file], anchor: named.anchor, isGlob: false };
  const { glob, anchor = "" } = globIn(ref) ?? {};
  if (!glob || isPageName(glob)) return undefined;
  const matches = within(reader.files.all(), reader, ref).filter(globTest(glob));
  const files = takesAll ? matches : matches.filter(hasText);
  if (files.length > 0) return { files, anchor, isGlob: true };
  if (matches[0]) throw notReadError(matches[0], rootedGlob(glob, matches[0]));
  if (formatOf(glob)) throw new RequestError(`No file matches ${quote(glob)}.`);
  return undefined;
}

/** The pages that a glob such as `plans/*.md#Goals` matches. Nothing, if it is no glob or matches none. */
export async function findPagesByGlob(
  reader: Reader,
  ref: PageRef,
): Promise<{ readonly pages: readonly Page[]; readonly anchor: string } | undefined> {
  const { glob, anchor = "" } = globIn(ref) ?? {};
  if (!glob) return undefined;
  const pages = within(await reader.pages(), reader, ref).filter(globTest(glob));
  return pages.length > 0 ? { pages, anchor } : undefined;
}

function globIn({ name, isPlain }: PageRef): { glob: string; anchor: string } | undefined {
  const [typed = "", ...rest] = partsOfLink(name);
  const glob = joinPath("", typedPath(typed));
  return !isPlain && /[*{]/.test(glob) && /[/.]/.test(glob)
    ? { glob, anchor: rest.join("#").trim() }
    : undefined;
}

/**
 * Each name and anchor that the text could be. A name that really holds a `#` or a `%` comes first. One that is copied
 * from a link may start with `../`, and then gives only the end of a path.
 */
function* readingsOf(typed: string): Generator<[name: string, anchor: string]> {
  for (const parts of [typed.split("#"), partsOfLink(typed)]) {
    for (let count = Math.min(parts.length, MAX_PARTS_OF_A_NAME); count > 0; count--) {
      const name = joinPath("", typedPath(parts.slice(0, count).join("#"))).replace(/^(\.\.\/)+/, "");
      const anchor = partsOfLink(parts.slice(count).join("#")).join("#").trim();
      if (/\.\w+$/.test(name) && !isPageName(name)) yield [name, anchor];
    }
  }
}

function within<File extends Located>(files: readonly File[], reader: Reader, ref: PageRef): File[] {
  const folders = rootedForms(reader, ref.within ?? "");
  return files.filter(({ path }) => folders.some((folder) => isWithin(folder, path)));
}

function filesCalled(reader: Reader, name: string, ref: PageRef): BrainFile[] {
  const ending = `/${name.toLowerCase()}`;
  const files = within(reader.files.all(), reader, ref).filter(({ path }) =>
    `/${path.toLowerCase()}`.endsWith(ending),
  );
  const exact = rootedForms(reader, name).flatMap((form) => files.find(({ path }) => path === form) ?? []);
  const found = exact.length > 0 ? exact.slice(0, 1) : files;
  // `node.js` is the page `node.js.md` before it is a file that is not read.
  return found.some(({ format }) => format) || pagesAtPath(reader, name).length === 0 ? found : [];
}

function globTest(glob: string): (file: Located) => boolean {
  if (glob.length > MAX_GLOB_CHARACTERS || (glob.match(/\*+|\{/g)?.length ?? 0) > MAX_STARS)
    throw new RequestError(
      `A glob has at most ${MAX_GLOB_CHARACTERS} characters and ${MAX_STARS} wildcards.`,
    );
  // Brackets are part of many names, and would let a glob hold a regular expression.
  const isMatch = picomatch(glob.replace(/[()[\]|+!@]/g, "\\$&"), { nocase: true, noextglob: true });
  return ({ path, area }) => isMatch(path) || (area.path !== "" && isMatch(path.slice(area.path.length + 1)));
}

/** The glob from the brain's folder, as the settings take it. */
function rootedGlob(glob: string, file: BrainFile): string {
  return globTest(glob)({ ...file, area: { ...file.area, path: "" } })
    ? glob
    : joinPath(file.area.path, glob);
}
