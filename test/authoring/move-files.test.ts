import { describe, expect, test } from "vitest";
import { PageWriter } from "../../src/authoring/page-writer.js";
import { open } from "../support/in-process.js";
import { changeId, filesIn } from "./files.js";

const caller = { kind: "user", name: "bo", groups: [] };
const guarding = (...paths) => ({
  caller,
  policy: () => ({ access: paths.map((path) => ({ path, allow: [] })), writers: ["user:bo"] }),
});
const readingFiles = (...paths) => ({
  caller,
  policy: () => ({ ...guarding(...paths).policy(), fileReaders: ["user:bo"] }),
});
const canvas = (...nodes) => JSON.stringify({ nodes, edges: [] }, null, "\t");
const VAULT = { ".obsidian/app.json": "{}" };

async function moved(files, path, to, options = {}) {
  const brain = open(files, options);
  const reply = await brain.text("move_page", { path, to });
  return { brain, reply, files: filesIn(brain.folder) };
}

describe("a folder's move", () => {
  test("takes its attachments, bases and canvases along, and is undone whole", async () => {
    const before = {
      "n/a.md": "![](img/p.png) ![[p.png]] ![](../q.png)",
      "n/img/p.png": "P",
      "n/e\u0301.pdf": "E",
      "n/list.base": "views: []",
      "n/map.canvas": canvas({ file: "n/img/p.png" }),
      "q.png": "Q",
      "b.md": '![](n/img/p.png) ![[n/list.base]] [all](n/img/) <embed src="/n/%C3%A9.pdf">',
    };
    const { brain, reply, files } = await moved(before, "n/", "x/y/");
    expect(reply).toContain("with 1 page and 4 other files");
    expect(files).toEqual({
      ...{ x: null, "x/y": null, "x/y/img": null, "q.png": "Q" },
      ...{ "x/y/img/p.png": "P", "x/y/e\u0301.pdf": "E", "x/y/list.base": "views: []" },
      "x/y/a.md": "![](img/p.png) ![[p.png]] ![](../../q.png)",
      "x/y/map.canvas": canvas({ file: "x/y/img/p.png" }),
      "b.md": '![](x/y/img/p.png) ![[x/y/list.base]] [all](x/y/img/) <embed src="/x/y/%C3%A9.pdf">',
    });
    await brain.text("undo_change", { id: changeId(reply) });
    expect(filesIn(brain.folder)).toEqual({ ...before, n: null, "n/img": null });
  });

  test.each([
    ["the owner", {}, true],
    ["a signed-in writer", guarding(), false],
  ])("by %s leaves what is ignored, and keeps the links to it", async (_, options, isTold) => {
    const before = {
      ".gitignore": "n/private*",
      "n/a.md": "![](private.png)",
      "n/private.png": "",
      "n/private.md": "[a](a.md)",
    };
    const { reply, files } = await moved(before, "n/", "m/", options);
    expect(files).toMatchObject({
      "n/private.png": "",
      "n/private.md": "[a](a.md)",
      "m/a.md": "![](../n/private.png)",
    });
    expect(reply.includes("private")).toBe(isTold);
  });

  test("leaves the settings by which Logseq hides pages", async () => {
    const before = { "logseq/config.edn": '{:hidden ["/s"]}', "logseq/a.md": "", "s/secret.md": "" };
    const { brain } = await moved(before, "logseq/", "x/", guarding());
    expect(await brain.paths("list_pages")).toEqual(["x/a.md"]);
  });

  test.each([
    [{ "m/p.png": "Other" }, {}, "`m/p.png` cannot be written"],
    [{ ".gitignore": "m/*.png" }, {}, "`m/p.png` cannot be written"],
    [{}, readingFiles("m/p.png"), "`m/p.png` cannot be written"],
    [
      {},
      {
        caller,
        policy: () => ({ ...readingFiles().policy(), access: [{ path: "n/p.png", allow: ["user:bo"] }] }),
      },
      "who may read",
    ],
  ])("is refused if an attachment cannot go: %j", async (others, options, reason) => {
    const brain = open({ "n/a.md": "", "n/p.png": "P", ...others }, options);
    const before = filesIn(brain.folder);
    expect(await brain.refusal("move_page", { path: "n/", to: "m/" })).toContain(reason);
    expect(filesIn(brain.folder)).toEqual(before);
  });
});

