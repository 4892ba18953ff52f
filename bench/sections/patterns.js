import { equal } from "node:assert";
import { atMostTimes, NO_SLOWER, row, UNITS } from "../rows.js";
import { run } from "../server.js";
import { mediansInTurn, timeOf } from "../timing.js";

export const title = "Exact text";

/** From a rare word to what most pages have. */
const PATTERNS = ["TODO|FIXME", "(?i)\\bdeprecated\\b", "\\d{4}-\\d{2}-\\d{2}", "https?://\\S+"];

export async function* measure(bench) {
  const hasRg = (await bench.peer("rg")) !== undefined;
  bench.note("Here it is `rg --count` with the same pattern, and both must count the same lines.");
  const compare = async (brain) => timesOn(bench, brain.folder, hasRg);
  const rowsOf = (name, times, target) =>
    times.map(({ pattern, ours, rg }) =>
      row(`\`${pattern.replaceAll("|", "\\|")}\`, ${name}`, ours, { versus: ["rg", rg], target }),
    );

  yield* rowsOf("5,000 pages", await compare(bench.generatedBrain()), NO_SLOWER);
  const tenth = await compare(bench.manualsBrain(bench.size(2_500, 30)));
  const brain = bench.manualsBrain(bench.size(25_000, 300));
  const whole = await compare(brain);
  yield* rowsOf(`${UNITS.count(brain.pages.length)} long pages`, whole, atMostTimes(3));
  const total = (times) => times.reduce((sum, { ours }) => sum + ours, 0);
  yield row("All four, at ten times the size", total(whole), {
    versus: ["a tenth", total(tenth)],
    target: atMostTimes(12),
  });
}

async function timesOn(bench, folder, hasRg) {
  const env = bench.newHome();
  const server = await bench.start(bench.product(folder).launch);
  // Once this answers, no index is being built beside the timed calls.
  await server.call("search_pages", { query: "the" });
  const times = [];
  for (const pattern of PATTERNS) {
    const count = async () => {
      const { text } = await server.call("search_pages", { pattern });
      return Number(/^Found ([\d,]+) line/.exec(text)?.[1].replaceAll(",", "") ?? 0);
    };
    const countWithRg = async () => {
      // It exits with 1 when nothing matches.
      const output = await run({ command: "rg", args: ["-cI", "--", pattern, folder], env }).catch(() => "");
      return output.split("\n").reduce((sum, line) => sum + Number(line), 0);
    };
    const lines = await count();
    if (hasRg) equal(lines, await countWithRg(), pattern);
    const { ours, whole, spawn } = await mediansInTurn(bench.size(5), {
      ours: () => timeOf(count),
      whole: hasRg ? () => timeOf(countWithRg) : undefined,
      spawn: () => timeOf(() => run({ command: "true", args: [], env })),
    });
    times.push({ pattern, ours, rg: whole && whole - spawn });
  }
  await server.close();
  return times;
}
