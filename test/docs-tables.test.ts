import { expect, test } from "vitest";
import { policySchema } from "../src/brain/policy.js";
import { settingsSchema } from "../src/brain/settings.js";
import { serveCommand } from "../src/cli/serve.js";
import { CODE_LIMITS } from "../src/code-tools/limits.js";
import { DOCUMENT_LIMITS } from "../src/formats/limits.js";
import { VIEW_KEYS } from "../src/parser/view/view.js";
import { LIMITS } from "../src/platform/limits.js";
import { formatNumber } from "../src/platform/text.js";
import { ROW_KINDS } from "../src/query/rows/kinds.js";
import { code, expectGenerated, readDoc, table } from "./support/manual.js";
import { runCommand } from "./support/run-command.js";

test("the manual lists every flag of serve", async () => {
  const rows = serveCommand.options.map(({ flags, description }) => [code(flags), description]);
  await expectGenerated("docs/commands.md", { Flags: table(["Flag", "Does"], rows) });
});

test("the manual lists every key of a view", async () => {
  const rows = [...VIEW_KEYS].map(([key, meaning]) => [code(key), meaning]);
  await expectGenerated("docs/views.md", { Keys: table(["Key", "Meaning"], rows) });
});

test("every command, setting, key of the policy and kind of row has a row in its table", async () => {
  const { stdout } = await runCommand(["--help"]);
  const commands = stdout.match(/(?<=^ {2})(?!help)[a-z]+/gm);
  expect(commands).toContain("serve");
  const names = {
    commands,
    brain: Object.keys(settingsSchema.shape),
    access: Object.keys(policySchema.shape).filter((key) => key !== "$schema"),
    views: [...ROW_KINDS.keys()],
  };
  for (const [page, wanted] of Object.entries(names))
    expect(readDoc(`docs/${page}.md`).match(/(?<=^\| `)[\w$]+/gm)).toEqual(expect.arrayContaining(wanted));
});

/** A name in braces is a key of `LIMITS`, or with a prefix of `DOCUMENT_LIMITS` or `CODE_LIMITS`. */
const LIMIT_ROWS = {
  Pages: {
    "A page": "{pageBytes}. Past about 100,000 links or list items, the rest of its markup is not read.",
    "Pages in a brain": "{pages}. Past that, only prompt tools and reading by path work.",
    "Front matter": "{frontMatterBytes} with aliases expanded, 64 levels",
    "Nesting in a page": "50 lists or 100 quotes",
    "Embeds in a page":
      "{embedDepth} deep; {embedsInPage}, with their views; none is begun after {embeddedCharacters}",
    "Views, bases or Dataview fences in a page": "{viewsInPage}; {inlineQueriesInPage} inline queries",
    "A schema": "{schemaBytes}, and 2 s on one page",
    "A skill": "{skillFiles} files, {skillBytes}",
  },
  "Tools and queries": {
    Tools: "{tools}, with names of {toolNameCharacters}",
    "A tool page":
      "{toolPageBytes}, 10,000 lines, about 3,000 lines of text and list markers, 16 levels of lists and quotes",
    "A tool": "{instructionBytes} of instructions, 50 inputs, {steps} steps",
    "Tools that use tools": "{toolDepth} deep, {toolBlocks} blocks in all",
    "A view": "{viewCharacters}; {conditions} each of conditions, columns, formulas, sort keys and summaries",
    "A formula or a Dataview query":
      "{formulaCharacters}; {formulaDepth} operations in a chain, in Dataview {queryDepth}; lambdas {lambdaDepth} deep",
    "Brackets, filters and lists": "{nesting} deep",
    "What a formula makes": "{textCharacters}, or {listItems} items",
    "A dotted path; a glob in `of`": "500 links; 300 characters with 4 wildcards",
    "A base": "{baseCharacters} with aliases expanded, {baseEntries} entries in a list or map",
    Work: "{callSteps} steps for a call, {rowSteps} for a formula on one row",
    Arguments:
      "{argumentCharacters}; a query or pattern {queryCharacters}; {wordings} other wordings; {pagesInRead} paths to read",
    "A result": "{resultBytes}, cut at a row or line, with a way to get the rest",
    "Rows in the studio or the widget":
      "{rowsInResult}, or {shownRowsCharacters} as JSON. Totals cover all rows.",
  },
  Files: {
    "A data file": "{dataFileBytes}, YAML {yamlFileBytes}; {dataRows} rows",
    "A picture": "{pictureBytes}, 8,000 pixels a side",
    "A document":
      "{document.fileMegabytes}; {document.cells} cells; {document.characters}, and {document.paragraphCharacters} in a paragraph",
    "An office file's XML":
      "{document.unpackedMegabytes} unpacked, {document.nesting} deep, {document.xmlElements} elements besides its rows",
    HTML: "{document.htmlMegabytes}, {document.htmlTags} tags",
    "A notebook or canvas": "{document.jsonValues} values",
    "Reading a document":
      "{document.seconds}, {document.heapMegabytes} of heap, {document.pdfMegabytes} for a PDF's decoder",
  },
  "Code tools": {
    Time: "A call {code.callSeconds} by default, loading {code.loadSeconds}, `npm install` {code.installSeconds}",
    "A call's arguments, output and result": "{code.transferBytes} each",
    "Calls to one tool at once": "{code.callsAtOnce}; more wait",
    "Nodes in one answer": "{code.nodeBytes}",
    "`scrapeUrl`": "{code.scrapeBytes}, {code.scrapeSeconds}, {code.redirects} redirects",
    "`summarize`": "The first {code.summarizedCharacters}",
    "A log": "{code.logLinesInCall} entries a call, of {code.logLineCharacters}",
  },
};

function withUnit(name: string, value: number) {
  if (name.endsWith("Bytes") && value % 1024 === 0)
    return value < 2 ** 20 ? `${value / 1024} KB` : `${value / 2 ** 20} MB`;
  const units = { megabytes: " MB", bytes: " bytes", seconds: " s", characters: " characters" };
  const [, unit = ""] = Object.entries(units).find(([end]) => name.toLowerCase().endsWith(end)) ?? [];
  return formatNumber(value) + unit;
}

test("the manual lists every limit of a brain and of a document", async () => {
  const prefixed = (prefix: string, limits: object) =>
    Object.entries(limits).map(([name, value]): [string, number] => [prefix + name, value]);
  const wanted = new Map([...prefixed("", LIMITS), ...prefixed("document.", DOCUMENT_LIMITS)]);
  const values = new Map([...wanted, ...prefixed("code.", CODE_LIMITS)]);
  const fill = (text: string) =>
    text.replace(/\{(.*?)\}/g, (_, name) => {
      expect(values.has(name), name).toBe(true);
      wanted.delete(name);
      return withUnit(name, values.get(name));
    });
  const tables = Object.entries(LIMIT_ROWS).map(([heading, limits]) => {
    const rows = Object.entries(limits).map(([what, limit]) => [what, fill(limit)]);
    return [heading, table(["What", "Limit"], rows)];
  });
  expect([...wanted.keys()]).toEqual([]);
  await expectGenerated("docs/limits.md", Object.fromEntries(tables));
});
