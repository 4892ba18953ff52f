import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const linesOf = (file) => readFileSync(file, "utf8").split(/\r?\n/).filter(Boolean);
const pathOf = (id) => `wiki/${id}.md`;

/** Reads the BEIR layout, where the corpus and the queries may each be in several files. */
export function readSciFact(source) {
  const records = (kind) =>
    readdirSync(source)
      .filter((name) => name.startsWith(kind) && name.endsWith(".jsonl"))
      .sort()
      .flatMap((name) => linesOf(join(source, name)).map((line) => JSON.parse(line)));
  const nested = join(source, "qrels/train.tsv");
  const judgments = linesOf(existsSync(nested) ? nested : join(source, "qrels-train.tsv"))
    .slice(1)
    .map((line) => line.split("\t"));
  return { corpus: records("corpus"), queries: records("queries"), judgments };
}

/** One page for each abstract. The queries are the training ones that a written page answers. */
export function writeSciFact(folder, { corpus, queries, judgments }, pageCount) {
  mkdirSync(join(folder, "wiki"));
  const pages = corpus.slice(0, pageCount).map(({ _id, title, text }) => {
    writeFileSync(join(folder, pathOf(_id)), `# ${title}\n\n${text}\n`);
    return { path: pathOf(_id), title };
  });
  const written = new Set(pages.map(({ path }) => path));
  const gainsOf = (queryId) =>
    judgments
      .filter(([id, pageId]) => id === queryId && written.has(pathOf(pageId)))
      .map(([, pageId, gain]) => [pathOf(pageId), Number(gain)]);
  const judged = queries.map(({ _id, text }) => ({ text, gains: new Map(gainsOf(_id)) }));
  return { folder, pages, queries: judged.filter(({ gains }) => gains.size > 0) };
}
