import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { LIMITS } from "../../../src/platform/limits.js";
import { makeLockedPdf, makePdf, makeXlsx } from "../../formats/documents/make.js";
import { daysAgo, makeFolder, PIXEL, writeFiles } from "../../support/folders.js";
import { makeHistory } from "../../support/git-history.js";
import { open } from "../../support/in-process.js";

const STOCK = "Stock in March,\nitem,shelf\nquokka food,B4\n*jars*,A1\n";
const settings = (values: object) => ({ "pagetools.json": JSON.stringify(values) });
const BRAIN = {
  "a.md": "A quokka.\n\n![[report.pdf#page=2]]\n\n[Stock](data/stock.csv) ![](plan.png)\n",
  "data/stock.csv": STOCK,
  "keys.yaml": "token: wombat\n",
  "docs/report.pdf": makePdf(["Opening words", "The quokka contract"]),
  "plan.png": PIXEL,
};
const ADA = { kind: "user", name: "ada", groups: [] } as const;

describe("data files", () => {
  test("a CSV is shown, searched with its header, linked to, and no page", async () => {
    const brain = open(BRAIN);
    expect(await brain.text("read_page", { path: "../stock.csv" })).toMatch(
      /Stock in March\n\n\| item \| shelf \|.*\| \\\*jars\\\* \| A1/s,
    );
    expect(await brain.text("read_page", { path: "stock.csv", raw: true })).toContain(STOCK);
    expect(await brain.text("search_pages", { query: "food" })).toMatch(/stock\.csv.*item \| shelf.*B4/s);
    expect(await brain.paths("find_inbound_links", { path: "stock.csv" })).toEqual(["a.md"]);
    expect(await brain.paths("list_pages")).toEqual(["a.md"]);
    expect(await brain.text("query_pages")).toContain("- data/stock.csv: item, shelf");
    expect(await brain.refusal("read_page", { path: "stok.csv" })).toContain("`data/stock.csv`");
  });

  test.each([false, true])("an edit and a deletion show in the next call (poll: %s)", async (poll) => {
    const brain = open({ "a.md": "A.\n", "s.csv": "item\nnumbat\n" }, { poll });
    expect(await brain.paths("search_pages", { query: "numbat" })).toEqual(["s.csv"]);
    writeFiles(brain.folder, { "s.csv": "item\nwombat\n" });
    expect(await brain.paths("search_pages", { query: "wombat" })).toEqual(["s.csv"]);
    rmSync(join(brain.folder, "s.csv"));
    expect(await brain.paths("search_pages", { query: "wombat" })).toEqual([]);
  });

  test("YAML is read once the line that is offered has been pasted", async () => {
    const brain = open({ "a.md": "A.\n", "keys (1).yaml": "token: wombat\n" });
    const refusal = await brain.refusal("read_page", { path: "keys (1).yaml" });
    for (const text of [
      await brain.text("query_pages"),
      await brain.text("search_pages", { query: "wombat" }),
    ])
      expect(text).toContain('`"data": ["**/*.yaml"]`');
    writeFiles(brain.folder, { "pagetools.json": `{${/`("data".*\])`/.exec(refusal)[1]}}` });
    expect(await brain.text("read_page", { path: "keys (1).yaml" })).toContain("```yaml\ntoken: wombat\n```");
    expect(await brain.paths("search_pages", { query: "wombat" })).toEqual(["keys (1).yaml"]);
  });

  test("large JSON, which another thread parses, gives its rows or the cause", async () => {
    const fees = JSON.stringify({
      all: Array.from({ length: 3_000 }, () => ({ fee: 2, note: "x".repeat(99) })),
    });
    const brain = open({
      ...settings({ data: ["*.json"] }),
      "a.md": "A.\n",
      "f.json": fees,
      "g.json": `${fees}]`,
    });
    const view = (name: string) => ({ view: `kind: rows\nof: ${name}#all\nsummary: sum(fee)\nas: count` });
    expect(await brain.text("query_pages", view("f.json"))).toContain("sum(fee): 6000");
    expect(await brain.refusal("query_pages", view("g.json"))).toContain("line 1 is no valid JSON");
  });

  test("dot files, ignored files, links and the settings are never read", async () => {
    const names = [".a.json", ".hidden/b.json", "c.csv", "d.csv"];
    const brain = open({
      ...settings({ data: ["**"], ignore: ["d.csv", "wombat"] }),
      ...Object.fromEntries(names.map((name) => [name, '["wombat"]'])),
      ".gitignore": "c.csv\n",
      "a.md": "A.\n",
    });
    symlinkSync(join(makeFolder({ "e.csv": "wombat\n" }), "e.csv"), join(brain.folder, "e.csv"));
    expect(await brain.paths("search_pages", { query: "wombat" })).toEqual([]);
    for (const path of [...names, "e.csv", "pagetools.json"])
      expect(await brain.refusal("read_page", { path })).toContain("There is no page");
  });
});

