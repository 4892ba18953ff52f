import { expect, test } from "vitest";
import { drawingText, makePptx, makeXlsx, shape } from "../formats/documents/make.js";
import { open } from "../support/in-process.js";

test("a hit below a document's heading names its slide too, in a form that read_page takes", async () => {
  const slide = (title: string, text: string) => ({
    shapes: shape(drawingText(title), "title") + shape(drawingText(text)),
  });
  const { text } = open({
    "a.md": "",
    "deck.pptx": makePptx([slide("Plan", "Roofs"), slide("Plan", "Walls")]),
  });
  expect(await text("read_page", { path: "deck.pptx", section: "Slide 2#Plan" })).toContain("Walls");
  for (const search of [{ query: "walls" }, { pattern: "Walls" }])
    expect(await text("search_pages", search)).toContain('section "Slide 2#Plan"');
});

test("a note on a sheet names it, and a second table in it is named", async () => {
  const rows = [["item", "count"], ["jars", 4], ["lids", 9], [], ["site", "rent"], ["north", 700]];
  const { text } = open({ "a.md": "", "b.xlsx": makeXlsx({ Stock: rows }) });
  expect(await text("query_pages", { view: "kind: rows\nof: b.xlsx\nas: count" })).toContain(
    "`b.xlsx#Stock`: Another table may start in row 5",
  );
});
