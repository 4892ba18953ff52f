/** `a/b/c`, and then `a/b` and `a`. */
export function withParents(tag: string): string[] {
  return [tag, ...Array.from(tag.matchAll(/\//g), ({ index }) => tag.slice(0, index)).reverse()];
}
