import fc from "fast-check";
import { expect, test } from "vitest";
import { makePage } from "../../src/brain/page.js";
import { parseToolPage } from "../../src/parser/tool/tool-page.js";
import { open } from "../support/in-process.js";

const BLOCK = "```tool\ninput: q (string, default=quokka)\nop: search_pages\narg: query = {{q}}\n```";
const toolWith = (body: string) =>
  open({ "a.md": "Quokka.\n", "tools/t.md": `---\ndescription: A tool.\n---\n${body}\n` });

test.for([
  `Say hello.\n\n%%\n${BLOCK}\n%%`,
  `Say hello. %% for later:\n\n${BLOCK}\n\nuntil here %%`,
  `Say hello.\n\n%%\n${BLOCK}\n<hr>\n%%`,
  `Say hello.\n\n<!--\n\n${BLOCK}\n\n-->`,
  `Say hello. <!-- for later:\n${BLOCK}\n<!-- a note -->\n-->`,
  `Say hello.\n<!--\n${BLOCK}\n--> <!--\n${BLOCK}\n-->`,
])("the block in %j neither runs nor reaches the model", async (body) => {
  expect((await toolWith(body).text("tool_t")).trim()).toBe("Say hello.");
});

test.for([
  `Be 100%% sure.\n\n${BLOCK}`,
  `Type \`%%\` here\n\n${BLOCK}\n\nand \`%%\` there.`,
  `Open with <!-- and go on.\n\n${BLOCK}\n\n\`\`\`mermaid\na --> b\n\`\`\`\n\n<!-- a note -->`,
  `%%\n${BLOCK}\n%%\n\n${BLOCK}`,
])("the block in %j runs", async (body) => {
  expect(await toolWith(body).text("tool_t")).toContain("(a.md");
});

test("a tool's blocks are the page's top-level fences, or else an error names the one that is in doubt", () => {
  const pieces = [
    ...["```tool\nwidget\n```", "~~~tool\nwidget\n~~~", " ```tool", "```", "````md", "````", "", "", "text"],
    ...["%%", "a %% b", "`%%`", "<!--", "a <!--", "-->", "<%", "%>", "$$", "{/*", "*/}", "<div>", "<Tabs>"],
    ...["- a", "  ```tool", "> ```tool", "!!! note", "[^a]: b", "[a]: b", "===", "|a|\n|-|", "    ```tool"],
  ];
  let [found, doubted] = [0, 0];
  const agree = (path: string, lines: string[]) => {
    const source = { path, area: { path: "", role: "content" }, modifiedAt: 0 } as const;
    const page = makePage(source, Buffer.from(lines.join("\n")));
    const diagnostics = [];
    const blocks = parseToolPage(page, diagnostics).sections.filter((section) => !("text" in section));
    const inDoubt = diagnostics.filter(({ code }) => code === "unclear-block");
    const fences = page.fences.filter(({ isTopLevel }) => isTopLevel);
    const linesOf = (ranges) => ranges.map(({ line }) => line).sort();
    expect(linesOf([...blocks, ...inDoubt])).toEqual(linesOf(fences));
    found += blocks.length;
    doubted += inDoubt.length;
  };
  const lines = fc.array(fc.constantFrom(...pieces), { maxLength: 12, size: "max" });
  fc.assert(fc.property(fc.constantFrom("tools/a.md", "tools/a.mdx"), lines, agree), {
    seed: 3,
    numRuns: 1_000,
  });
  expect(doubted).toBeGreaterThan(0);
  expect(doubted).toBeLessThan(found / 10);
});
