import { isAbsolute, posix, relative, sep } from "node:path";

// A brain path runs from the brain's folder, with `/`, in NFC. The folder itself is "".

const PAGE_EXTENSION = /\.(md|markdown|mdx)$/i;

export function isPageName(name: string): boolean {
  return PAGE_EXTENSION.test(name);
}

export function isMdxName(name: string): boolean {
  return /\.mdx$/i.test(name);
}

/** An Obsidian base: a saved query, which is served beside the pages and is none of them. */
export function isBaseName(name: string): boolean {
  return /\.base$/i.test(name);
}

/** The page that makes its folder an Agent Skill. */
export const SKILL_FILE = "SKILL.md";

/** Whether a page is the SKILL.md of a folder inside this content root. The root itself is no skill. */
export function isSkillPath(path: string, root: string): boolean {
  return baseName(path) === SKILL_FILE && folderOf(path) !== root;
}

export function isSkippedFolder(name: string): boolean {
  return name.startsWith(".") || name === "node_modules";
}

export function withoutExtension(path: string): string {
  return path.replace(PAGE_EXTENSION, "");
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function stemOf(path: string): string {
  return withoutExtension(baseName(path));
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

/** The outermost comes first. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

export function childPath(folder: string, name: string): string {
  return folder === "" ? name : `${folder}/${name}`;
}

/** Joins and tidies. A path that leaves the brain starts with `..`. */
export function joinPath(folder: string, path: string): string {
  return posix.join(".", folder, path).replace(/^\.(\/|$)|\/$/g, "");
}

function leavesBrain(path: string): boolean {
  return path === ".." || path.startsWith("../");
}

export function isRelative(path: string): boolean {
  return /^\.\.?(\/|$)/.test(path);
}

/** A path as someone typed it, in our spelling. */
export function typedPath(text: string): string {
  return text.trim().replaceAll("\\", "/").normalize("NFC");
}

/** Whether `path` is `folder` or lies below it. */
export function isWithin(folder: string, path: string): boolean {
  return (
    folder === "" ||
    (path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/"))
  );
}

export function isFolderNote(path: string): boolean {
  return /^(_?index|readme)$/i.test(stemOf(path));
}

/** The brain path of a place on disk, or nothing if it lies outside the brain. */
export function brainPathOf(root: string, diskPath: string): string | undefined {
  const path = relative(root, diskPath).split(sep).join("/").normalize("NFC");
  return leavesBrain(path) || isAbsolute(path) ? undefined : path;
}

/** Where deleted pages go, as in Obsidian. */
export const TRASH = ".trash";

export function isInTrash(path: string): boolean {
  return path.startsWith(`${TRASH}/`);
}
