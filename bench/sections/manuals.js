import { rowsOf, weigh } from "../large-brain.js";
import { row, UNITS } from "../rows.js";

export const title = "A large brain of real manuals";

export async function* measure(bench) {
  const brain = bench.manualsBrain(bench.size(29_152, 300));
  bench.note("A query is six words in a row from one of the pages. Memory is read after a cold start.");
  const name = `${UNITS.count(brain.pages.length)} long pages`;
  const figures = await weigh(bench, brain);
  yield row(`Spawn to first search, cold, ${name}`, figures.cold);
  yield* rowsOf(name, figures, 700e6);
}
