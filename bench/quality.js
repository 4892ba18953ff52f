import { readFileSync } from "node:fs";
import { join } from "node:path";
import { meanBy, sum } from "es-toolkit";
import { pathsIn } from "./product.js";
import { CannotRun } from "./workbench.js";

/** The share of an answer's words that a reply must have. */
export const ENOUGH_WORDS = 0.8;

const wordsOf = (text) => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));
const discounted = (gains) => sum(gains.slice(0, 10).map((gain, rank) => gain / Math.log2(rank + 2)));

export function ndcgOf(answers) {
  return meanBy(answers, ({ query: { gains }, paths }) => {
    const ideal = [...gains.values()].sort((a, b) => b - a);
    return discounted(paths.map((path) => gains.get(path) ?? 0)) / discounted(ideal);
  });
}

/** `{ folder, questions: [{ text, page, answer }] }` */
export function readQuestions({ questions: source }) {
  if (!source) throw new CannotRun("Pages with questions are needed: give their folder with --questions.");
  const lines = readFileSync(join(source, "questions.jsonl"), "utf8").split(/\r?\n/).filter(Boolean);
  return { folder: join(source, "pages"), questions: lines.map((line) => JSON.parse(line)) };
}

/** Gives the replies, and the shares of them that have the right page in the top three, and the answer. */
export async function askQuestions(server, questions) {
  await server.call("search_pages", { query: "first search" });
  const replies = [];
  for (const { text: query, page, answer } of questions) {
    const start = performance.now();
    const { text } = await server.call("search_pages", { query });
    const time = performance.now() - start;
    const rank = pathsIn(text).indexOf(page) + 1;
    replies.push({ text, time, rank, isAnswered: rank > 0 && holds(text, answer) });
  }
  const shareOf = (test) => replies.filter(test).length / replies.length;
  return {
    replies,
    inTopThree: shareOf(({ rank }) => rank > 0 && rank <= 3),
    answered: shareOf(({ isAnswered }) => isAnswered),
  };
}

function holds(reply, answer) {
  const given = wordsOf(reply);
  const wanted = [...wordsOf(answer)];
  return wanted.filter((word) => given.has(word)).length >= ENOUGH_WORDS * wanted.length;
}
