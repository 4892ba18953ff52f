import { mkdirSync, symlinkSync, utimesSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createServer } from "../../src/mcp/legacy/adapter.js";
import { makePdf } from "../formats/documents/make.js";
import { connectClient } from "../support/command.js";
import { toyMeaning } from "../support/embeddings.js";
import { commit, makeFolder, PIXEL, toolPage, writeFiles } from "../support/folders.js";
import { open } from "../support/in-process.js";

const FOLDERS = ["wiki", "wiki/hr", "wiki/hr/open", "wiki/hrm", "wiki/Café"];
const NAMES = ["plan", "ada", "index", "renewal"];
const PATHS = FOLDERS.flatMap((folder) => NAMES.map((name) => `${folder}/${name}.md`));
const WORDS = ["salary", "salami", "salaries", "renewal", "billing", "merger", "予算", "Ada", "Plan"];
const TYPOS = ["salry", "sala", "renewl", "mergre", "pln", "hr/adda", "wiki/hr/opn"];
const PLACES = [...FOLDERS, "hr", "hr/open"];

/** Between two blocks of a tool with steps, whose first is named `top`. */
const THEN = "\n```\n\n{{top}}: {{top.owner}} {{top.owner.bonus}} {{top.links}}\n\n```tool\n";
const pageOf = (block: string) => toolPage(block, { front: block.includes(THEN) ? "steps: true" : "" });

const TOOLS = {
  ask: 'input: topic (enum: salary|merger, default=salary)\ninput: q (string, default="x")',
  find: "input: q\nop: search_pages\narg: query = {{q}}",
  show: "input: q\nop: read_page\narg: path = {{q}}",
  fixed: "op: read_page\narg: path = hr/plan",
  recent: "op: list_pages\narg: prefix = hr/",
  inbound: "op: find_inbound_links\narg: path = ada",
  board: "widget\nview:\nkind: pages\nas: table\ncolumns: title, owner, file.backlinks\ngroup-by: status",
  bonus: "view:\nkind: pages\nunder: hr\nwhere: bonus exists\nsort: bonus",
  folders: "view:\nkind: folders\nunder: wiki",
  tasks: "view:\nkind: tasks\nas: count\ngroup-by: owner",
  cited: "view:\nkind: count\nof: plan",
  broken: "op: serch_pages",
  fed: [
    "name: top\nquiet\nview:\nsort: bonus desc\nlimit: 3",
    "op: read_page\narg: path = {{top.links}}",
    "view:\nwhere: owner in {{top.owner}}\nformula: n = {{top}}.length\ndescribe: n",
    "view:\nof: {{top}}\nfollow: owner",
  ].join(THEN),
  reuse: "use: tool_board",
  misuse: ["name: top\nuse: tool_find\narg: q = salary", "use: tool_bord"].join(THEN),
};
const VIEWS = ["kind: backlinks", "kind: folders", "kind: pages\nunder: hr\nas: count", "kind: tasks"];
const QUERIES = [
  "as: table\ncolumns: title, owner.bonus, owner.owner.title, links, links.file.backlinks\nsort: owner desc",
  "group-by: owner\nsummary: sum(bonus), max(owner.bonus), unique(links)\nsort: sum(bonus) desc\nlimit: 2",
  "where: owner = [[hr/ada]] or owner.bonsu exists or links in [plan, Salary]",
  "kind: sections\nsearch: salary\nas: text",
  "kind: items\nof: plan\ndescribe: links",
];
const CHAINS = [
  "of: home\nfollow: links\nunder: hr",
  "of: plan\nfollow: owner",
  "of: ada\nfollow: backlinks\nwhere: depth <= 2",
];
const TABLES = [
  "flatten: who\ncolumns: who, who.bonus, pay, links",
  "group-by: who\nhaving: sum(pay) > 1\nwhere: pya missing",
  "of: hr/plan#Salary",
  "of: **/pl*.md#Salry",
];
const DATA = [
  "of: hr/pay.csv",
  "of: pay.csv",
  "of: **/*.csv\nfill: who\ncolumns: who, who.bonus, pay",
  "of: **/pay.yaml#staff",
];
const DATAVIEW = [
  "TABLE owner, owner.bonus, owner.file.size, file.inlinks, file.outlinks.title, file.mtime, meta(link(title)).path",
  'LIST "For " + [[ada]] + string(owner) + L.text FROM [[plan]] OR outgoing([[]]) FLATTEN file.lists AS L',
  'TASK FROM "hr" OR "wiki/hr/opn" OR "wiki/hr/plan" OR #salry OR [[hr/ada]] GROUP BY owner',
  "LIST bonsu + rows.bonus GROUP BY status",
  "CALENDAR file.mday FROM outgoing([[hr/plan]])",
];
const FORMULAS = [
  "[owner, owner.asFile().properties.bonus, file.links, file.backlinks, file.mtime.date()]",
  '[link("hr/plan"), file("ada").size, file.hasLink("plan"), link("renewal").linksTo(file), this.file.hasLink(file)]',
];
/** Each has a view with a name of its own, a mistake, and a filter that only an attachment can pass. */
const baseIn = (folder) => `formulas: { a: '${FORMULAS[0]}', b: '${FORMULAS[1]}' }
views:
  - { name: ${folder}, order: [formula.a, formula.b, formula.c], groupBy: owner, summaries: { bonus: Sum } }
  - { name: Scans, filters: { or: [bonsu, 'file.path.endsWith("hr/scan.png")'] } }
`;
const BASES = ["Staff.base", "hr/Staff.base#Scans", "Staff.base#Scans", "Staff.base#wiki/hr", "Staf.base"];
/** The files of every brain that are no pages. */
const ATTACHMENTS = [
  [
    "pagetools.json",
    JSON.stringify({ data: ["**/pay.yaml"], schemas: { "wiki/hr/**": { required: ["bonus"] } } }),
  ],
  ["wiki/hr/scan.png", PIXEL],
  ["wiki/hr/keys.json", "{}"],
  ["wiki/hr/damaged.pdf", "%PDF-"],
  ...FOLDERS.slice(0, 3).flatMap((folder) => [
    [`${folder}/pay.csv`, `who,pay\n[[hr/ada]],${folder.length}\n[[ada]],1\nmerger,2\n`],
    [`${folder}/Deal.pdf`, makePdf([`${folder} salary renewal`])],
    [`${folder}/pay.yaml`, `staff:\n  - { who: "[[hr/ada]]", salary: ${folder.length} }\n`],
  ]),
  ...FOLDERS.map((folder) => [
    `${folder}/Map.canvas`,
    JSON.stringify({ nodes: [{ file: "wiki/plan.md" }, { text: "[[ada]] [[hr/plan]] [[salry]]" }] }),
  ]),
  ...FOLDERS.slice(1).map((folder) => [`${folder}/Staff.base`, baseIn(folder)]),
];
/** For one who may not read files. A link to one is not broken, but nothing may depend on what it holds. */
const EMPTIED = ATTACHMENTS.map(([path, text]) => [path, /\.(csv|yaml|pdf)$/.test(path) ? "" : text]);
const ANCHORED = ["plan#Salary", "hr/ada#^pay", "Ada#Salry"];
const TEST_BLOCK = "\n```tool-test\nexpect: wiki/hr/\n```\n";

