import picomatch from "picomatch";
import { folderOf, isFolderNote, isMdxName, isWithin, typedPath } from "../platform/paths.js";
import type { Area, Settings } from "./settings.js";

/** What the settings make of each path. */
export class Layout {
  readonly settings: Settings;
  readonly contentRoots: readonly string[];
  /** By property name in lower case. */
  readonly propertyTypes: ReadonlyMap<string, string>;
  /** Whether the `ignore` setting lists a path. */
  readonly isIgnored: (path: string) => boolean;
  /** Whether the `data` setting lists a path. */
  readonly isData: (path: string) => boolean;
  readonly #longestFirst: readonly Area[];
  readonly #isNotTool: (path: string) => boolean;

  constructor(settings: Settings) {
    this.settings = settings;
    this.contentRoots = settings.areas.filter(({ role }) => role === "content").map(({ path }) => path);
    this.propertyTypes = new Map(settings.propertyTypes.map(([name, type]) => [name.toLowerCase(), type]));
    this.#longestFirst = settings.areas.toSorted((a, b) => b.path.length - a.path.length);
    this.isIgnored = matcher(settings.ignore);
    this.isData = matcher(settings.data);
    this.#isNotTool = matcher(settings.notTools);
  }

  /** The readable area that a file lies in. */
  areaOf(path: string): Area | undefined {
    const area = this.#longestFirst.find((candidate) => isWithin(candidate.path, path));
    return area?.role === "hidden" || this.isIgnored(path) ? undefined : area;
  }

  /** Whether a file lies in an area that is hidden, which is more than its lying outside every area. */
  isInHiddenArea(path: string): boolean {
    return this.#longestFirst.find((area) => isWithin(area.path, path))?.role === "hidden";
  }

  /** Whether a new file here would create `wiki/`, and so make that the only content root. */
  wouldHideOthers(path: string): boolean {
    const folder = process.platform === "linux" ? /^wiki\// : /^wiki\//i;
    return this.settings.wikiDefault === "would apply" && folder.test(path);
  }

  mayHoldPages(folder: string): boolean {
    const leadsToArea = ({ path, role }: Area): boolean => role !== "hidden" && isWithin(folder, path);
    return this.areaOf(folder) !== undefined || this.#longestFirst.some(leadsToArea);
  }

  /** Whether a page here is a tool, unless its own front matter says otherwise. */
  isToolPath(path: string): boolean {
    if (!path.includes("tools/") || isMdxName(path) || isFolderNote(path) || this.#isNotTool(path))
      return false;
    return this.areaOf(path)?.role === "content" && this.isInToolsFolder(path);
  }

  isInToolsFolder(path: string): boolean {
    const aboveRoot = folderOf(this.areaOf(path)?.path ?? "");
    return `/${path.slice(aboveRoot.length)}`.includes("/tools/");
  }
}

/** A pattern that names a folder also matches all that is in it. */
export function matcher(patterns: readonly string[]): (path: string) => boolean {
  if (patterns.length === 0) return () => false;
  const globs = patterns.map((pattern) => typedPath(pattern).replace(/^\.?\/|\/$/g, "") || "**");
  return picomatch(
    globs.flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true },
  );
}
