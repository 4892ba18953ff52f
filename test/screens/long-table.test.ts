import { expect, test } from "vitest";
import { LIMITS } from "../../src/platform/limits.js";
import { open } from "../support/in-process.js";
import { screenOf } from "./sketch.js";

test("an ordinary table is shown whole up to the limit of rows", async () => {
  const rows = Array.from(
    { length: LIMITS.rowsInResult },
    (_, n) => `Customer ${n},${n * 7},City ${n % 300},2026-01-${10 + (n % 18)},${n * 3}`,
  );
  const brain = open({
    "orders.csv": ["name,amount,city,date,items", ...rows].join("\n"),
    "a.md": "```okf-view\nkind: rows\nof: orders.csv\nas: table\n```",
  });
  const [view] = (await screenOf(brain, { page: "a.md" })).page.body.parts;
  expect(view.groups[0].rows.length).toBe(rows.length);
  expect(view.isCut).toBe(false);
});
