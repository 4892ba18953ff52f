import { ok } from "node:assert";
import { mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Prose } from "../brains/prose.js";
import { makePdf } from "../pdf.js";
import { atLeast, atMost, atMostTimes, row, UNITS } from "../rows.js";
import { mediansInTurn, timeOf } from "../timing.js";

export const title = "PDFs among the pages of a generated brain";

const PAGES_IN_PDF = 10;
const LINES_ON_PAGE = 50;
const STILL_READING = /still being read/;

export async function* measure(bench) {
  const plain = bench.generatedBrain();
  const { folder, pages } = bench.generatedBrain();
  const count = bench.size(200, 5);
  writePdfs(join(folder, "wiki/reports"), count);
  const rounds = bench.size(15);
  bench.note(
    `${count} PDFs of ${PAGES_IN_PDF} pages of ${LINES_ON_PAGE} lines, among ${pages.length} pages.`,
  );
  bench.note(
    `Medians of ${rounds} cold runs to \`tools/list\`, taken in turn. Two like brains differ by some 5%.`,
  );

  const toList = (brain) =>
    bench.timeToAnswer(bench.product(brain).launch, ({ client }) => client.listTools());
  const list = await mediansInTurn(rounds, { ours: () => toList(folder), plain: () => toList(plain.folder) });
  yield row("Spawn to tools/list", list.ours, {
    versus: ["without the PDFs", list.plain],
    target: atMostTimes(1.05),
  });

  const home = bench.newHome();
  const { launch } = bench.product(folder, home);
  const toAllRead = async () => {
    const { time, server } = await bench.startUntil(launch, (one) => searchable(one, home, count));
    const read = await timeOf(() =>
      server.call("read_page", { path: "wiki/reports/0.pdf", section: "Page 3" }),
    );
    await server.close();
    return { time, read };
  };
  const cold = await toAllRead();
  yield row("Spawn until all are searched, cold", cold.time);
  yield row("PDF pages a second, over all of that time", (count * PAGES_IN_PDF * 1_000) / cold.time, {
    unit: UNITS.count,
    target: atLeast(100),
  });

  const before = extractionsIn(home);
  ok(before.length === count, "Each PDF should have left one file in the cache.");
  const warm = await toAllRead();
  yield row("Spawn until all are searched, warm cache", warm.time);
  yield row("PDFs extracted, warm cache", extractionsIn(home).filter((one) => !before.includes(one)).length, {
    unit: UNITS.count,
    target: atMost(0),
  });
  yield row("read_page of one page of a PDF", warm.read);
}

function writePdfs(folder, count) {
  const prose = new Prose(20_260_101);
  const line = () =>
    prose
      .several(20, 20, () => prose.word())
      .join(" ")
      .slice(0, 90);
  const page = () => prose.several(LINES_ON_PAGE, LINES_ON_PAGE, line).join("\n");
  mkdirSync(folder);
  for (let index = 0; index < count; index++) {
    const pages = [...prose.several(PAGES_IN_PDF - 1, PAGES_IN_PDF - 1, page), `Colophon\n${page()}`];
    writeFileSync(join(folder, `${index}.pdf`), makePdf(pages));
  }
}

/** It watches the cache, as a stream of searches would take a core from the work that is timed. */
async function searchable(server, home, count) {
  const search = async () => (await server.call("search_pages", { query: "colophon" })).text;
  let text = await search();
  const deadline = Date.now() + 600_000;
  while (STILL_READING.test(text)) {
    ok(Date.now() < deadline, text);
    await setTimeout(100);
    if (extractionsIn(home).length === count) text = await search();
  }
  ok(text.includes(".pdf"), text);
}

/** An extraction writes its file in the cache anew, so each name comes with its time. */
function extractionsIn({ XDG_CACHE_HOME: cache }) {
  return readdirSync(cache, { recursive: true })
    .filter((name) => /pdf-[\da-f]{64}$/.test(name))
    .map((name) => `${name} ${statSync(join(cache, name)).mtimeMs}`);
}
