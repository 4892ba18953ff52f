import { median } from "es-toolkit";
import { askQuestions, ENOUGH_WORDS, readQuestions } from "../quality.js";
import { atLeast, atMost, row, UNITS } from "../rows.js";

export const title = "Questions on long pages";

export async function* measure(bench) {
  const { percent } = UNITS;
  const { folder, questions } = readQuestions(bench.options);
  bench.note(
    `${questions.length} questions, each asked once as it stands. One is answered if its page is among the hits and the reply has ${percent(ENOUGH_WORDS)} of its answer's words.`,
  );

  const server = await bench.start(bench.product(folder).launch);
  const { replies, inTopThree, answered } = await askQuestions(server, questions);
  yield row("The right page is in the top three", inTopThree, {
    unit: percent,
    target: atLeast(0.8, percent),
  });
  yield row("Answered", answered, { unit: percent, target: atLeast(0.75, percent) });
  yield row("Characters in the longest reply", Math.max(...replies.map(({ text }) => text.length)), {
    unit: UNITS.count,
    target: atMost(5_000, UNITS.count),
  });
  yield row("Median search", median(replies.map(({ time }) => time)));
}
