import { stringsAt } from "../../parser/dialects/edn.js";
import { typedPath } from "../../platform/paths.js";

export const LOGSEQ_CONFIG = "logseq/config.edn";

/** Where Logseq keeps old copies of pages. */
const COPIES = ["logseq/bak/", "logseq/version-files/"];

/** The starts of the paths that a graph with this configuration leaves out, from the graph's folder. */
export function hiddenByLogseq(config: string): string[] {
  return [...COPIES, ...stringsAt(config, ":hidden").map(prefixIn).filter(Boolean)];
}

/** `/private`, `private` and `../private`, as a page would link to it, all start at the graph's folder. */
function prefixIn(path: string): string {
  return typedPath(path).replace(/^(\.{0,2}\/)+/, "");
}
