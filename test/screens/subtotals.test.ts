import { expect, test } from "vitest";
import { writeFiles } from "../support/folders.js";
import { open } from "../support/in-process.js";
import { screenOf } from "./sketch.js";

const deal = (price: string, took: string) => `---\nprice: "${price}"\ntook: ${took}\n---`;
const DEALS = {
  "d/a.md": deal("$1,000", "1 hour"),
  "d/b.md": deal("$82,111", "90 minutes"),
  "d/c.md": deal("$5", "2 hours"),
};

async function subtotalsOf(brain, request, view, rows) {
  const subtotals = await screenOf(brain, { ...request, subtotals: { view: view.summary.key, rows } });
  return subtotals.map((figures) => figures.map(({ text }) => text));
}

test("some rows of a view are summed up as all are, and not once the view has changed", async () => {
  const brain = open({ ...DEALS, "a.md": "```okf-view\nunder: d\nsummary: sum(price), sum(took)\n```" });
  const request = { page: "a.md" };
  const [view] = (await screenOf(brain, request)).page.body.parts;
  expect(await subtotalsOf(brain, request, view, [[1], [0, 2]])).toEqual([
    ["$82,111", "1 hour, 30 minutes"],
    ["$1,005", "3 hours"],
  ]);
  writeFiles(brain.folder, { "d/aa.md": deal("$7", "1 hour") });
  expect(await subtotalsOf(brain, request, view, [[1]])).toEqual([]);
});

test("a base's own formula sums up some rows, and its figures cover what its limit keeps", async () => {
  const base = `summaries: { Double: values.length * 2 }
views:
  - { type: table, name: All, limit: 2, order: [file.name, price], summaries: { price: Double } }`;
  const brain = open({ ...DEALS, "a.base": base, "z.md": "[[a.base]]" });
  const request = { page: "a.base" };
  const [view] = (await screenOf(brain, request)).page.body.parts;
  expect([view.total, view.summary.covers]).toEqual([4, 2]);
  expect(await subtotalsOf(brain, request, view, [[0]])).toEqual([["2"]]);
});
