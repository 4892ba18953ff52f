import { maxBy, median } from "es-toolkit";
import { ndcgOf } from "../quality.js";
import { atLeast, atMost, NO_SLOWER, row, timesFaster, UNITS } from "../rows.js";
import { run } from "../server.js";
import { mediansInTurn, medianTime, spread } from "../timing.js";

export const title = "Search on SciFact";

const WARM_UP_QUERIES = ["protein folding", "risk of stroke in older adults", "immune response to infection"];
const FIRST_SEARCHES = 20;

export async function* measure(bench) {
  const { folder, pages, queries } = bench.scifactBrain();
  // mcpvault takes about a second for each query, so the slow peers get a sample, and we are held to the same.
  const sample = spread(queries, bench.size(50, 5));
  bench.note(`${UNITS.count(pages.length)} pages and ${queries.length} training queries, each asked once.`);

  const product = bench.product(folder);
  const ours = await askAll(bench, product, queries);
  const memory = await ours.server.residentBytes();
  const titlesFirst = await countTitlesFirst(product, ours.server, pages);
  await ours.server.close();
  const oursOnSample = ours.answers.filter(({ query }) => sample.includes(query));
  const firstTime = await firstSearchesTime(bench, product, folder, sample);

  const qmd = (await bench.peer("qmd"))?.on(folder);
  await qmd?.index();
  const ofQmd = await answersOfPeer(bench, qmd, queries);
  const ofVault = await answersOfPeer(bench, (await bench.peer("mcpvault"))?.on(folder), sample);
  const longestWords = sample.map(({ text }) => maxBy(text.match(/\w+/g), (word) => word.length));
  const rgTime = await (await bench.peer("rg"))?.medianTime(folder, longestWords);

  const { score, count } = UNITS;
  const sampled = `${sample.length} of the queries`;
  yield row("nDCG@10", ndcgOf(ours.answers), { unit: score, target: atLeast(0.7) });
  yield row("nDCG@10", ndcgOf(ours.answers), { unit: score, versus: ["qmd", ofQmd && ndcgOf(ofQmd)] });
  yield row(`nDCG@10, ${sampled}`, ndcgOf(oursOnSample), {
    unit: score,
    versus: ["mcpvault", ofVault && ndcgOf(ofVault)],
  });
  yield row("Queries with no hit", emptyIn(ours.answers), {
    unit: count,
    versus: ["qmd", ofQmd && emptyIn(ofQmd)],
  });
  yield row("Titles that rank their page first", titlesFirst, {
    unit: count,
    target: atLeast(pages.length, count),
  });
  yield row("Median search", timeIn(ours.answers), {
    versus: ["qmd", ofQmd && timeIn(ofQmd)],
    target: NO_SLOWER,
  });
  yield row(`Median search, ${sampled}`, timeIn(oursOnSample), {
    versus: ["mcpvault", ofVault && timeIn(ofVault)],
    target: timesFaster(100),
  });
  yield row(`Median search, ${sampled}`, timeIn(oursOnSample), {
    versus: ["rg -il", rgTime],
    target: timesFaster(5),
  });
  yield row(`Median of the first ${FIRST_SEARCHES} searches after a warm start`, firstTime, {
    versus: ["rg -il", rgTime],
    target: timesFaster(5),
  });
  yield row("Resident memory, indexed from cold and after all queries", memory, {
    unit: UNITS.memory,
    target: atMost(180e6, UNITS.memory),
  });
}

/** Nothing is warmed up but the cache on disk, as when a client has just started the server. */
async function firstSearchesTime(bench, { command, launch, search }, folder, queries) {
  await run(command("call", "search_pages", "query=cell", "--brain", folder));
  const { first } = await mediansInTurn(bench.size(5), {
    first: async () => {
      const server = await bench.start(launch);
      const time = await medianTime(spread(queries, FIRST_SEARCHES), ({ text }) => search(server, text));
      await server.close();
      return time;
    },
  });
  return first;
}

async function askAll(bench, { launch, search }, queries) {
  const server = await bench.start(launch);
  for (const text of WARM_UP_QUERIES) await search(server, text);
  const answers = [];
  for (const query of queries) {
    const start = performance.now();
    const paths = await search(server, query.text);
    answers.push({ query, paths, time: performance.now() - start });
  }
  return { server, answers };
}

async function answersOfPeer(bench, peer, queries) {
  if (!peer) return undefined;
  const { server, answers } = await askAll(bench, peer, queries);
  await server.close();
  return answers;
}

/** Of pages that share a title, any may come first. */
async function countTitlesFirst({ search }, server, pages) {
  const titles = new Map(pages.map(({ path, title }) => [path, title]));
  let count = 0;
  for (const { title } of pages) {
    const [first] = await search(server, title);
    if (titles.get(first) === title) count++;
  }
  return count;
}

const timeIn = (answers) => median(answers.map(({ time }) => time));
const emptyIn = (answers) => answers.filter(({ paths }) => paths.length === 0).length;
