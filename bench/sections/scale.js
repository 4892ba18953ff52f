import { memoryOf, rowsOf, startOn, weigh } from "../large-brain.js";
import { atMost, atMostTimes, FASTER, row, UNITS } from "../rows.js";
import { run } from "../server.js";
import { mediansInTurn, timeOf } from "../timing.js";

export const title = "Large brains, generated";

const unit = UNITS.memory;

export async function* measure(bench) {
  const pageCount = bench.size(5_000, 200);
  const rounds = bench.size(3);
  bench.note(
    `Medians of ${rounds} starts, but one cold start of the large brain. Memory is read after a cold start, once words, links and history are indexed.`,
  );

  const small = bench.generatedBrain(pageCount);
  const smallName = `${UNITS.count(pageCount)} pages`;
  let smallMemory = 0;
  const times = await mediansInTurn(rounds, {
    cold: async () => {
      const { time, server } = await startOn(bench, bench.product(small.folder), small);
      smallMemory = Math.max(smallMemory, await memoryOf(server, small));
      await server.close();
      return time;
    },
    validate: () =>
      timeOf(() => run(bench.product(small.folder).command("validate", small.folder, "--strict"))),
  });
  yield row(`validate, cold, ${smallName}`, times.validate, {
    versus: ["first search, cold", times.cold],
    target: FASTER,
  });
  yield row(`Resident memory, ${smallName}`, smallMemory, { unit, target: atMost(300e6, unit) });

  const largeName = `${UNITS.count(10 * pageCount)} pages`;
  const large = await weigh(bench, bench.generatedBrain(10 * pageCount));
  yield row(`Spawn to first search, cold, ${largeName}`, large.cold, {
    versus: [smallName, times.cold],
    target: atMostTimes(12),
  });
  yield* rowsOf(largeName, large, 600e6);
}
