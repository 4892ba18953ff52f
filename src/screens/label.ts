/** `file.modified` is Modified, and `due_date` is Due date. A formula, or a name with a capital, stays as it is typed. */
export function labelOf(name: string): string {
  if (!/^[\p{Ll}\p{Lo}][\p{L}\p{N}_.]*(?:[ -][\p{L}\p{N}_.]+)*$/u.test(name)) return name;
  const words = name.replace(/^(file|note|formula)\./, "").replace(/[_-]+/g, " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}