describe("a move changes only the links that it must", () => {
  const ODD =
    '[a](<(https://example.com/a/b#c)>) [b]("https://example.com/a") [c](url) [d](example.com) [e](a@b.org)';
  const TEMPLATE = "[a](<% tp.url %>) [b](<%=url%>.md) ![]({{ cover }}.png) <img src='$\u007ba}.png'>";

  test.each([
    [`${ODD} [g](../n/gone) [h](../d/gone.md)`, "d/", "e/", "n/a.md"],
    [`${ODD}\n\n${TEMPLATE}`, "n/a.md", "t/u/a.md", "t/u/a.md"],
  ])("and leaves %j", async (text, from, to, path) => {
    const { files } = await moved({ "d/x.md": "", "n/a.md": text }, from, to);
    expect(files[path]).toBe(text);
  });

  test("and keeps those of frames, objects and missing files", async () => {
    const text = (up) =>
      `<iframe src="${up}m.html"></iframe><object data="${up}d.pdf"></object><embed src='${up}gone.svg'>\n\n[x](${up}later.md)`;
    const { files } = await moved({ "a.md": text(""), "m.html": "", "d.pdf": "" }, "a.md", "s/a.md");
    expect(files["s/a.md"]).toBe(text("../"));
  });

  test("and tells a picture from a note about it", async () => {
    const before = {
      ...VAULT,
      "i/p.png": "",
      "p.png.md": "",
      "a.md": "![[p.png]] ![](p.png)",
      "b.md": "[[p.png.md]]",
    };
    expect(await open(before).paths("find_inbound_links", { path: "p.png.md" })).toEqual(["b.md"]);
    const { brain, files } = await moved(before, "p.png.md", "note.md");
    expect(files).toMatchObject({ "a.md": before["a.md"], "b.md": "[[note.md]]" });
    await brain.text("write_page", { path: "c.md", content: "[[note]]" });
    await brain.text("move_page", { path: "note.md", to: "p.png.md" });
    expect(filesIn(brain.folder)).toMatchObject({
      "a.md": before["a.md"],
      "c.md": expect.stringContaining("[[p.png.md]]"),
    });
  });
});

describe("a canvas", () => {
  const board = (path, name, url) =>
    canvas(
      { id: "1", type: "file", file: path, subpath: "#Care" },
      {
        id: "2",
        type: "text",
        text: `"Café"\n\n[[${name}|bees]] [x](${url}) \`[[Hive]]\` "file": "Hive.md"`,
      },
      { id: "3", type: "group", label: "Hive.md" },
    );
  const BEFORE = { ...VAULT, "Hive.md": "", "Orchard.canvas": board("Hive.md", "Hive", "Hive.md") };

  test.each([
    ["as Obsidian saves it", (text) => text],
    [
      "with a byte-order mark, CRLF and escapes",
      (text) => `\uFEFF${text.replaceAll("\n", "\r\n").replace("é", "\\u00e9")}`,
    ],
  ])("%s has its links rewritten, and nothing else", async (_, saved) => {
    const before = { ...BEFORE, "Orchard.canvas": saved(BEFORE["Orchard.canvas"]) };
    const { reply, files } = await moved(before, "Hive.md", 'a/"Q" 1.md');
    expect(files["Orchard.canvas"]).toBe(saved(board('a/"Q" 1.md', '"Q" 1', "a/%22Q%22%201.md")));
    expect(reply).toContain("3 links in 1 file: `Orchard.canvas`");
  });

  test("is a backlink, and is named when its page is deleted", async () => {
    const brain = open(BEFORE);
    expect(await brain.paths("find_inbound_links", { path: "Hive" })).toEqual(["Orchard.canvas"]);
    expect(await brain.text("delete_page", { path: "Hive.md" })).toContain("linked from `Orchard.canvas`");
  });

  test("that is no JSON is named, and an empty one is not", async () => {
    const { reply } = await moved(
      { "a.md": "", "bad.canvas": '{"file":"a.md"', "new.canvas": "" },
      "a.md",
      "b.md",
    );
    expect(reply).toMatch(/could not be read whole.*: `bad\.canvas`\.$/);
  });
});

