import { expect, test } from "vitest";
import { makeFolder, toolPage } from "../support/folders.js";
import { stepsPage } from "../support/tool-pages.js";
import { FILES, TOOL } from "./brain.js";
import { applyEdits, startEditor, textIn } from "./editor.js";

const BOOK = "wiki/tools/book.md";
const book = toolPage("input: plan (enum: fleet|starter)\nview:\nwhere: plan = {{plan}}");
const start = () =>
  startEditor(makeFolder({ ...FILES, [BOOK]: book, "wiki/data/stock.csv": "Item,Shelf\njars,B4\n" }));
const TOP = { block: "name: top\nview:\nunder: customers\nformula: margin = arr" };

test("steps, used tools, data files and their fields are completed", async () => {
  const editor = await start();
  const cases = [
    stepsPage(TOP, "See {{‹|top›}}"),
    stepsPage("See {{‹to|today›}}", TOP),
    stepsPage(TOP, { block: "view:\nwhere: a in {{top.‹mar|margin›" }),
    stepsPage(TOP, "{{top.‹owner.te|owner.team›}}"),
    toolPage("view:\nkind: rows\nof: ‹sto|data/stock.csv›"),
    toolPage("view:\nkind: rows\nof: stock.csv\nfill: ‹sh|Shelf›"),
    toolPage("view:\nkind: rows\nof: stock.csv\nwhere: shelf = ‹|B4›"),
    toolPage("view:\ngroup-by: status\nhaving: count > 1 and ‹su|sum›"),
    toolPage("view:\nof: acme\nfollow: ‹ow|owner›"),
    toolPage("view:\nof: acme\nfollow: links\nwhere: ‹dep|depth›"),
    toolPage("op: read_page\narg: path = [acme, ‹ze|zenith›"),
    toolPage("use: ‹|tool_book›"),
    toolPage("use: tool_book\narg: ‹|plan = ›"),
    toolPage("use: tool_book\narg: plan = ‹s|starter›"),
  ];
  for (const text of cases) {
    const [typed, meant] = ["$1‸", "$2"].map((side) => text.replace(/‹(.*?)\|(.*?)›/, side));
    const first = (await editor.ask("completion", TOOL, typed))?.items[0];
    expect.soft(first && applyEdits(typed.replace("‸", ""), [first.textEdit]), typed).toBe(meant);
  }
});

test("a placeholder leads to its step and back, and a `use` to its tool and inputs", async () => {
  const editor = await start();
  const page = stepsPage(TOP, "{{top}} {{top.a‸rr}}");
  const textsAt = (places) => places.map(({ range }) => textIn(page.replace("‸", ""), range));
  expect(textsAt(await editor.ask("definition", TOOL, page))).toEqual(["top"]);
  const uses = await editor.ask("references", TOOL, page, { context: { includeDeclaration: false } });
  expect(textsAt(uses)).toEqual(["{{top}}", "{{top.arr}}"]);

  const [tool] = await editor.ask("definition", TOOL, toolPage("use: tool_b‸ook"));
  expect(tool.uri).toBe(editor.uriOf(BOOK));
  const [input] = await editor.ask("definition", TOOL, toolPage("use: book\narg: pl‸an = fleet"));
  expect([input.uri, textIn(book, input.range)]).toEqual([editor.uriOf(BOOK), "plan"]);
  const { contents } = await editor.ask("hover", TOOL, toolPage("use: tool_b‸ook"));
  expect(contents.value).toContain("tool_book(plan: fleet|starter)");
});
