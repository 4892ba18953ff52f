import { availableParallelism, cpus, loadavg, release, totalmem, type } from "node:os";

const HEADINGS = {
  measure: "Measure",
  ours: "pagetools",
  other: "Compared with",
  target: "Target",
  result: "Result",
};

export function describeMachine() {
  return [
    `${cpus()[0]?.model.trim()}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB`,
    `${type()} ${release()}`,
    `Node ${process.versions.node}`,
    `load average ${loadavg()[0].toFixed(1)} at the start`,
  ].join("; ");
}

/** Markdown that also reads well on a terminal. */
export function formatSection(title, rows, notes) {
  const columns = Object.keys(HEADINGS).map((key) => ({
    key,
    width: Math.max(...[HEADINGS, ...rows].map((row) => row[key].length)),
  }));
  const line = (cellOf) => `| ${columns.map(cellOf).join(" | ")} |`;
  const lineOf = (row) => line(({ key, width }) => row[key].padEnd(width));
  const table = [lineOf(HEADINGS), line(({ width }) => "-".repeat(width)), ...rows.map(lineOf)];
  return [`## ${title}`, table.join("\n"), notes.map((note) => `- ${note}`).join("\n")]
    .join("\n\n")
    .trimEnd();
}

export function summarize(rows) {
  const counts = ["met", "MISSED", "not run", "FAILED"].map(
    (outcome) => `${rows.filter(({ result }) => result === outcome).length} ${outcome.toLowerCase()}`,
  );
  return `${counts.join(", ")}.`;
}
