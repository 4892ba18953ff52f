import { ok } from "node:assert";
import { median } from "es-toolkit";
import { atMost, atMostTimes, FASTER, row, UNITS } from "../rows.js";
import { run } from "../server.js";
import { mediansInTurn, timeOf } from "../timing.js";

export const title = "Ten times the pages, on generated brains";

export async function* measure(bench) {
  const pageCount = bench.size(5_000, 200);
  const [small, large] = [pageCount, 10 * pageCount].map((count) => ({
    ...bench.generatedBrain(count),
    name: `${UNITS.count(count)} pages`,
    memories: [],
  }));
  const rounds = bench.size(3);
  bench.note(`Medians of ${rounds} cold starts. Memory is read once words, links and history are indexed.`);

  const index = async ({ folder, pages, queries, memories }) => {
    const { launch, search } = bench.product(folder);
    const { time, server } = await bench.startUntil(launch, async (started) =>
      ok((await search(started, queries[0])).length > 0),
    );
    await server.call("find_inbound_links", { path: pages[0].path });
    memories.push(await server.residentBytes());
    await server.close();
    return time;
  };
  const times = await mediansInTurn(rounds, {
    small: () => index(small),
    validate: () =>
      timeOf(() => run(bench.product(small.folder).command("validate", small.folder, "--strict"))),
    large: () => index(large),
  });

  const unit = UNITS.memory;
  const [smallMemory, largeMemory] = [median(small.memories), median(large.memories)];
  yield row(`validate, cold, ${small.name}`, times.validate, {
    versus: ["first search, cold", times.small],
    target: FASTER,
  });
  yield row(`Spawn to first search, cold, ${large.name}`, times.large, {
    versus: [small.name, times.small],
    target: atMostTimes(12),
  });
  yield row(`Resident memory, ${small.name}`, smallMemory, { unit, target: atMost(300e6, unit) });
  yield row(`Resident memory, ${large.name}`, largeMemory, {
    unit,
    versus: [small.name, smallMemory],
    target: atMostTimes(12),
  });
  yield row(`Resident memory, ${large.name}`, largeMemory, { unit, target: atMost(2e9, unit) });
}
