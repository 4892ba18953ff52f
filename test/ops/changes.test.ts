import { existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { commit, daysAgo, git, makeFolder, toolPage, writeFiles } from "../support/folders.js";
import { makeHistory, wrapGit } from "../support/git-history.js";
import { open } from "../support/in-process.js";

const plan = (budget, status = "open") =>
  `---\nstatus: ${status}\n---\n# Plan\n\n## Budget\n\nThe budget is ${budget}.\n\n## Team\n\nAda leads.\n`;
const long = (name) => Array.from({ length: 12 }, (_, line) => `- ${name} ${line}\n`).join("");
const withoutIds = (text) => text.replace(/\b[\da-f]{8} · /g, "");
const diffIn = (text) => text.split("\n").flatMap((line) => /^ {2}([-+~].*)/.exec(line)?.[1] ?? []);

const week = () =>
  makeHistory([
    {
      date: daysAgo(40),
      files: { "acme/plan.md": plan("40k"), "acme/risks.md": "Late.\n", "old.md": long("x") },
    },
    {
      author: "Bruno",
      date: daysAgo(5),
      message: "Raise it\n\nAs agreed.",
      files: { "acme/plan.md": plan("50k") },
    },
    { author: "Chen", date: daysAgo(4), message: "Close", files: { "acme/plan.md": plan("55k", "done") } },
    {
      author: "Chen",
      date: daysAgo(3),
      message: "Tidy",
      files: { "acme/risks.md": null, "notes.txt": "secret" },
    },
    { date: daysAgo(2), message: "Move", files: { "old.md": null, "new.md": `${long("x")}- more\n` } },
  ]);

describe("list_changes", () => {
  test.each([true, false])(
    "follows a page whose move rewrote all its lines (committed: %s)",
    async (commit) => {
      const files = { "n/index.md": "- [A](a.md)\n- ![](a.png)\n", "n/a.md": "A\n" };
      const brain = open(makeHistory([{ date: daysAgo(40), files }]), { commit });
      await brain.text("move_page", { path: "n/index.md", to: "m/list.md" });
      expect(await brain.text("list_changes")).toMatch(/^Found 1 .*renamed from n\/index\.md/s);
      expect(await brain.text("read_page", { path: "m/list.md", at: "10d" })).toContain("[A](a.md)");
    },
  );

  test("takes a name in NFD and NFC for one page, and two bookmarks for two", async () => {
    const before = { "e\u0301.md": "one\n", "a.md": "[x](https://a.example)\n" };
    const after = { "e\u0301.md": null, "é.md": "two\n", "a.md": null, "b.md": "[x](https://b.example)\n" };
    const brain = open(
      makeHistory([
        { date: daysAgo(40), files: before },
        { date: daysAgo(1), files: after },
      ]),
    );
    expect((await brain.text("list_changes")).match(/\S\.md\)? · \w+/g).sort()).toEqual([
      "a.md · deleted",
      "b.md) · added",
      "é.md) · edited",
    ]);
  });

  test("finds an author by address, and tells a mistyped prefix from a quiet one", async () => {
    const brain = open(week());
    const author = git(brain.folder, ["log", "-1", "--author=Bruno", "--format=%ae"]).trim();
    expect(await brain.text("list_changes", { author })).toContain("+The budget is 50k.");
    expect(await brain.text("list_changes", { prefix: "acne/" })).toMatch(/No page is under `acne\/`.*acme/);
    expect(await brain.text("list_changes", { prefix: "old", since: "1d" })).toBe(
      `No changes since ${daysAgo(1)}.`,
    );
  });

  test("gives each page's net change, with who, when and why", async () => {
    const brain = open(week());
    writeFiles(brain.folder, { "fresh.md": "A thought.\n" });
    expect(withoutIds(await brain.text("list_changes"))).toBe(
      [
        `Found 4 changed pages since ${daysAgo(7)}.\n`,
        `- [fresh](fresh.md) · added · ${daysAgo(0)} · uncommitted`,
        "  ```diff\n  +A thought.\n  ```",
        `- [new](new.md) · renamed from old.md · ${daysAgo(2)} · Ada\n  ${daysAgo(2)} · Ada · Move`,
        "  ```diff\n  +- more\n  ```",
        `- acme/risks.md · deleted · ${daysAgo(3)} · Chen\n  ${daysAgo(3)} · Chen · Tidy`,
        "  ```diff\n  -Late.\n  ```",
        `- [Plan](acme/plan.md) · edited · ${daysAgo(4)} · Chen, Bruno`,
        `  ${daysAgo(4)} · Chen · Close\n  ${daysAgo(5)} · Bruno · Raise it: As agreed.`,
        "  ```diff\n  ~ status: open → done\n  @@ Budget\n  -The budget is 40k.\n  +The budget is 55k.\n  ```",
      ].join("\n"),
    );
  });

  test("narrows by prefix, days and author, and can leave the lines out", async () => {
    const brain = open(week());
    const lines = async (args) => diffIn(await brain.text("list_changes", args));
    expect(await lines({ prefix: "acme/r" })).toEqual(["-Late."]);
    expect(await lines({ until: "5d" })).toEqual(["-The budget is 40k.", "+The budget is 50k."]);
    expect(await lines({ author: "bruno" })).toEqual(["-The budget is 40k.", "+The budget is 50k."]);
    expect(await brain.text("list_changes", { author: "bruno" })).not.toContain("Chen");
    expect(await lines({ diff: false })).toEqual([]);
    expect(await brain.text("list_changes", { author: "Brunno" })).toContain("did you mean `Bruno`?");
    expect(await brain.refusal("list_changes", { since: "1d", until: "3d" })).toContain("is after `until`");
  });

  test("an author's lines leave out what others wrote in between", async () => {
    const texts = ["a", "a b1 typo", "a b1 typo c", "a b1 c b2"].map(
      (text) => `${text.replaceAll(" ", "\n\n")}\n`,
    );
    const steps = ["Ada", "Bo", "Cy", "Bo"].map((author, index) => ({
      author,
      date: daysAgo(4 - index),
      files: { "a.md": texts[index] },
    }));
    expect(diffIn(await open(makeHistory(steps)).text("list_changes", { author: "Bo" }))).toEqual([
      "+b1",
      "+b2",
    ]);
  });

  test("an author's line that leaves one section and later joins another has moved", async () => {
    const page = (open, done, note) => `# Open\n${open}\n# Done\n${done}\n# Notes\n${note}\n`;
    const folder = makeHistory([
      { date: daysAgo(30), files: { "a.md": page("- Call", "", "") } },
      { author: "Bo", date: daysAgo(3), files: { "a.md": page("", "", "") } },
      { author: "Cy", date: daysAgo(2), files: { "a.md": page("", "", "Note") } },
      { author: "Bo", date: daysAgo(1), files: { "a.md": page("", "- Call", "Note") } },
    ]);
    expect(diffIn(await open(folder).text("list_changes", { author: "Bo" }))).toEqual(["-- Call", "+- Call"]);
  });

  test("a page that goes to a committed trash is deleted", async () => {
    const folder = makeHistory([
      { date: daysAgo(30), files: { "home.md": "", "n/a.md": "Once.\n" } },
      { date: daysAgo(1), files: { "n/a.md": null, ".trash/a.md": "Once.\n" } },
    ]);
    expect(await open(folder).text("list_changes")).toMatch(/- n\/a\.md · deleted.*-Once\./s);
  });

  test("a merge nets its sides, and its author gets only the resolution", async () => {
    const page = (budget, note = "") => `${plan(budget)}${note}`;
    const brain = open(
      makeHistory([
        { date: daysAgo(30), files: { "a.md": page("40k") } },
        { author: "Bo", date: daysAgo(3), files: { "a.md": page("50k") } },
        { author: "Cy", date: daysAgo(2), files: { "a.md": page("55k", "\nCy helps.\n") }, parents: [0] },
        { author: "Di", date: daysAgo(1), files: { "a.md": page("60k", "\nCy helps.\n") }, parents: [1, 2] },
      ]),
    );
    const lines = async (args) => diffIn(await brain.text("list_changes", args));
    expect(await lines({})).toEqual(["-The budget is 40k.", "+The budget is 60k.", "+Cy helps."]);
    expect(await lines({ author: "Di" })).toEqual(["+The budget is 60k."]);
  });

  test("a page that was only reformatted is counted and not listed", async () => {
    const brain = open(
      makeHistory([
        { date: daysAgo(30), files: { "a.md": "One two\nthree.\n" } },
        { date: daysAgo(1), files: { "a.md": "\uFEFFOne\r\ntwo three.  \r\n" } },
      ]),
    );
    expect(await brain.text("list_changes")).toBe(
      `No changes since ${daysAgo(7)}. Not listed: 1 page only reformatted, or changed and changed back.`,
    );
  });

  test("path gives a page's commits through renames, by any of its names and after its deletion", async () => {
    const brain = open(week());
    const history = await brain.text("list_changes", { path: "new" });
    expect(history).toMatch(
      /^Found 2 changes\.\n\n.*renamed from old\.md.*\+- more.* added as old\.md .*\+- x 0/s,
    );
    expect(await brain.text("list_changes", { path: "old.md" })).toBe(history);
    expect(diffIn(await brain.text("list_changes", { path: "risks" }))).toEqual(["-Late.", "+Late."]);
    expect(await brain.text("list_changes", { path: "notes.txt" })).not.toContain("secret");
  });

  test("uncommitted renames and deletions are told apart", async () => {
    const brain = open(week());
    renameSync(join(brain.folder, "new.md"), join(brain.folder, "newer.md"));
    rmSync(join(brain.folder, "acme/plan.md"));
    const text = await brain.text("list_changes", { since: "1d", diff: false });
    expect(text.split("\n").slice(2)).toEqual([
      `- [newer](newer.md) · renamed from new.md · ${daysAgo(0)} · uncommitted`,
      `- acme/plan.md · deleted · ${daysAgo(0)} · uncommitted`,
    ]);
  });

  test("every page is named before any gets a long diff, and the cursors give all the rest", async () => {
    const lines = Array.from({ length: 3_000 }, (_, line) => `- Line ${line} of a very long page`);
    const small = Array.from({ length: 120 }, (_, index) => [`p${index}.md`, `Small ${index}.\n`]);
    const folder = makeHistory([
      { date: daysAgo(2), files: Object.fromEntries(small) },
      { date: daysAgo(1), files: { "big.md": lines.join("\n") } },
    ]);
    const brain = open(folder);
    await brain.text("list_pages");
    const calls = wrapGit();
    const first = await brain.text("list_changes");
    expect(calls().length).toBeLessThanOrEqual(1);
    expect(first.match(/\+Small/g)).toHaveLength(99);
    expect(first).toMatch(/For more, call again with cursor: 100$/);
    expect(await brain.paths("list_changes", { cursor: "100" })).toHaveLength(21);
    const found = [];
    for (let text = first; text; ) {
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(40_000);
      found.push(...diffIn(text).filter((line) => line.includes("Line")));
      const cursor = /For the rest, call again with cursor: "(.*)"/.exec(text)?.[1];
      text = cursor && (await brain.text("list_changes", { cursor }));
    }
    expect(found).toEqual(lines.map((line) => `+${line}`));
  });

  test("says what a shallow or partial clone lacks, and fetches nothing", async () => {
    const origin = week();
    git(origin, ["config", "uploadpack.allowFilter", "true"]);
    const clone = (option) => {
      const folder = makeFolder();
      git(folder, ["clone", "-q", option, `file://${origin}`, "."]);
      return open(folder);
    };
    expect(await clone("--depth=1").text("list_changes")).toContain("The clone is shallow");
    const partial = clone("--filter=blob:none");
    expect(await partial.text("list_changes", { prefix: "acme/plan" })).toContain("is not in this clone");
    expect(await partial.refusal("read_page", { path: "plan", at: "9d" })).toContain("is not in this clone");
  });

  test("without git it lists pages by date, and says what git would give", async () => {
    const dated = (days) => `---\nupdated: ${daysAgo(days)}\n---\n`;
    const brain = open({ "a.md": dated(3), "b.md": dated(1), "c.md": dated(30) });
    expect(await brain.paths("list_changes")).toEqual(["b.md", "a.md"]);
    expect(await brain.paths("list_changes", { until: "2d" })).toEqual(["a.md"]);
    expect(await brain.text("list_changes")).toContain("git, which would give the text");
    expect(await brain.refusal("read_page", { path: "a", at: "2d" })).toContain("not in git");
  });

  test("is an op of tool pages", async () => {
    const folder = week();
    commit(folder, "Ada", daysAgo(1), {
      "tools/digest.md": toolPage("input: project\nop: list_changes\narg: prefix = {{project}}/"),
    });
    expect(await open(folder).text("tool_digest", { project: "acme" })).toContain("+The budget is 55k.");
  });
});

