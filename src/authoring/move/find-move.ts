import { extname } from "node:path";
import { rootedForms } from "../../brain/find-page.js";
import type { Reader } from "../../brain/reader.js";
import { RequestError } from "../../platform/errors.js";
import { baseName, childPath, isPageName, isWithin } from "../../platform/paths.js";
import { quote } from "../../platform/text.js";
import { checkedPath, noPageAt, pageAt } from "../destination.js";
import type { Rename } from "./move.js";

/** The page or folder that someone's words mean, and its new path. A final `/` marks a folder. */
export async function findRename(reader: Reader, typedFrom: string, typedTo: string): Promise<Rename> {
  const [from = "", to = ""] = [typedFrom, typedTo].map((typed) =>
    checkedPath(typed.replace(/(?<=.)[/\\]\s*$/, "")),
  );
  const endsInSlash = (typed: string): boolean => /[/\\]\s*$/.test(typed);
  const holdsPages = (folder: string): boolean =>
    reader.paths().some((path) => path.startsWith(`${folder}/`));
  const page = endsInSlash(typedFrom) ? undefined : pageAt(reader, from);
  const folder = rootedForms(reader, from).find(holdsPages);
  if (page && folder !== undefined && !isPageName(from))
    throw new RequestError(
      `${quote(from)} is both a page and a folder. Give ${quote(page.path)} or ${quote(`${folder}/`)}.`,
    );
  if (page) {
    if (isPageName(to)) return { from: page.path, to };
    const isFolder = endsInSlash(typedTo) || holdsPages(to);
    return { from: page.path, to: isFolder ? childPath(to, baseName(page.path)) : to + extname(page.path) };
  }
  if (folder === undefined) throw await noPageAt(reader, from);
  if (isPageName(to))
    throw new RequestError(`${quote(folder)} is a folder, so \`to\` must be a folder's new path.`);
  if (isWithin(folder, to)) throw new RequestError(`${quote(folder)} cannot be moved into itself.`);
  return { from: folder, to };
}
