import { memoize } from "es-toolkit";
import type { OtherFiles } from "../brain/folder/other-files.js";
import type { LinkGraph } from "../brain/links/link-graph.js";
import type { Page } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import { LIMITS } from "../platform/limits.js";
import type { ViewResult } from "../results/result.js";
import { definitionsOf, type PageDefinitions } from "./markdown/document.js";

/** What one screen is made from, and how much of its size limits is left. */
export interface ScreenContext {
  readonly reader: Reader;
  readonly links: LinkGraph;
  readonly files: OtherFiles;
  /** Cached, since a view may show a thousand sections of one page. */
  readonly definitionsOf: (page: Page) => PageDefinitions;
  /** The views with figures that are shown so far, by the key of their summary. */
  readonly summarized: Map<string, ViewResult>;
  readonly left: {
    /** Characters of pages. */
    prose: number;
    /** Characters of the JSON of rows. */
    rows: number;
    imageBytes: number;
  };
}

export async function screenContext(reader: Reader): Promise<ScreenContext> {
  return {
    reader,
    links: await reader.links(),
    files: reader.otherFiles(),
    definitionsOf: memoize(definitionsOf),
    summarized: new Map(),
    left: { prose: 1_000_000, rows: LIMITS.shownRowsCharacters, imageBytes: 5_000_000 },
  };
}