describe("read_page with at", () => {
  test("gives the page at a day or a commit, under the name it had", async () => {
    const brain = open(week());
    const at = (path, at, more = {}) => brain.text("read_page", { path, at, ...more });
    expect(await at("plan", "10d")).toBe(`acme/plan.md · ${daysAgo(40)} · Ada\n${plan("40k")}`);
    expect(await at("plan", daysAgo(5), { section: "Budget" })).toMatch(
      /Bruno\n## Budget\n\nThe budget is 50k.\s*$/,
    );
    expect(await at("plan", git(brain.folder, ["rev-parse", "--short", "HEAD~3"]).trim())).toContain("50k");
    expect(await at("plan#Team", "10d")).toMatch(/Ada\n## Team\n\nAda leads.\s*$/);
    expect(await at("new.md", "3d")).toBe(`old.md · ${daysAgo(40)} · Ada\n${long("x")}`);
    expect(await at("acme/risks.md", "4d")).toContain("Late.");
    expect(await at("plan", "10d", { raw: true })).not.toContain("version");
    expect(await brain.refusal("read_page", { path: "risks", at: "1d" })).toContain(
      `deleted on ${daysAgo(3)}`,
    );
    expect(await brain.refusal("read_page", { path: "plan", at: "50d" })).toContain("did not exist");
    expect(await brain.refusal("read_page", { path: "plan", at: "abcdef12" })).toContain("has no commit");
  });

  test("a commit that a merge discarded gives its own text", async () => {
    const folder = makeHistory([
      { date: daysAgo(9), files: { "a.md": "base" } },
      { date: daysAgo(8), files: { "a.md": "discarded" } },
      { date: daysAgo(7), files: { "a.md": "kept" }, parents: [0] },
      { date: daysAgo(6), files: {}, parents: [2, 1] },
    ]);
    const at = git(folder, ["rev-parse", "HEAD^2"]).trim();
    expect(await open(folder).text("read_page", { path: "a", at })).toContain("discarded");
  });

  test("takes nothing that git would read as an option or a revision", async () => {
    const brain = open(week());
    const output = join(makeFolder(), "written");
    for (const at of [`--output=${output}`, "HEAD", "HEAD:notes.txt", ":/Move"])
      expect(await brain.refusal("read_page", { path: "plan", at })).toContain("`at`");
    expect(existsSync(output)).toBe(false);
  });
});

describe("views", () => {
  const view = async (folder, source) => {
    writeFiles(folder, { "tools/v.md": toolPage(`view:\n${source}`), ".gitignore": "" });
    commit(folder, "Ada", "2020-01-01");
    return open(folder).text("tool_v");
  };

  test("kind: changes has a row for each page in each commit", async () => {
    const source = "kind: changes\nunder: acme\nwhere: date >= today-7d\nas: table";
    const text = await view(
      week(),
      `${source}\ncolumns: change, date, author, message, added, removed, status`,
    );
    expect(text.split("\n").filter((line) => /^\|.*\d{4}-/.test(line))).toEqual([
      `| deleted | ${daysAgo(3)} | Chen | Tidy | 0 | 1 |  |`,
      `| edited | ${daysAgo(4)} | Chen | Close | 2 | 2 | done |`,
      `| edited | ${daysAgo(5)} | Bruno | Raise it: As agreed. | 1 | 1 | done |`,
    ]);
  });

  test("counting the lines of too long a history is refused, and of a part of it is not", async () => {
    const steps = Array.from({ length: 90 }, (_, index) => ({
      date: daysAgo(90 - index),
      files: { "a.md": `${"Same words. ".repeat(40_000)}\n\n${index}\n` },
    }));
    const brain = open(makeHistory(steps));
    const sum = async (where) => {
      writeFiles(brain.folder, {
        "tools/sum.md": toolPage(`view:\nkind: changes\n${where}summary: sum(added)`),
      });
      return (await brain.call("tool_sum")).text;
    };
    expect(await sum("")).toMatch(/sum\(added\).*which is the limit.*comparing versions of pages/);
    expect(await sum("where: date >= today-20d\n")).toMatch(/sum\(added\)\W+20\b/);
  });

  test("file.created is the first commit under any name", async () => {
    const text = await view(week(), "kind: pages\nwhere: title = new\nas: table\ncolumns: file.created");
    expect(text).toContain(daysAgo(40));
  });
});