describe("files that are not served", () => {
  const FILES = {
    "pagetools.json": '{ "content": ["docs"] }',
    ".gitignore": "drafts/\nsite/",
    "docs/guide/plan.md": "",
    "docs/drafts/idea.md": "[[plan]]",
    "docs/hr/map.canvas": canvas({ file: "docs/guide/plan.md" }),
    "docs/hr/nav.yml": "- guide/plan.md",
    "mkdocs.yml": "nav:\n  - Plan: guide/plan.md\n",
    "sidebars.js": 'export default ["guide/plan"];',
    "README.md": "[The plan](docs/guide/plan.md)",
    "NOTES.md": "A plan. [x](docs/guide/other.md)",
    "other.yml": "- api/plan.md\n- floor-plan.md\n- plan.mdc\n- the plan",
    "site/index.html": '<a href="guide/plan.html">',
  };
  const named = (reply) => /not served.*: (.*)/.exec(reply)?.[1].match(/[\w./]{3,}/g);

  test("are named to the owner if they hold the old path", async () => {
    const { reply, files } = await moved(FILES, "docs/guide/plan.md", "docs/guide/road.md");
    expect(named(reply)).toEqual([
      "README.md",
      "docs/drafts/idea.md",
      "docs/hr/nav.yml",
      "mkdocs.yml",
      "sidebars.js",
    ]);
    expect(files).toMatchObject({ "README.md": FILES["README.md"], "mkdocs.yml": FILES["mkdocs.yml"] });
  });

  test("go to the log if the caller may not read them", async () => {
    const { brain, reply, files } = await moved(
      FILES,
      "docs/guide/",
      "docs/manual/",
      readingFiles("docs/hr/"),
    );
    expect(named(reply)).toEqual(["mkdocs.yml"]);
    expect(reply).not.toMatch(/hr|README|drafts/);
    expect(files["docs/hr/map.canvas"]).toBe(FILES["docs/hr/map.canvas"]);
    const { hiddenLinkers } = await new PageWriter(open(FILES, readingFiles("docs/hr/")).brain).move(
      caller,
      { path: "docs/guide/", to: "docs/manual/" },
      true,
    );
    expect(hiddenLinkers).toEqual(["docs/hr/map.canvas", "README.md", "docs/hr/nav.yml", "sidebars.js"]);
    expect(await brain.paths("find_inbound_links", { path: "docs/manual/plan.md" })).toEqual([]);
  });
});

test("a page named after a guess does not find a hidden page in a site's navigation", async () => {
  const files = { "mkdocs.yml": "nav:\n  - hr/pay.md", "hr/pay.md": "", "mine/hr/pay.md": "" };
  const { reply } = await moved(files, "mine/", "ours/", readingFiles("hr/"));
  expect(reply).not.toContain("mkdocs");
});

test("a dry run onto a link's target does not confirm a hidden folder", async () => {
  const files = {
    "a.md": "[x](team) [y](team/) [z](n/team/)",
    "n/b.md": "[x](team) [y](../team/)",
    "n/team/c.md": "",
  };
  const answers = async (hidden) => {
    const brain = open({ ...files, ...hidden }, guarding("team/pay.md"));
    const moves = [
      ["n/b.md", "team/b.md"],
      ["n/team/", "team/"],
      ["n/", "team/n/"],
      ["a.md", "Team/a.md"],
    ];
    return Promise.all(moves.map(([path, to]) => brain.call("move_page", { path, to, dry_run: true })));
  };
  expect(await answers({ "team/pay.md": "[[b]]" })).toEqual(await answers({}));
});

test("a mover outside `fileReaders` keeps canvases whole, and learns of no file that names the page", async () => {
  const before = {
    ...VAULT,
    "ada.md": "Ada.",
    "layoffs.canvas": canvas({ file: "ada.md" }),
    "layoffs.json": '["ada.md"]',
    "layoffs-draft.canvas": "{",
  };
  const { reply, files } = await moved(before, "ada.md", "staff/ada.md", guarding());
  expect(files["layoffs.canvas"]).toBe(canvas({ file: "staff/ada.md" }));
  expect(reply).toMatch(/^Moved .*\nChange id: \w+\nNo link needs rewriting\.$/);
  const plan = await new PageWriter(open(before, guarding()).brain).move(
    caller,
    { path: "ada.md", to: "staff/ada.md" },
    true,
  );
  expect(plan.hiddenLinkers).toEqual(["layoffs.json"]);
});