describe("documents and pictures", () => {
  test("a server's search counts the documents that it does not wait for, and a read waits", async () => {
    const brain = open(BRAIN);
    await brain.text("search_pages", { query: "food", prefix: "none" });
    writeFiles(brain.folder, { "new.pdf": makePdf(["A numbat"]) });
    expect(await brain.text("search_pages", { query: "numbat" })).toMatch(/files? (is|are) still being read/);
    expect(await brain.text("read_page", { path: "new.pdf" })).toContain("A numbat");
    expect(await brain.paths("search_pages", { query: "numbat" })).toEqual(["new.pdf"]);
  });

  test("a command waits for them, gives a hit's place, and names those that it cannot read", async () => {
    const book = makeXlsx({
      Q1: [["Budget"], ["item", "cost"], ["Saw", 4], ["Rope", 9]],
      Q2: [
        ["item", "cost"],
        ["Glue", 1],
      ],
    });
    const brain = open({ ...BRAIN, "b.xlsx": book, "locked.pdf": makeLockedPdf() }, { isOneOff: true });
    expect(await brain.text("search_pages", { query: "contract" })).toMatch(
      /1 file with a password \(`locked\.pdf`\).*docs\/report\.pdf.*Page 2/s,
    );
    for (const args of [{ path: "[[report.pdf#page=2]]" }, { path: "report.pdf", section: "Page 2" }])
      expect(await brain.text("read_page", args)).toMatch(
        /^docs\/report\.pdf .*\n# Page 2\n\nThe quokka contract\n$/,
      );
    expect(await brain.refusal("read_page", { path: "report.pdf#page=3" })).toContain("no section `Page 3`");
    expect(await brain.refusal("read_page", { path: "locked.pdf" })).toBe("`locked.pdf` needs a password.");
    const view = "kind: rows\nof: b.xlsx#q1\nsummary: sum(cost)\nas: count";
    expect(await brain.text("query_pages", { view })).toContain("sum(cost): 13");
  });

  test("an embedded document is named, and `kind: files` has each file's facts", async () => {
    const brain = open(BRAIN);
    expect(await brain.text("read_page", { path: "a" })).toContain(
      "not shown here: `docs/report.pdf#page=2`",
    );
    const view = "kind: files\nwhere: backlinks = 1\nas: table\ncolumns: title, type, size";
    const text = await brain.text("query_pages", { view });
    expect(text).toContain(`[stock.csv](data/stock.csv) | csv | ${STOCK.length} |`);
    expect(text).toMatch(/\(plan\.png\).*\(docs\/report\.pdf\)/s);
    expect(text).not.toContain("keys.yaml");
  });

  test("a picture comes with the type of its content, unless clients would refuse it", async () => {
    const wide = Buffer.from(PIXEL);
    wide.writeUInt32BE(8_001, 16);
    const heavy = Buffer.concat([PIXEL, Buffer.alloc(LIMITS.pictureBytes)]);
    const brain = open({
      "a.md": "A.\n",
      "p.JPG": PIXEL,
      "wide.png": wide,
      "heavy.png": heavy,
      "no.gif": "text",
    });
    expect((await brain.call("read_page", { path: "p.jpg" })).pictures).toEqual([
      { mimeType: "image/png", data: PIXEL.toString("base64") },
    ]);
    expect(await brain.refusal("read_page", { path: "wide.png" })).toContain("at most 8,000 on a side");
    expect(await brain.refusal("read_page", { path: "heavy.png" })).toContain("the limit is");
    expect(await brain.refusal("read_page", { path: "no.gif" })).toContain("is damaged");
  });
});

