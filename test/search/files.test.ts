import { expect, test } from "vitest";
import { open } from "../support/in-process.js";

test("a file is a hit like a page, under the same filters, and a row comes with its header", async () => {
  const notes = Object.fromEntries(["a", "b", "c"].map((name) => [`syrup ${name}.md`, "Syrup."]));
  const { text, paths } = open({ ...notes, "shop/stock.csv": "thing,count\nwax,1\nsyrup,3\n" });
  const reply = await text("search_pages", { query: "syrup" });
  expect(reply).toContain("Found 4 results");
  expect(reply).toMatch(/stock\.csv\).*\n.*thing.*count.*\n.*syrup.*3[^\n]*$/);
  expect(await paths("search_pages", { query: "syrup", prefix: "shop/" })).toEqual(["shop/stock.csv"]);
  expect(await paths("search_pages", { query: "wax", prefix: "syrup" })).toEqual([]);
});
