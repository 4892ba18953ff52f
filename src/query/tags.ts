/** `a/b/c`, and then `a/b` and `a`. */
export function withParents(tag: string): string[] {
  return [tag, ...Array.from(tag.matchAll(/\//g), ({ index }) => tag.slice(0, index)).reverse()];
}

/** Without `#`, and in lower case. */
export function tagKey(tag: string): string {
  return tag.replace(/^#/, "").toLowerCase();
}

/** `project` covers `#project/alpha`. */
export function isWithinTag(tag: string, outer: string): boolean {
  return `${tagKey(tag)}/`.startsWith(`${tagKey(outer)}/`);
}
