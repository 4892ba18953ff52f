import { memoize } from "es-toolkit";
import type { OtherFiles } from "../brain/folder/other-files.js";
import type { LinkGraph } from "../brain/links/link-graph.js";
import type { Page } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import { type PageSetting, settingOf } from "./markdown/document.js";

/** What one screen is made from, and how much more it has room for. */
export interface ScreenContext {
  readonly reader: Reader;
  readonly links: LinkGraph;
  readonly files: OtherFiles;
  /** Kept for the screen, since a view may show a thousand sections of one page. */
  readonly settingOf: (page: Page) => PageSetting;
  readonly left: {
    /** Characters of pages. */
    prose: number;
    /** Characters of the JSON of rows: some 20,000 rows of an ordinary table. */
    rows: number;
    imageBytes: number;
  };
}

export async function screenContext(reader: Reader): Promise<ScreenContext> {
  return {
    reader,
    links: await reader.links(),
    files: reader.otherFiles(),
    settingOf: memoize(settingOf),
    left: { prose: 1_000_000, rows: 5_000_000, imageBytes: 5_000_000 },
  };
}
