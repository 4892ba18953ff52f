import { expect, test } from "vitest";
import { readGrid } from "../../src/formats/data.js";

const read = (source: string | Buffer<ArrayBuffer>) => readGrid(Buffer.from(source), false);
const CLEAN = "item,count\njars,4\nlids,9\n";

test.each([
  ["a byte-order mark and CRLF", `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`],
  ["UTF-16 and tabs", Buffer.from(`\uFEFF${CLEAN.replaceAll(",", "\t")}`, "utf16le")],
  ["semicolons and empty rows", "item;count\n\njars;4\n;\nlids;9\n \n"],
  ["Excel's line on the separator", "sep=;\nitem;count\njars;4\nlids;9"],
  ["a padded title", `Stock in March,\n,\n${CLEAN}`],
  ["a bare title above semicolons", "Stock\n\nitem;count\njars;4\nlids;9\n"],
  ["a comma in a title above semicolons", "Stock, March\nitem;count\njars;4\nlids;9\n"],
  ["blanks before quotes", 'item, count\n"jars", "4"\nlids, 9\n'],
  ["a row of units", "item,count\n,pcs\njars,4\nlids,9\n"],
  ["a labelled row of units", "item,count\nUnit,[1000]\njars,4\nlids,9\n"],
  ["a row of totals", `${CLEAN}Total,13\n`],
  ["comments above it", `# Stock\n# counted by Ada, Bo, Cy\n${CLEAN}`],
  ["its header again, as two joined files have", "item,count\njars,4\nitem,count\nlids,9\n"],
  ["subtotals", "item,count\njars,4\nSubtotal,4\nlids,9\nSubtotal,9\nTotal,13\n"],
  ["Excel's subtotals", "item,count\njars,4\njars Total,4\nlids,9\nlids Total,9\nGrand Total,13\n"],
  ["a source below its totals", `${CLEAN}Total items,13\nSource: the stock count,\n`],
])("a file with %s has the rows of a clean one", async (_, source) => {
  expect(await read(source)).toMatchObject({
    headers: ["item", "count"],
    rows: [
      ["jars", "4"],
      ["lids", "9"],
    ],
  });
});

test.each([
  ["the details of an export", "Made by,Ada\nDay,2026-03-01\n\na,b,c\nx,1,2\ny,3,4\n", ["a", "b", "c"]],
  ["a row of group names", "Item,Stock,\na,b,c\nx,1,2\ny,3,4\n", ["a", "b", "c"]],
  ["an unnamed first column", ",b\nx,1\ny,3\n", ["", "b"]],
  ["years as names", "region,2025,2026\nEast,1,2\nWest,3,4\n", ["region", "2025", "2026"]],
  ["a comma in every line", "a;b, net;c;\nx;1,5;1\ny;2,5;2\n", ["a", "b, net", "c"]],
  ["a gap in the names", "a,,c\nx,y,z\nu,v,w\n", ["a", "", "c"]],
])("the header is found with %s", async (_, source, headers) => {
  expect(await read(source)).toMatchObject({ headers, rows: { length: 2 } });
});

test.each([
  ["a,b,c\nm/s,EUR,-\n1,2,3\n", 1, ["The units in line 2 are left out."]],
  ["day,b,c\n,°C,%\n2026-03-01,2,3\n", 1, ["The units in line 2 are left out."]],
  ["a,b,c\nN/A,n/a,-\n1,2,3\n", 2, []],
  ["item,size\ncap,m\njar,4\n", 2, []],
  ["item,unit\n,kg\njar,g\n", 2, []],
  ["a,b\n5,kg\n1,2\n", 2, []],
  ["year,revenue\n(unknown),(not disclosed)\n2020,4\n", 2, []],
  ["size,stock\nL,\n8,3\n", 2, []],
  ["a,b\n(kg),[EUR]\n1,2\n", 1, ["The units in line 2 are left out."]],
])("only what names units and nothing else is no row: %j", async (source, length, notes) => {
  expect(await read(source)).toMatchObject({ rows: { length }, notes });
});

test("digits in groups with dots stay as typed, since they may be an address", async () => {
  expect((await read("host;address\na;192.168.100.200\n")).rows).toEqual([["a", "192.168.100.200"]]);
});

test("a row knows its line, also below a quoted line end", async () => {
  const { rows, lines } = await read('a,b\n"x, ""y""\nz",1\n\nw,2\n');
  expect([rows[0][0], lines]).toEqual(['x, "y"\nz', [2, 5]]);
});

test("a tab-separated file needs no doubled quotes, and a last row named Total may be data", async () => {
  expect((await read('a\tb\n"Hi" she said\t1\nx\t2\nTotal\t9\n')).rows).toEqual([
    ['"Hi" she said', "1"],
    ["x", "2"],
    ["Total", "9"],
  ]);
});

test("a number with two readings follows the clear ones, and is named where there are none", async () => {
  const column = async (source: string) => (await read(source)).rows.map((row) => row[1]);
  expect(await column("a;b\nx;3,5\ny;1,234\nz;1.234\n")).toEqual([3.5, 1.234, 1234]);
  expect(await column("a;b\nx;3.5\ny;1,234\n")).toEqual(["3.5", "1,234"]);
  expect((await read("a;b\nx;1,234\n")).notes).toEqual([
    "`1,234` in `b` has two readings, and is taken to have decimals.",
  ]);
});

test.each([
  [Buffer.from("a,b\nx,1\nMüller,2\n", "latin1"), "is not in UTF-8, as line 3 shows"],
  [Buffer.from(CLEAN, "utf16le"), "is not in UTF-8"],
  ["jars,4\nlids,9\n", "has no clear header: line 1 holds `4`"],
  ['a,b\nx,1\n"y,2\nz,3\n', "a quote in line 3 is not closed"],
])("a file that cannot be read is refused with the cause (%#)", async (source, cause) => {
  await expect(read(source)).rejects.toThrow(cause);
});

test("a long file gives others their turn, and keeps its rows and lines across the pauses", async () => {
  const source = `a,b\n${`"one\n${"x".repeat(200)}\nthree",1\n`.repeat(10_000)}`;
  let turns = 0;
  let counting = setImmediate(function count() {
    turns++;
    counting = setImmediate(count);
  });
  await read(CLEAN);
  turns = 0;
  const { rows, lines } = await read(source).finally(() => clearImmediate(counting));
  expect([rows.length, lines.at(-1), new Set(rows.map(String)).size]).toEqual([10_000, 29_999, 1]);
  expect(turns).toBeGreaterThan(3);
  await expect(read(`${source}"open,2\nx,3\n`)).rejects.toThrow("line 30,002");
  expect((await readGrid(Buffer.from(`${CLEAN}"cut\nin a quo`), true)).rows).toHaveLength(2);
});
