const MAX_CHARACTERS = 40_000;
const MAX_NESTING = 16;
const MAX_CONTAINERS = 3_000;
const MAX_INLINE_WORK = 600 ** 2;
const MAX_CELLS = 10_000;

const CONTAINER = /[ \t]*(?:>|(?:[-+*]|\d{1,9}[.)]|\[\^[^\]]{1,200}\]:)(?=[ \t]|$))/gy;

/**
 * Whether remark parses this quickly. It takes quadratic time on deep nesting and on many marks in one
 * paragraph, and fills out every row of a table to the widest.
 */
export function isTame(markdown: string): boolean {
  if (markdown.length > MAX_CHARACTERS) return false;
  let [containers, inlineWork, cells] = [0, 0, 0];
  let [marks, columns] = [0, 0];
  for (const line of markdown.split("\n")) {
    const openers = line.match(CONTAINER) ?? [];
    const indent = openers.join("").replaceAll("\t", "    ").length;
    if (openers.length > MAX_NESTING || indent > 6 * MAX_NESTING) return false;
    containers += openers.length;
    if (line.trim() === "") [marks, columns] = [0, 0];
    if (/^[\s>]*(\|[\s:]*-|:?-+[\s:]*\|)/.test(line)) columns = Math.max(columns, line.split("|").length);
    // Marks pair up within a paragraph, and a bullet or a table's row starts a new one.
    if (/^ {0,3}[-+*] +\S/.test(line) || (columns > 0 && /^\|/.test(line))) marks = 0;
    const added = line.match(/[*_~[\]<`@]/g)?.length ?? 0;
    inlineWork += (marks + added) ** 2 - marks ** 2;
    marks += added;
    cells += columns;
  }
  return containers <= MAX_CONTAINERS && inlineWork <= MAX_INLINE_WORK && cells <= MAX_CELLS;
}
