import { unescape as percentDecode } from "node:querystring";
import type { LinkTarget } from "../parser/links.js";
import { RequestError } from "../platform/errors.js";
import { baseName, isWithin, typedPath } from "../platform/paths.js";
import { nearest } from "../platform/suggest.js";
import { quote, quoteAll } from "../platform/text.js";
import { type PageRef, rootedForms } from "./find-page.js";
import type { Target } from "./find-target.js";
import { originOf } from "./links/link-graph.js";
import { matchLink, matchName } from "./links/match.js";
import { keysOfLink } from "./links/name-index.js";
import type { Page } from "./page.js";
import type { Reader } from "./reader.js";

const MAX_LISTED = 20;

/** The `.base` file that a link leads to. */
export function linkedBase(reader: Reader, link: LinkTarget, from: string): Page | undefined {
  return matchLink(
    link,
    basesCalled(link.target, reader.basePaths(), reader),
    originOf(from, reader.layout),
  )[0];
}

/** The base and the view that an argument such as `Books.base#Top rated` names. Nothing, if it is meant for a page. */
export async function findBase(reader: Reader, { name, within = "" }: PageRef): Promise<Target | undefined> {
  const destination = name.trim().replace(/^!?\[\[([^|]*)(?:\|.*)?\]\]$|^<(.*)>$/, "$1$2");
  const [, typed, view = ""] = /^(.*?\.base)(?:#(.*))?$/is.exec(destination) ?? [];
  if (typed === undefined) return undefined;
  const folders = rootedForms(reader, within);
  const paths = reader.basePaths().filter((path) => folders.some((folder) => isWithin(folder, path)));
  for (const decode of [String, percentDecode]) {
    const target = typedPath(decode(typed));
    const candidates = basesCalled(target, paths, reader);
    const exact = candidates.find(({ path }) => path === target);
    const [file, ...others] = exact ? [exact] : matchName(target, candidates, originOf("", reader.layout));
    if (file && others.length === 0) return { page: file, anchor: percentDecode(view).trim() };
    if (file) {
      const listed = quoteAll([file, ...others].slice(0, MAX_LISTED).map(({ path }) => path));
      throw new RequestError(`${quote(typed)} matches several bases: ${listed}. Give the whole path.`);
    }
  }
  if (typed.includes("#") || (await reader.named(keysOfLink({ target: typed }, ""))).length > 0)
    return undefined;
  const [near] = nearest(baseName(typed), paths.map(baseName));
  const known = paths.filter((path) => near === undefined || baseName(path) === near).slice(0, MAX_LISTED);
  throw new RequestError(
    `There is no base ${quote(typed)}.${known.length > 0 ? ` The nearest are ${quoteAll(known)}.` : ""}`,
  );
}

function basesCalled(target: string, paths: readonly string[], reader: Reader): Page[] {
  const name = baseName(target).toLowerCase();
  return paths
    .filter((path) => baseName(path).toLowerCase() === name)
    .flatMap((path) => reader.base(path) ?? []);
}
