import { ok } from "node:assert";
import { atMost, row, timesFaster, UNITS } from "./rows.js";
import { run } from "./server.js";
import { mediansInTurn, medianTime } from "./timing.js";

const unit = UNITS.memory;

export function rowsOf(name, { cold, warm, memory, search }, mostMemory) {
  return [
    row(`Spawn to first search, warm cache, ${name}`, warm, {
      versus: ["cold", cold],
      target: timesFaster(8),
    }),
    row(`Resident memory, ${name}`, memory, { unit, target: atMost(mostMemory, unit) }),
    row(`Median search, ${name}`, search),
  ];
}

export async function weigh(bench, brain) {
  const { folder, queries } = brain;
  const product = bench.product(folder);
  const { time: cold, server } = await startOn(bench, product, brain);
  const search = await medianTime(queries.slice(1, 1 + bench.size(100)), (query) =>
    product.search(server, query),
  );
  const memory = await memoryOf(server, brain);
  await server.close();
  // A client gives a server only seconds to end, and this command all that it needs to fill the cache.
  await run(product.command("call", "search_pages", `query=${queries[0]}`, "--brain", folder));
  const { warm } = await mediansInTurn(bench.size(3), {
    warm: async () => {
      const { time, server } = await startOn(bench, product, brain);
      await server.close();
      return time;
    },
  });
  return { cold, warm, memory, search };
}

export function startOn(bench, { launch, search }, { queries }) {
  return bench.startUntil(launch, async (server) => ok((await search(server, queries[0])).length > 0));
}

export async function memoryOf(server, { pages }) {
  await server.call("find_inbound_links", { path: pages[0].path });
  return server.residentBytes();
}
