// Measures the product and its peers side by side, and prints a table. `npm run bench -- --help` lists the flags.
//
// A section is a file in sections/ that exports a `title` and `async function* measure(bench)`.
// It gets a Workbench (workbench.js) and yields rows (rows.js).
import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { Command, Option } from "commander";
import envPaths from "env-paths";
import { describeMachine, formatSection, summarize } from "./report.js";
import { failure } from "./rows.js";
import { CannotRun, Workbench } from "./workbench.js";

const SECTIONS = readdirSync(new URL("sections", import.meta.url)).map((file) => basename(file, ".js"));

const options = new Command("npm run bench --")
  .addOption(new Option("--only <sections...>", "run just these").choices(SECTIONS))
  .addOption(new Option("--scifact <folder>", "SciFact in the BEIR layout").env("BENCH_SCIFACT"))
  .addOption(
    new Option(
      "--questions <folder>",
      "pages/, and questions.jsonl with each one's text, page and answer",
    ).env("BENCH_QUESTIONS"),
  )
  .option("--manuals <folders...>", "real long pages, which are repeated to make a large brain")
  .addOption(
    new Option("--cli <file>", "the dist/cli.js of another build, to measure that one").default(
      fileURLToPath(new URL("../dist/cli.js", import.meta.url)),
      "this build's",
    ),
  )
  .addOption(
    new Option("--qmd-node <program>", "the Node 24 that runs qmd")
      .env("BENCH_QMD_NODE")
      .default(process.execPath, "this Node"),
  )
  .addOption(
    new Option("--peers <folder>", "where the npm peers are installed and kept")
      .env("BENCH_PEERS")
      .default(envPaths("pagetools-bench", { suffix: "" }).cache),
  )
  .option("--quick", "small brains and single runs, to check the harness; the figures mean nothing")
  .parse()
  .opts();

async function rowsOf({ measure }) {
  const bench = new Workbench(options);
  const interrupt = () => bench.close().finally(() => process.exit(130));
  process.once("SIGINT", interrupt);
  const rows = [];
  try {
    for await (const row of measure(bench)) rows.push(row);
  } catch (error) {
    if (error instanceof CannotRun) bench.note(error.message);
    else console.error(error);
    rows.push(failure(error instanceof CannotRun ? "not run" : "FAILED"));
  } finally {
    await bench.close();
    process.off("SIGINT", interrupt);
  }
  return { rows, notes: bench.notes };
}

console.log(describeMachine());
if (options.quick) console.log("This is a quick run at a small size, so its figures mean nothing.");
const allRows = [];
for (const name of options.only ?? SECTIONS) {
  console.error(`\nMeasuring ${name}…`);
  const section = await import(`./sections/${name}.js`);
  const { rows, notes } = await rowsOf(section);
  console.log(`\n${formatSection(section.title, rows, notes)}`);
  allRows.push(...rows);
}
console.log(`\n${summarize(allRows)} The run took ${Math.round(process.uptime())} s.`);
process.exitCode = allRows.some(({ result }) => result === "FAILED") ? 1 : 0;
