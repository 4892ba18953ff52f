import { expect, test } from "vitest";
import { toolPage } from "../support/folders.js";
import { open, pathsIn } from "../support/in-process.js";

const CARE = "Feed the bees syrup before the frost, then wrap each hive and check its entrance every week.";
const FILES = {
  "care.md": `# Hive care\n\n${CARE} Ask [[Ada]].\n`,
  "old/care copy.md": `---\nstatus: old\n---\n# Hive care\n\n${CARE.replace("bees", "**bees**")} Ask Bo.\n`,
  "winter.md": "# Winter\n\nBees need syrup when frost comes to the hive.\n",
  "Ada.md": "Lives in Leeds.\n",
  "index.md": "Start [here](care.md).\n",
  "rota.md": "Mondays: [her](Ada.md).\n",
  "tax.md": "# Tax\n\nFile the return in May.\n",
  "stock.csv": "thing,count\nsyrup,3\nfrost guard for a hive,2\n",
  "tools/related.md": toolPage("input: page\nop: search_pages\narg: like = {{page}}\narg: limit = 1"),
};

test("pages like one are found by its words and its links, and near copies are marked", async () => {
  const text = await open(FILES).text("search_pages", { like: "care.md" });
  const paths = pathsIn(text);
  expect(paths[0]).toBe("old/care copy.md");
  expect(paths).toEqual(expect.arrayContaining(["winter.md", "Ada.md", "index.md", "rota.md"]));
  expect(paths).not.toContain("care.md");
  expect(paths).not.toContain("tax.md");
  expect(text.split("\n").filter((line) => line.includes("near copy"))).toEqual([
    expect.stringContaining("care copy.md"),
  ]);
  expect(text).toContain("line 3: Bees need syrup");
});

test("like takes a file, filters and a tool's input, and goes without a query", async () => {
  const { paths, text, refusal } = open(FILES);
  expect(await paths("search_pages", { like: "stock.csv", prefix: "win" })).toEqual(["winter.md"]);
  expect(await text("tool_related", { page: "care.md" })).toContain("near copy");
  expect(await text("search_pages", { like: "tax", query: "" })).toBe("No page is like `tax.md`.");
  expect(await refusal("search_pages", { like: "wintr" })).toContain("winter.md");
  expect(await refusal("search_pages", { like: "tax", query: "bees" })).toContain("goes without `query`");
  expect(await refusal("search_pages", { like: " " })).toContain("Give `query`, `like` or `pattern`");
});