const oneOf = (values) => fc.constantFrom(...values);
const line = fc.oneof(
  fc.array(oneOf(WORDS), { minLength: 1, maxLength: 4 }).map((words) => words.join(" ")),
  oneOf([...NAMES, ...WORDS, ...TYPOS, "hr/plan", "plan#Salary", "plan#Salry"]).map(
    (name) => `See [[${name}]].`,
  ),
  oneOf([...PATHS, ...FOLDERS.map((folder) => `${folder}/`)]).map((path) => `See [it](/${path}).`),
  oneOf(WORDS).map((word) => `- [ ] Check the ${word} #${word}`),
  oneOf(VIEWS).map((view) => `\`\`\`okf-view\n${view}\n\`\`\``),
  oneOf([...DATAVIEW.map((query) => `\`\`\`dataview\n${query}\n\`\`\``), "`= [[plan]].file.inlinks`"]),
  oneOf([...BASES.map((name) => `![[${name}]]`), `\`\`\`base\n${baseIn("wiki")}\`\`\``]),
  oneOf([...NAMES, "hr/plan", "plan#Salary", "plan#^pay", "hr/scan.png", "hr/pay.csv", "Deal.pdf"]).map(
    (name) => `![[${name}]]`,
  ),
  fc.constant("| Who | Pay |\n|---|---|\n| [[hr/ada]] | 5 |\n| [her](/wiki/hr/ada.md)<br>[[ada]] | 2 |"),
  oneOf(["## Salary", "The salary. ^pay"]),
);
const frontMatter = fc.record(
  {
    title: oneOf(WORDS),
    aliases: fc.array(oneOf(WORDS), { maxLength: 2 }),
    status: oneOf(["open", "Open", "done"]),
    owner: oneOf(["[[ada]]", "[[hr/ada]]", "Ada"]),
    author: oneOf(["Ada", "Bo"]),
    bonus: fc.nat(9),
  },
  { requiredKeys: [] },
);
const page = fc.tuple(frontMatter, fc.array(line, { maxLength: 5, size: "max" })).map(([fields, lines]) => {
  const front = Object.entries(fields).map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`);
  return `---\n${front.join("")}---\n${lines.join("\n\n")}\n`;
});
const brains = fc.record({
  isInGit: fc.boolean(),
  readsFiles: oneOf([true, true, false]),
  pages: fc.dictionary(oneOf(PATHS), page, { minKeys: 6, maxKeys: 14 }),
  symlinks: fc.dictionary(oneOf(FOLDERS.map((folder) => `${folder}/link.md`)), fc.nat(), { maxKeys: 3 }),
  toolFolders: fc.tuple(...Object.keys(TOOLS).map(() => oneOf(["wiki", ...FOLDERS]))),
  rules: fc.dictionary(
    oneOf([...FOLDERS.slice(1), ...FOLDERS.slice(1), ...PATHS.slice(0, 8)]),
    oneOf([false, false, true]),
    {
      minKeys: 1,
      maxKeys: 4,
    },
  ),
});

/** An open folder that holds only a hidden page, and a closed one that holds an open page. */
const LINKED_FOLDERS = {
  readsFiles: true,
  pages: {
    "wiki/plan.md": "[a](hrm/) and [b](hr/)\n\n![[hrm/ada]] ![[hrm/ada#Ada]] ![[ada]]\n",
    "wiki/hrm/ada.md": "# Ada\n",
    "wiki/hr/open/ada.md": "# Ada\n",
  },
  symlinks: {},
  toolFolders: Object.keys(TOOLS).map(() => "wiki"),
  rules: { "wiki/hrm/ada.md": false, "wiki/hr": false, "wiki/hr/open": true },
};

/** Works out who may read what afresh, rather than ask the code under test. */
function isAllowed(rules: Record<string, boolean>, path: string) {
  return path === "." || (rules[path] ?? isAllowed(rules, posix.dirname(path)));
}

/** The brain on disk, with only the paths that `keeps` lets through. */
function writeBrain(
  { isInGit, pages, symlinks, toolFolders },
  keeps = (_: string) => true,
  attachments = ATTACHMENTS,
) {
  const folder = join(makeFolder(), "brain");
  const tools = Object.entries(TOOLS).map(([name, block], index) => [
    `${toolFolders[index]}/tools/${name}.md`,
    pageOf(block) + (name === "recent" ? TEST_BLOCK : ""),
  ]);
  for (const [path, text] of [
    ["wiki/home.md", "# Home\n"],
    ...Object.entries(pages),
    ...tools,
    ...attachments,
  ]) {
    if (!keeps(path)) continue;
    writeFiles(folder, { [path]: text });
    utimesSync(join(folder, path), 1.7e9, 1.7e9 + text.length * 1e4);
  }
  for (const [path, pick] of Object.entries(symlinks)) {
    const target = Object.keys(pages)[pick % Object.keys(pages).length];
    if (!keeps(path) || !keeps(target)) continue;
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    symlinkSync(join(folder, target), join(folder, path));
  }
  if (!isInGit) return folder;
  commit(folder, "Ada", "2026-03-01");
  // Each folder has an editor of its own, whose name must go when its pages do.
  for (const [index, edited] of FOLDERS.entries()) {
    const edits = Object.entries(pages).filter(([path]) => posix.dirname(path) === edited && keeps(path));
    const files = Object.fromEntries(edits.map(([path, text]) => [path, `${text}\nEdited.\n`]));
    if (edits.length > 0) commit(folder, `Editor${index}`, `2026-03-1${index}`, files);
  }
  return folder;
}

const call = (name: string, args = {}) => ["callTool", { name, arguments: args }];
/** A call for each value of one argument. */
const calls = (name: string, key: string, values: unknown[], args = {}) =>
  values.map((value) => call(name, { ...args, [key]: value }));
const forEachTool = (ask) =>
  Object.entries(TOOLS).flatMap(([stem, block]) =>
    ask({ stem, block, name: `tool_${stem}`, args: block.includes("{{q}}") ? { q: "plan" } : {} }),
  );
const complete = (ref: object, name: string, value: string) => [
  "complete",
  { ref, argument: { name, value } },
];

const FILES = [...PATHS, ...FOLDERS.map((folder) => `${folder}/link.md`)];
const REFERENCES = [...FILES, ...NAMES, ...ANCHORED, ...WORDS, ...TYPOS, ...PLACES];
const PREFIXES = [...PLACES, "wiki/hr/tools", "wiki/hr/opn"];
const SINCE = { since: "2026-03-01" };

/** Each way to read, with its requests. A new one is a line here, and whatever it reads goes into `ATTACHMENTS` or `line`. */
const WAYS = {
  "the tool list": [["listTools"], call("run_tool")],
  "the prompt list": [["listPrompts"]],
  "the resource list": [["listResources"]],
  validation: [call("validate"), ...calls("validate", "prefix", PREFIXES)],
  lists: [
    call("list_pages"),
    call("list_pages", { sort: "modified", limit: 3 }),
    ...calls("list_pages", "where", ["bonus > 2", "bonsu = 2", "bonsu missing"]),
    ...calls("list_pages", "prefix", PREFIXES),
  ],
  "dates and authors": [
    call("list_pages", SINCE),
    ...calls("list_pages", "author", ["Ad", ...FOLDERS.map((_, index) => `Editer${index}`)]),
  ],
  changes: [
    call("list_changes", SINCE),
    call("list_changes", { path: "plan" }),
    call("list_changes", { ...SINCE, author: "Editor1" }),
  ],
  views: [call("query_pages"), ...calls("query_pages", "view", ["kind: changes", ...QUERIES])],
  formulas: [...FORMULAS, "owner.bonus + owner.bonsu"].map((formula) =>
    call("query_pages", { view: `formula: x = ${formula}\nas: table\ncolumns: title, x`, path: "home" }),
  ),
  bases: calls("read_page", "path", [...BASES, ...FOLDERS.map((folder) => `${folder}/Staff.base`)]),
  Dataview: calls("query_pages", "dataview", DATAVIEW, { path: "home" }),
  search: [
    call("search_pages", { query: "merger", also: ["salry", "billing"] }),
    ...calls("search_pages", "query", [...WORDS, ...TYPOS, "salary billing", '"salary merger"'], {
      limit: 4,
    }),
    ...calls("search_pages", "prefix", PREFIXES, { query: "salary" }),
  ],
  "pages like one": calls("search_pages", "like", ["plan", "hr/plan", "home", "pln"]),
  meaning: calls("search_pages", "query", ["wages", "wages -merger", "salary -renewal"]),
  lines: [
    call("search_pages", { pattern: "(?i)sal\\w+|pay" }),
    call("search_pages", { pattern: "ada", query: "salary" }),
    call("search_pages", { pattern: ".", prefix: "hr" }),
    call("query_pages", { view: "kind: lines\npattern: \\[\\[[^\\]]+\ngroup-by: match\nas: count" }),
  ],
  chains: calls("query_pages", "view", CHAINS),
  tables: TABLES.map((view) => call("query_pages", { view: `kind: rows\n${view}` })),
  "data files": [
    ...DATA.map((view) => call("query_pages", { view: `kind: rows\n${view}` })),
    ...calls("read_page", "path", ["hr/pay.csv", "pay.yaml", "hr/pay.cvs", "hr/keys.json"]),
    call("find_inbound_links", { path: "hr/pay.csv" }),
    call("list_changes", { path: "hr/pay.csv" }),
  ],
  documents: calls("read_page", "path", [
    "hr/Map.canvas",
    "Map.canvas",
    "hr/damaged.pdf",
    "Deal.pdf",
    "hr/Deal.pdf#page=1",
  ]),
  pictures: calls("read_page", "path", ["hr/scan.png", "scan.png"]),
  files: [call("query_pages", { view: "kind: files\nas: table" })],
  "several pages": [call("read_page", { path: ["hr/plan", "ada", "pln"], section: "Salary" })],
  pages: calls("read_page", "path", REFERENCES),
  backlinks: calls("find_inbound_links", "path", REFERENCES),
  resources: FILES.map((path) => ["readResource", { uri: `page:///${encodeURI(path)}` }]),
  "path completion": PREFIXES.map((prefix) =>
    complete({ type: "ref/resource", uri: "page:///{+path}" }, "path", prefix),
  ),
  "the widget's pages": calls("widget_data", "page", NAMES),
  "the widget's files": calls(
    "widget_data",
    "page",
    ["wiki/hr/pay.csv", "wiki/hr/Deal.pdf", "wiki/hr/scan.png"],
    {
      at: { row: 2, part: "page=1" },
    },
  ),
  "the widget's tools": forEachTool(({ name }) => [call("widget_data", { tool: name })]),
  tools: forEachTool(({ name, args }) => [call(name, args), call(`${name}s`)]),
  run_tool: forEachTool(({ stem, args }) => [call("run_tool", { name: stem, arguments: args })]),
  drafts: forEachTool(({ block, args }) => [call("check_tool", { source: pageOf(block), arguments: args })]),
  "drafts that list their own folder": FOLDERS.map((folder) =>
    call("check_tool", {
      path: `${folder}/tools/own.md`,
      source: toolPage(`op: list_pages\narg: prefix = ${folder}`, { prose: "See [[own]] and [it](./)." }),
    }),
  ),
  prompts: forEachTool(({ name, args }) => [["getPrompt", { name, arguments: args }]]),
  "prompt completion": forEachTool(({ name }) => [complete({ type: "ref/prompt", name }, "topic", "")]),
};

/** Invalid parameters, and a resource that is not found. Any other error is a fault, and no answer. */
const REFUSAL_CODES = [-32602, -32002];
/** The one thing that is shared: the limit of 25 tools is the whole brain's. */
const TOOL_COUNT = /\d+ of 25/g;

/** Gives a function that asks all the requests of one way. They go together, and so share one look at the disk. */
async function askerOf(catalogue, caller: object) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  await createServer(catalogue, { caller: () => caller }, { isSessionless: true }).connect(far);
  const { client } = await connectClient(near);
  const ask = async ([method, params]) => {
    const answer = await client[method](params).catch((error) => {
      if (!REFUSAL_CODES.includes(error.code)) throw error;
      return { isError: true, message: error.message };
    });
    const text = JSON.stringify(answer).replace(TOOL_COUNT, "");
    return { method, params, isRefusal: answer.isError === true, text };
  };
  return (way: string) => Promise.all(WAYS[way].map(ask));
}