describe("history", () => {
  const history = () =>
    makeHistory([
      {
        date: daysAgo(40),
        files: {
          "a.md": "A.\n",
          "old.csv": "a\nx\n",
          "hr/pay.csv": "a\npay\n",
          "gone.pdf": "1",
          "s.csv": "a\n",
        },
      },
      { author: "Bo", date: daysAgo(3), files: { "s.csv": "a\nb\n", "gone.pdf": null, "run.js": "2" } },
      {
        date: daysAgo(2),
        files: { "old.csv": null, "hr/new.csv": "a\nx\n", "hr/pay.csv": null, "pay.csv": "a\npay\n" },
      },
    ]);
  const entries = (text) =>
    [...text.matchAll(/^- \[?([\w./]+).*? · ([^·]+) · /gm)].map(([, name, what]) => `${name} ${what}`).sort();

  test("list_changes names changed files with no diff, and a file has its commit's date", async () => {
    const brain = open(history());
    expect(await brain.text("read_page", { path: "s.csv" })).toContain(`s.csv · ${daysAgo(3)} · Bo\n`);
    writeFiles(brain.folder, { "draft.docx": "1" });
    const text = await brain.text("list_changes");
    expect(text).toMatch(/^Found 5 changed files/);
    expect(entries(text)).toEqual([
      "draft.docx added",
      "gone.pdf deleted",
      "new.csv renamed from old.csv",
      "pay.csv renamed from hr/pay.csv",
      "s.csv edited",
    ]);
    expect(text).not.toMatch(/diff|not text/);
    expect(await brain.text("list_changes", { path: "gone.pdf" })).toMatch(/^Found 2 changes/);
  });

  test("it tells of no file that is or was hidden", async () => {
    const policy = { access: [{ path: "hr/", allow: [] }], historyReaders: ["user:ada"] };
    const changes = (more) =>
      open(history(), { caller: ADA, policy: () => ({ ...policy, ...more }) }).text("list_changes");
    expect(entries(await changes({ fileReaders: ["user:ada"] }))).toEqual([
      "gone.pdf deleted",
      "pay.csv added",
      "s.csv edited",
    ]);
    expect(await changes({})).toMatch(/^No changes/);
  });
});

test.each([
  ["who is not in `fileReaders`", {}],
  ["from whom the policy hides them", { fileReaders: ["user:ada"], access: [{ path: "hr/", allow: [] }] }],
])("files change no answer for a user %s", async (_, policy) => {
  const pages = { "a.md": "A quokka. ![[hr/r.pdf]]\n", "b.md": "Quokka food.\n" };
  const canvas = JSON.stringify({ nodes: [{ file: "a.md" }] });
  const files = {
    "hr/s.csv": STOCK,
    "hr/r.pdf": makePdf(["Quokka wombat"]),
    "hr/k.yaml": "a: 1",
    "hr/m.canvas": canvas,
  };
  const calls = [
    ...["quokka food", "wombat", "wombet"].map((query) => ["search_pages", { query }]),
    ...["a", "s.cvs", "t.csv", "s.csv", "r.pdf"].map((path) => ["read_page", { path }]),
    ...["", "kind: files", "kind: rows\nof: **/*.csv"].map((view) => ["query_pages", view ? { view } : {}]),
    ["find_inbound_links", { path: "a" }],
    ["list_changes", {}],
  ];
  const answers = async (source) => {
    const brain = open(source, { caller: ADA, policy: () => policy, isOneOff: true });
    await brain.catalogue.callTool({ caller: { kind: "owner" } }, "search_pages", { query: "quokka" });
    expect((await brain.call("read_page", { path: "hr/s.csv" })).isError).toBe(true);
    return Promise.all(
      calls.map(async ([name, args]) => (await brain.call(name, args)).text.split("\n").sort()),
    );
  };
  expect(await answers({ ...pages, ...files })).toEqual(await answers(pages));
});

test("a page in a skill's folder is no tool", async () => {
  const tool = "---\ndescription: A tool.\n---\nDo it.\n";
  const brain = open({
    "SKILL.md": "Root.\n",
    "s/SKILL.md": "S.\n",
    "s/tools/inner.md": tool,
    "tools/outer.md": tool,
  });
  const { reader } = await brain.brain.snapshot();
  expect([...reader.toolPages()].map(({ path }) => path)).toEqual(["tools/outer.md"]);
});
