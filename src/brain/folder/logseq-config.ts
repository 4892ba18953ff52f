import { typedPath } from "../../platform/paths.js";

export const LOGSEQ_CONFIG = "logseq/config.edn";

/** Where Logseq keeps old copies of pages. */
const COPIES = ["logseq/bak/", "logseq/version-files/"];

/** In EDN: a string, a comment, a character, the mark that discards the next value, a bracket, or a word. */
const TOKEN = /"(?:[^"\\]|\\.)*"|;[^\r\n]*|\\.|#_|#?[([{]|[)\]}]|[^\s,;"()[\]{}]+/gs;

/** The starts of the paths that a graph with this configuration leaves out, from the graph's folder. */
export function hiddenByLogseq(config: string): string[] {
  const tokens = (config.match(TOKEN) ?? []).filter((token) => !token.startsWith(";"));
  const hidden: string[] = [];
  let isInList = false;
  for (const [index, token] of tokens.entries()) {
    const previous = tokens[index - 1];
    if (/^#?[([{]$/.test(token)) isInList = previous === ":hidden" && tokens[index - 2] !== "#_";
    else if (/^[)\]}]$/.test(token)) isInList = false;
    else if (isInList && token.startsWith('"') && previous !== "#_") hidden.push(prefixIn(token));
  }
  return [...COPIES, ...hidden.filter(Boolean)];
}

/** `/private`, `private` and `../private`, as a page would link to it, all start at the graph's folder. */
function prefixIn(string: string): string {
  return typedPath(string.slice(1, -1).replace(/\\(.)/g, "$1")).replace(/^(\.{0,2}\/)+/, "");
}
