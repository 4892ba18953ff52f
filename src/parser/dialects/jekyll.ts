import { type FoundLink, linkTarget } from "../links.js";

/** A link tag with any anchor after it, or else a stretch that Liquid does not run, which is passed over. */
const TAG =
  /\{%-? *(raw|comment) *-?%\}.*?(?:end\1|$)|\{%-? *(?<name>link|post_url) +\/?(?<path>[^\s%{}][^\n%{}]{0,500}?) {0,9}-?%\}(?:#(?<anchor>[^\s"'<>()]+))?/dgs;

/**
 * `{% link docs/a.md %}` gives a file's path from the site's folder, and
 * `{% post_url 2024-03-05-name %}` a post's name, after any folder that it has in `_posts`.
 */
export function jekyllLinks(text: string): FoundLink[] {
  return [...text.matchAll(TAG)].flatMap(({ 0: typed, groups = {}, index: start, indices }) => {
    const { name, path = "", anchor } = groups;
    const to = linkTarget(name === "link" ? "file" : "wiki", path, anchor);
    if (!to) return [];
    const [pathStart = 0, pathEnd = 0] = indices?.groups?.path ?? [];
    const target = { start: pathStart, end: pathEnd };
    return { to, label: "", isEmbed: false, start, end: start + typed.length, target };
  });
}

/** Whether a `_config.yml` has `a.md` served as `a/`, as `pretty` and any other pattern that ends in `/` do. */
export function hasPrettyPermalinks(config: string): boolean {
  return /^permalink *:[ \t]+(["']?)(pretty|\S*\/)\1 *(#.*)?$/m.test(config);
}
