import type { LinkTarget } from "../../parser/links.js";
import {
  folderOf,
  foldersAbove,
  isFolderNote,
  isRelative,
  joinPath,
  stemOf,
  withoutExtension,
} from "../../platform/paths.js";
import { compareCodePoints, nameKey } from "../../platform/text.js";
import type { Page } from "../page.js";
import { nameOf } from "../page-names.js";
import { HTML_EXTENSION, pathsAtAddress } from "./site-addresses.js";

type Spelling = (text: string) => string;
const exactly: Spelling = (text) => text;
const inAnyCase: Spelling = (text) => text.toLowerCase();
const inAnyPunctuation: Spelling = (text) => text.split("/").map(nameKey).join("/");

/** One way in which a target can name a page. Given a spelling, it picks out the pages so named. */
type Rule = (spell: Spelling) => (page: Page) => boolean;

export interface LinkOrigin {
  readonly path: string;
  readonly contentRoots: readonly string[];
  readonly isObsidianVault: boolean;
  readonly hasPrettyPermalinks: boolean;
}

function hasForm(wanted: string, formsOf: (page: Page) => readonly string[]): Rule {
  return (spell) => {
    const spelled = spell(wanted);
    return (page) => formsOf(page).some((form) => spell(form) === spelled);
  };
}

const fileForms = ({ path }: Page): string[] => [path, withoutExtension(path)];
const folderForms = ({ path }: Page): string[] => (isFolderNote(path) ? [folderOf(path)] : []);

/** Where a path can start from, the likeliest first. */
export function pathsMeantBy(target: string, origin: LinkOrigin, kind: LinkTarget["kind"]): string[] {
  const here = folderOf(origin.path);
  const roots = ["", ...origin.contentRoots];
  if (isRelative(target)) return [joinPath(here, target)];
  const byKind = {
    wiki: [...roots, here],
    path: [here, ...roots],
    file: [...roots, ...foldersAbove(origin.path)],
  };
  const starts = target.startsWith("/") ? roots : byKind[kind];
  return [...new Set(starts)].map((start) => joinPath(start, target));
}

function pathRules(target: string, origin: LinkOrigin, kind: LinkTarget["kind"]): Rule[] {
  return pathsMeantBy(target, origin, kind).flatMap((path) =>
    target.endsWith("/")
      ? [hasForm(path, folderForms)]
      : [hasForm(path, fileForms), hasForm(path, folderForms)],
  );
}

function addressRules(target: string, origin: LinkOrigin): Rule[] {
  return pathsAtAddress(target, origin)
    .map((path) => path.replace(HTML_EXTENSION, ""))
    .flatMap((path) => [hasForm(path, fileForms), hasForm(path, folderForms)]);
}

function endsWith(target: string): Rule {
  const depth = target.split("/").length;
  return hasForm(target, (page) => fileForms(page).map((form) => form.split("/").slice(-depth).join("/")));
}

function firstMatch(
  candidates: readonly Page[],
  rules: readonly Rule[],
  spellings: readonly Spelling[],
): Page[] {
  for (const rule of rules) {
    for (const spell of spellings) {
      const matches = candidates.filter(rule(spell));
      if (matches.length > 0) return matches;
    }
  }
  return [];
}

/** The pages that a name means equally well: by path, then file name, then title, then alias. */
export function matchName(target: string, candidates: readonly Page[], origin: LinkOrigin): Page[] {
  const isPath = target.includes("/") || isRelative(target);
  const byPath = isPath ? pathRules(target, origin, "wiki") : [];
  const rules = [
    ...byPath,
    endsWith(target),
    hasForm(target, ({ title }) => [title]),
    hasForm(target, ({ aliases }) => aliases),
    hasForm(target, ({ path }) => [nameOf(path)]),
    hasForm(target, ({ otherNames }) => otherNames),
  ];
  const matches = firstMatch(candidates, rules, [exactly, inAnyCase, inAnyPunctuation]);
  return isPath ? preferIndex(matches) : matches;
}

/** The pages that a link means equally well, of those nearest to the page that holds it. */
export function matchLink(
  { kind, target }: LinkTarget,
  candidates: readonly Page[],
  origin: LinkOrigin,
): Page[] {
  if (candidates.length === 0) return [];
  if (origin.isObsidianVault && candidates.length > 1 && !target.includes("/")) {
    // Obsidian tries a name as a path from the vault's root first.
    const atRoot = firstMatch(candidates, [hasForm(target, fileForms)], [exactly, inAnyCase]);
    if (atRoot.length > 0) return atRoot;
  }
  if (kind === "wiki") {
    // Nearly every link is the file name of just one page.
    const [only] = candidates;
    if (only && candidates.length === 1 && stemOf(only.path) === target) return [only];
    return nearestTo(origin.path, matchName(target, candidates, origin));
  }
  const rules = kind === "file" ? pathRules(target, origin, kind) : urlRules(target, origin);
  return nearestTo(origin.path, preferIndex(firstMatch(candidates, rules, [exactly, inAnyCase])));
}

/** A URL is a file's path before it is an address on a site, unless the site's settings are known. */
function urlRules(target: string, origin: LinkOrigin): Rule[] {
  const asPath = pathRules(target, origin, "path");
  if (origin.isObsidianVault) return [...asPath, endsWith(target)];
  const asAddress = addressRules(target, origin);
  return origin.hasPrettyPermalinks && isRelative(target)
    ? [...asAddress, ...asPath]
    : [...asPath, ...asAddress];
}

/** Whether a link and a name would mean one page, were it written: either is the end of the other's path. */
export function isSameName({ target }: LinkTarget, from: string, name: string): boolean {
  const spelled = (path: string): string => `/${inAnyPunctuation(withoutExtension(joinPath("", path)))}`;
  const linked = spelled(isRelative(target) ? joinPath(folderOf(from), target) : target);
  return linked.endsWith(spelled(name)) || spelled(name).endsWith(linked);
}

/** A folder with both folder notes is shown by its `index`. */
export function preferIndex(pages: Page[]): Page[] {
  const indexes = pages.filter(({ path }) => /^index$/i.test(stemOf(path)));
  return indexes.length > 0 ? indexes : pages;
}

/** The fewest folders up from `from`, and then the fewest down. */
function nearestTo(from: string, pages: Page[]): Page[] {
  if (pages.length < 2) return pages;
  const here = from.split("/").slice(0, -1);
  const distanceTo = ({ path }: Page): number => {
    const there = path.split("/").slice(0, -1);
    let shared = 0;
    while (shared < here.length && here[shared] === there[shared]) shared++;
    return (here.length - shared) * 1000 + there.length - shared;
  };
  const distances = pages.map(distanceTo);
  const least = distances.reduce((a, b) => Math.min(a, b));
  return pages
    .filter((_, index) => distances[index] === least)
    .sort((a, b) => compareCodePoints(a.path, b.path));
}
