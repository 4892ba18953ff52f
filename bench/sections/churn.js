import { deepEqual } from "node:assert";
import { readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { sumBy } from "es-toolkit";
import { manualPage } from "../brains/manual-page.js";
import { Prose } from "../brains/prose.js";
import { atMost, atMostTimes, row, UNITS } from "../rows.js";
import { timeOf } from "../timing.js";

export const title = "Large pages that change and go, on SciFact";

const PATH = "wiki/large.md";
const FLAT = { unit: UNITS.memory, target: atMost(50e6, UNITS.memory) };

export async function* measure(bench) {
  const { folder, pages } = bench.scifactBrain();
  const prose = new Prose(20_260_101);
  const product = bench.product(folder);
  const { XDG_CACHE_HOME: cache } = product.launch.env;
  const startAndSearch = async () =>
    (await bench.startUntil(product.launch, (server) => product.search(server, "cell"))).server;
  const memoryAtStart = async () => {
    const server = await startAndSearch();
    const memory = await server.residentBytes();
    await server.close();
    return memory;
  };

  await memoryAtStart();
  const clean = await memoryAtStart();
  writeFileSync(join(folder, PATH), rareWords(prose, bench.size(4_900_000, 200_000)));
  await memoryAtStart();
  rmSync(join(folder, PATH));
  yield row("Memory at a start after a 4.9 MB page was deleted", await memoryAtStart(), {
    unit: UNITS.memory,
    versus: ["a start before it was there", clean],
    target: atMostTimes(1.1),
  });

  const edits = bench.size(600, 20);
  const text = rareWords(prose, 172_000);
  const edit = async (server, number) => {
    writeFileSync(join(folder, PATH), `${text}\n${prose.sentence()} revision${number}\n`);
    deepEqual(await product.search(server, `revision${number}`), [PATH]);
  };
  const cacheBefore = bytesIn(cache);
  const server = await startAndSearch();
  await edit(server, 0);
  const memoryBefore = await server.residentBytes();
  for (let number = 1; number <= edits; number++) await edit(server, number);
  const grown = (await server.residentBytes()) - memoryBefore;
  const during = `${edits} edits of a 172 KB page, each with a search`;
  yield row(`Growth of memory in ${during}`, grown, FLAT);
  await server.close();
  yield row(`Growth of the cache in ${during}`, bytesIn(cache) - cacheBefore, FLAT);

  const reading = await startAndSearch();
  const manual = manualPage(prose, "Large", bench.size(4_900_000, 300_000), [{ title: "A", name: "a.md" }]);
  writeFileSync(join(folder, PATH), `${manual}\nzq1x\n`);
  const read = () => reading.call("read_page", { path: pages[0].path });
  yield row(
    "The longest read_page while a 4.9 MB page is parsed and indexed",
    await longestUntil(product.search(reading, "cell"), read),
    { target: atMost(200, UNITS.time) },
  );
  const found = product.search(reading, "zq1x");
  yield row(
    "The longest read_page while a search cuts that page's passages",
    await longestUntil(found, read),
  );
  deepEqual(await found, [PATH]);
}

/** Repeats `work` until `end` has settled, and gives its longest time. */
async function longestUntil(end, work) {
  let hasEnded = false;
  void Promise.allSettled([end]).then(() => {
    hasEnded = true;
  });
  let longest = 0;
  while (!hasEnded) {
    longest = Math.max(longest, await timeOf(work));
    await sleep(5);
  }
  await end;
  return longest;
}

/** Few of its words come twice, which is the most that a page of its size can add to the index. */
function rareWords(prose, bytes) {
  let text = "# Large\n";
  while (text.length < bytes)
    text += `\n${prose.several(8, 16, () => prose.word(prose.between(0, 2e6))).join(" ")}\n`;
  return text;
}

function bytesIn(folder) {
  const stats = readdirSync(folder, { recursive: true }).map((name) => statSync(join(folder, name)));
  return sumBy(stats, ({ size }) => size);
}
