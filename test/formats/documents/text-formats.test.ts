import { expect, test } from "vitest";
import { paragraphs, read, textOf } from "./read.js";

test("a notebook has its prose, code and outputs, without pictures or colours", async () => {
  const outputs = [
    { text: ["10%\r100%\n", "\u001b[31mdone\u001b[0m\n"] },
    { data: { "image/png": "AAAA", "text/plain": "<Figure>" } },
    { ename: "KeyError", evalue: "'x'" },
  ];
  const cells = [
    { cell_type: "markdown", source: ["# Churn\n", "![plot](data:image/png;base64,AAAA)\n", "~~~\nopen"] },
    { cell_type: "code", source: "print('```')", outputs },
  ];
  expect(
    await textOf("ipynb", JSON.stringify({ cells, metadata: { language_info: { name: "python" } } })),
  ).toBe(
    paragraphs(
      "# Churn\n![plot]()\n~~~\nopen\n~~~",
      "````python\nprint('```')\n````",
      ...["100%\ndone", "<Figure>", "KeyError: 'x'"].map((text) => `\`\`\`output\n${text}\n\`\`\``),
    ),
  );
});

test("a canvas has its cards by group, and its arrows", async () => {
  const at = (y: number, size = 10) => ({ x: 0, y, width: size, height: size });
  const nodes = [
    { id: "file", type: "file", file: "plans/Launch.md", subpath: "#Risks", ...at(110) },
    { id: "group", type: "group", label: "Later", ...at(100, 50) },
    { id: "text", type: "text", text: "## **Ask** legal\nsoon", ...at(500) },
  ];
  const edges = [{ fromNode: "text", toNode: "file", label: "blocks" }];
  expect(await textOf("canvas", JSON.stringify({ nodes, edges }))).toBe(
    paragraphs(
      "## **Ask** legal\nsoon",
      "# Later",
      "[[plans/Launch.md#Risks]]",
      "# Connections",
      "- Ask legal → Launch.md: blocks",
    ),
  );
});

test("a text file stays as it was typed, in UTF-16 too", async () => {
  expect(await textOf("txt", Buffer.from("\ufeff# café\r\n\t\u001b[32m[[a]] *\r\n", "utf16le"))).toBe(
    "```text\n# café\n\t[[a]] *\n```",
  );
  expect(await read("txt", Buffer.from("café", "latin1"))).toMatchObject({
    notes: [expect.stringContaining("UTF-8")],
  });
});

test("HTML has its headings, lists and tables, in the encoding that it states, and nothing that runs or loads", async () => {
  const html = `<meta charset="windows-1252"><title>Menu</title><style>p{}</style><script>alert(1)</script>
    <h2>Café</h2><!-- draft --><p hidden>Old</p>
    <p><img src="https://example.com/a.png" alt="Logo"> <a href="javascript:x()">run</a> <a href="https://example.com/">web</a>
    <ol start="0"><li>Tea<ul><li>Green</ul></ol>
    <table><caption>Prices</caption><tr><td>Item<td>Price<tr><td>Tea<td>2</table>`;
  expect(await textOf("html", Buffer.from(html, "latin1"))).toBe(
    paragraphs(
      "Menu",
      "## Café",
      "Logo run [web](https://example.com/)",
      "0. Tea",
      "   - Green",
      "Prices",
      "| Item | Price |\n| --- | --- |\n| Tea | 2 |",
    ),
  );
});

test("a table that lays out a web page leaves its content as it is", async () => {
  const html = "<table><tr><td><h1>News</h1><table><tr><th>A<th>B<tr><td>1<td>2</table></table>";
  expect(await textOf("html", html)).toBe(paragraphs("# News", "| A | B |\n| --- | --- |\n| 1 | 2 |"));
});
