import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import envPaths from "env-paths";
import { median } from "es-toolkit";
import { askQuestions, ndcgOf, readQuestions } from "../quality.js";
import { atLeast, atMost, atMostTimes, NO_WORSE, row, UNITS } from "../rows.js";
import { run } from "../server.js";
import { mediansInTurn, medianTime, spread, timeOf } from "../timing.js";
import { CannotRun } from "../workbench.js";

export const title = "Search by meaning, with the default model";

const PAUSE_MILLISECONDS = 2_000;

export async function* measure(bench) {
  yield* onSciFact(bench);
  yield* onQuestions(bench);
}

/** The product with cold caches, but for the runtime and the model, which are the user's own. */
function withMeaning(bench, folder) {
  const env = bench.newHome();
  const cache = join(env.XDG_CACHE_HOME, "pagetools");
  mkdirSync(cache, { recursive: true });
  for (const name of ["runtime", "models"]) {
    const own = join(envPaths("pagetools", { suffix: "" }).cache, name);
    if (!existsSync(own))
      throw new CannotRun("The model is needed: run `pagetools index --embeddings` on any brain first.");
    symlinkSync(own, join(cache, name), "junction");
  }
  const product = bench.product(folder, env);
  return { ...product, launch: product.command("serve", folder, "--embeddings") };
}

async function* onSciFact(bench) {
  const { folder, pages, queries } = bench.scifactBrain();
  const { launch, search } = bench.product(folder);
  const byWords = await bench.start(launch);
  for (const { text } of queries) await search(byWords, text);

  const start = performance.now();
  const server = await bench.start(withMeaning(bench, folder).launch);
  // Calls now and then, as a client makes them, and the same again once all is embedded.
  const times = { search: { ours: [], idle: [] }, read: { ours: [], idle: [] } };
  for (let round = 0; await isEmbedding(server); round++) {
    await sleep(PAUSE_MILLISECONDS);
    const { text } = queries[round % queries.length];
    const { path } = pages[round % pages.length];
    times.search.ours.push(await timeOf(() => search(server, text)));
    times.read.ours.push(await timeOf(() => server.call("read_page", { path })));
  }
  const indexingTime = performance.now() - start;
  for (const [round] of times.search.ours.entries()) {
    await sleep(bench.size(100, 1));
    times.search.idle.push(await timeOf(() => search(server, queries[round % queries.length].text)));
    times.read.idle.push(
      await timeOf(() => server.call("read_page", { path: pages[round % pages.length].path })),
    );
  }

  const answers = [];
  for (const query of queries) answers.push({ query, paths: await search(server, query.text) });
  const sample = spread(queries, bench.size(100, 5));
  const medians = await mediansInTurn(bench.size(3), {
    meaning: () => medianTime(sample, ({ text }) => search(server, text)),
    words: () => medianTime(sample, ({ text }) => search(byWords, text)),
  });
  const added = (await server.residentBytes()) - (await byWords.residentBytes());
  await Promise.all([server.close(), byWords.close()]);

  yield row("nDCG@10 on SciFact", ndcgOf(answers), { unit: UNITS.score, target: atLeast(0.73) });
  yield row("Median search", medians.meaning, {
    versus: ["by words", medians.words],
    target: atMostTimes(3),
  });
  yield row("First indexing, by a server", indexingTime, { target: atMost(300_000, UNITS.time) });
  for (const [call, { ours, idle }] of Object.entries(times))
    yield row(`Median ${call} meanwhile`, median(ours), {
      versus: ["afterwards", median(idle)],
      target: atMostTimes(2),
    });
  yield row("Memory that it adds", added, { unit: UNITS.memory, target: atMost(150e6, UNITS.memory) });
}

async function isEmbedding(server) {
  const { text } = await server.call("search_pages", { query: "cell", limit: 1 });
  if (text.includes("by meaning failed")) throw new Error(text);
  return text.includes("not ready yet");
}

async function* onQuestions(bench) {
  const { folder, questions } = readQuestions(bench.options);
  if (bench.options.quick) return;
  const { command, launch } = withMeaning(bench, folder);
  await run(command("index", folder, "--embeddings"));
  const server = await bench.start(launch);
  while (await isEmbedding(server)) await sleep(100);
  const ours = await askQuestions(server, questions);
  const byWords = await askQuestions(await bench.start(bench.product(folder).launch), questions);
  const measures = { inTopThree: "the right page is in the top three", answered: "answered" };
  for (const [key, measure] of Object.entries(measures))
    yield row(`${questions.length} questions: ${measure}`, ours[key], {
      unit: UNITS.percent,
      versus: ["by words", byWords[key]],
      target: NO_WORSE,
    });
}
