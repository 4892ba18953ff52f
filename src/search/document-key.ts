import type { SearchDocument } from "./document.js";

/** Starts with the path, and changes whenever anything that is indexed does. */
export function keyOf({ path, area, dialect, hash }: SearchDocument): string {
  // A template literal would make a rope, which takes more memory than the text.
  return [path, area.path.length, dialect, hash].join("\0");
}

export function pathInKey(key: string): string {
  return key.slice(0, key.indexOf("\0"));
}