/** With its documents read and its passages embedded, so that no answer depends on how far that has got. */
async function openIndexed(folder: string, policy: object) {
  const meaning = toyMeaning();
  const opened = open(folder, { policy: () => policy, meaning });
  await opened.brain.buildIndexes();
  await meaning.complete();
  return opened;
}

function userIn(...groups: string[]) {
  return { kind: "user", name: "bo", groups };
}

test("a restricted caller gets what a brain without the hidden pages gives", {
  timeout: 600_000,
}, async () => {
  // A way proves nothing until it has answered the restricted caller, and shown a hidden page to one who may see it.
  const neverAnswered = new Set(Object.keys(WAYS));
  const neverRevealing = new Set(Object.keys(WAYS));
  const property = fc.asyncProperty(brains, async (brain) => {
    const access = Object.entries(brain.rules).map(([path, isOpen]) => ({
      path: path.toUpperCase().normalize("NFD"),
      allow: isOpen ? ["group:staff", "group:people"] : ["group:people"],
    }));
    const isVisible = (path: string) => isAllowed(brain.rules, path);
    const fileReaders = brain.readsFiles ? ["group:staff", "group:people"] : ["group:people"];
    const whole = await openIndexed(writeBrain(brain), { access, fileReaders });
    const reduced = await openIndexed(
      writeBrain(brain, isVisible, brain.readsFiles ? ATTACHMENTS : EMPTIED),
      { fileReaders },
    );
    // What the owner's calls leave in a cache must not reach the next caller.
    await Promise.all([
      whole.text("validate"),
      whole.text("search_pages", { query: "salry" }),
      whole.text("query_pages", { view: `kind: rows\n${DATA[2]}` }),
    ]);
    const askInsider = await askerOf(whole.catalogue, userIn("people"));
    const askRestricted = await askerOf(whole.catalogue, userIn("staff"));
    const askReduced = await askerOf(reduced.catalogue, userIn("staff"));
    for (const way of Object.keys(WAYS)) {
      const expected = await askReduced(way);
      if (neverRevealing.has(way) && !isDeepStrictEqual(await askInsider(way), expected))
        neverRevealing.delete(way);
      for (const [index, answer] of (await askRestricted(way)).entries())
        expect(answer).toEqual(expected[index]);
      if (expected.some(({ isRefusal }) => !isRefusal)) neverAnswered.delete(way);
    }
    await Promise.all([whole.brain.close(), reduced.brain.close()]);
  });
  const numRuns = Number(process.env.PROPERTY_RUNS ?? 10);
  await fc.assert(property, { seed: 7, numRuns, examples: [[LINKED_FOLDERS]], endOnFailure: true });
  expect({ neverAnswered, neverRevealing }).toEqual({ neverAnswered: new Set(), neverRevealing: new Set() });
});
