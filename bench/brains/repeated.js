import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { spread } from "../timing.js";

const QUERY_COUNT = 500;
const QUERY_WORDS = 6;

/** A brain of real pages: the Markdown files under `sources`, copied until there are `pageCount`. */
export function repeatPages(folder, sources, pageCount) {
  const originals = sources.flatMap((source) =>
    readdirSync(source, { recursive: true })
      .filter((name) => name.endsWith(".md"))
      .sort()
      .map((name) => ({
        name: join(basename(source), name),
        text: readFileSync(join(source, name), "utf8"),
      })),
  );
  const pages = Array.from({ length: pageCount }, (_, index) => {
    const { name, text } = originals[index % originals.length];
    const path = `wiki/copy-${Math.floor(index / originals.length)}/${name}`;
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
    return { path };
  });
  const queries = spread(originals.slice(0, pageCount), QUERY_COUNT).flatMap(({ text }) => queryFrom(text));
  return { folder, pages, queries };
}

/** Some words from the middle of a page, if it has a line of prose. */
function queryFrom(text) {
  const runs = text.match(new RegExp(`(?<= )(?:[A-Za-z]+ ){${QUERY_WORDS}}`, "g")) ?? [];
  return runs[runs.length >> 1]?.trim() ?? [];
}
