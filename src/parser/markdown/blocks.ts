import { indexAround, type Offsets } from "../ranges.js";
import type { Token } from "./syntax.js";

export interface FoundBlock extends Offsets {
  readonly id: string;
}

/** The `^id` that ends a text, without its `^`. */
export function blockIdOf(text: string): string | undefined {
  if (!text.includes("^")) return undefined;
  return /(?:^|\s|\]\])\^([\w-]+)$/.exec(text.slice(-200))?.[1];
}

/**
 * The blocks that have an id: a list item with its children, or else a block of the page itself, such as a whole
 * quote. An id that stands alone names the block above it.
 */
export function findBlocks(
  text: string,
  tokens: readonly Token[],
  items: readonly (Offsets & { readonly opening: Offsets })[],
): FoundBlock[] {
  if (!text.includes("^")) return [];
  const blocks: FoundBlock[] = [];
  let above: Token | undefined;
  let outermost: Token | undefined;
  for (const token of tokens) {
    if (token.level === 0 && token.map) [above, outermost] = [outermost, token];
    const isText = token.type === "inline" || token.type === "maths_block";
    const id = isText && blockIdOf(text.slice(token.start, token.end));
    if (!id) continue;
    const isAlone = outermost?.start === token.start && token.content === `^${id}`;
    const { start, end } =
      items[indexAround(items, token.start)]?.opening ?? (isAlone ? above : outermost) ?? token;
    blocks.push({ id, start, end: Math.max(end, token.end) });
  }
  return blocks;
}
