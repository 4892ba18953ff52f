import { median } from "es-toolkit";

/** How many milliseconds `work` takes. */
export async function timeOf(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median time of `work` on each item in turn. */
export async function medianTime(items, work) {
  const times = [];
  for (const item of items) times.push(await timeOf(() => work(item)));
  return median(times);
}

/**
 * The median figure of each trial, by name. They take turns, so that a slow spell of the machine hits all alike.
 * A trial that is `undefined`, as that of a peer that cannot run, gets no figure.
 */
export async function mediansInTurn(rounds, trials) {
  const runs = Object.entries(trials).flatMap(([name, trial]) => (trial ? { name, trial, figures: [] } : []));
  for (let round = 0; round < rounds; round++) {
    for (const { trial, figures } of runs) figures.push(await trial(round));
  }
  return Object.fromEntries(runs.map(({ name, figures }) => [name, median(figures)]));
}

/** `count` of the items, evenly spread. */
export function spread(items, count) {
  if (count >= items.length) return items;
  return Array.from({ length: count }, (_, index) => items[Math.floor((index * items.length) / count)]);
}
