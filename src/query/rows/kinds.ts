import { backlinks } from "./backlinks.js";
import { changes } from "./changes.js";
import { files } from "./files.js";
import { folders } from "./folders.js";
import { items, tasks } from "./items.js";
import { lines } from "./lines.js";
import { pages } from "./pages.js";
import type { RowKind } from "./row.js";
import { sections } from "./sections.js";
import { rows } from "./tables.js";

/** What a view's `kind` takes. */
export const ROW_KINDS: ReadonlyMap<string, RowKind> = new Map([
  ["pages", pages],
  ["tasks", tasks],
  ["items", items],
  ["sections", sections],
  ["rows", rows],
  ["lines", lines],
  ["changes", changes],
  ["backlinks", backlinks],
  ["count", { ...backlinks, about: "How many backlinks there are" }],
  ["folders", folders],
  ["files", files],
]);
