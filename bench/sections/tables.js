import { match } from "node:assert";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { range } from "es-toolkit";
import { atMostTimes, NO_SLOWER, row, UNITS } from "../rows.js";
import { run } from "../server.js";
import { mediansInTurn, timeOf } from "../timing.js";

export const title = "Rows of a CSV file";

const VIEW = "kind: rows\nof: sales.csv\ngroup-by: region\nsummary: sum(amount)\nas: count";

/** Prints the milliseconds that it took, so Python's start is not counted. */
const PYTHON = `
import collections, csv, sys, time
start = time.perf_counter()
sums = collections.Counter()
with open(sys.argv[1], newline="") as file:
    for row in csv.DictReader(file):
        sums[row["region"]] += float(row["amount"])
print((time.perf_counter() - start) * 1000)
`;

/** Nearly every amount is different, and some cells are quoted. */
function salesCsv(count) {
  const lines = range(count).map((index) => {
    const day = new Date(Date.UTC(2026, 0, 1 + (index % 365))).toJSON().slice(0, 10);
    const amount = (((index * 7_919) % 1_000_003) / 100).toFixed(2);
    return `${index},${day},Region ${index % 12},"Firm ${index % 997}, Ltd",${amount}\n`;
  });
  return `id,day,region,customer,amount\n${lines.join("")}`;
}

export async function* measure(bench) {
  const rowCount = bench.size(100_000, 2_000);
  bench.note(
    "Python reads with `csv.DictReader`. After a change, the file is read and parsed again. The large size is one run.",
  );

  const timesFor = async (count, rounds) => {
    const folder = bench.newFolder();
    const [file, text] = [join(folder, "sales.csv"), salesCsv(count)];
    writeFileSync(join(folder, "about.md"), "Sales.\n");
    writeFileSync(file, text);
    const server = await bench.start(bench.product(folder).launch);
    const ask = async () => {
      const answer = await server.call("query_pages", { view: VIEW });
      match(answer.text, new RegExp(`^\\*\\*${count}\\*\\* rows · sum\\(amount\\): [\\d.]+$`, "m"));
    };
    const times = await mediansInTurn(rounds, {
      changed(round) {
        writeFileSync(file, text.replace("Firm 0", `Firm ${round}`));
        return timeOf(ask);
      },
      unchanged: () => timeOf(ask),
      python: () =>
        run({ command: "python3", args: ["-c", PYTHON, file], env: bench.newHome() }).then(Number, () => {}),
    });
    await server.close();
    return { ...times, python: times.python || undefined };
  };
  const measureOf = (count) => `A grouped sum over ${UNITS.count(count)} rows`;

  const small = await timesFor(rowCount, bench.size(5));
  const versus = ["Python's csv", small.python];
  yield row(measureOf(rowCount), small.unchanged, { versus, target: NO_SLOWER });
  yield row("The same, just after the file changed", small.changed, { versus, target: NO_SLOWER });
  const large = await timesFor(10 * rowCount, 1);
  for (const [key, measure] of [
    ["unchanged", measureOf(10 * rowCount)],
    ["changed", "The same, just after the file changed"],
  ])
    yield row(measure, large[key], {
      versus: [`${UNITS.count(rowCount)} rows`, small[key]],
      target: atMostTimes(12),
    });
}
