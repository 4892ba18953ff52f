import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { daysAgo, git, writeFiles } from "../support/folders.js";
import { makeHistory } from "../support/git-history.js";
import { open } from "../support/in-process.js";

const lines = (word: string) => Array.from({ length: 9 }, (_, line) => `- ${word} ${line}\n`).join("");
const header = async (brain, path, at?) => (await brain.text("read_page", { path, at })).split("\n")[0];

describe("a change falls on the day that it reached the branch", () => {
  test("if it is merged, and keeps its author, co-authors and message", async () => {
    const files = { "crane.md": "Rent a crane.\n", "price.md": "It is 99.\n" };
    const message = "Plan the crane\n\nCo-authored-by: Noor Vale <n@example.com>\nco-authored-by: Li";
    const brain = open(
      makeHistory([
        { date: daysAgo(60), files: { "price.md": "It is 10.\n" } },
        { author: "Bruno", date: daysAgo(30), message, files },
        { date: daysAgo(2), message: "Merge", files, parents: [0, 1] },
      ]),
    );
    const landed = `${daysAgo(2)} · Bruno, Noor Vale, Li`;
    for (const author of ["", "Noor", "n@example.com"])
      expect(await brain.text("list_changes", { author })).toContain(`${landed} · Plan the crane\n`);
    expect(await brain.text("list_changes", { author: "Ada" })).toMatch(/^No changes/);
    expect(await brain.text("list_changes", { since: "40d", until: "20d" })).toMatch(/^No changes/);
    expect(await brain.paths("list_pages", { since: "7d", author: "noor" })).toEqual([
      "crane.md",
      "price.md",
    ]);
    expect(await header(brain, "crane")).toBe(`crane.md · ${landed}`);
    expect(await brain.text("read_page", { path: "price", at: "10d" })).toContain("It is 10.");
    expect(await brain.refusal("read_page", { path: "crane", at: "10d" })).toContain("did not exist");
    const view = "kind: changes\nwhere: date >= today-7d\nwhere: author = Li";
    expect(await brain.paths("query_pages", { view })).toEqual(["crane.md", "price.md"]);
  });

  test("if it is rebased", async () => {
    const brain = open(
      makeHistory([
        { date: daysAgo(60), files: { "a.md": "First.\n" } },
        { date: daysAgo(5), files: { "a.md": "First.\n\nSecond.\n" } },
        {
          author: "Bo",
          written: daysAgo(30),
          date: daysAgo(2),
          files: { "a.md": "First.\n\nSecond.\n\nThird.\n" },
        },
      ]),
    );
    expect(await header(brain, "a")).toBe(`a.md · ${daysAgo(2)} · Bo`);
    expect(await brain.text("read_page", { path: "a", at: "20d" })).toMatch(/\nFirst\.\n$/);
  });

  test("whatever one wrong clock says", async () => {
    const dates = ["2026-01-01", "2037-01-01", "2026-01-03", "2001-01-01", "2026-01-05"];
    const brain = open(
      makeHistory(dates.map((date, index) => ({ date, files: { [`p${index}.md`]: date } }))),
    );
    const days = await Promise.all(
      dates.map(async (_, index) => (await header(brain, `p${index}`)).split(" · ")[1]),
    );
    expect(days).toEqual(["2026-01-01", "2026-01-03", "2026-01-03", "2026-01-03", "2026-01-05"]);
  });
});

test("a merge that git did alone credits no merger, also where the page was renamed meanwhile", async () => {
  const [top, bottom] = [`Top.\n\n${lines("a")}`, `${lines("a")}\nBottom.\n`];
  const both = `Top.\n\n${bottom}`;
  const brain = open(
    makeHistory([
      { date: daysAgo(60), files: { "a.md": lines("a"), "old.md": lines("b") } },
      { author: "Bo", date: daysAgo(30), files: { "a.md": bottom, "old.md": `${lines("b")}More.\n` } },
      {
        author: "Cy",
        date: daysAgo(20),
        files: { "a.md": top, "old.md": null, "new.md": lines("b") },
        parents: [0],
      },
      {
        author: "Merger",
        date: daysAgo(2),
        files: { "a.md": both, "new.md": `${lines("b")}More.\n` },
        parents: [2, 1],
      },
    ]),
  );
  for (const path of ["a.md", "new.md"])
    expect(await header(brain, path)).toBe(`${path} · ${daysAgo(2)} · Bo`);
  expect(await brain.text("list_changes")).not.toMatch(/Merger|Top/);
});

test("a page that came and went within the window is in no digest", async () => {
  const brain = open(
    makeHistory([
      { date: daysAgo(60), files: { "a.md": "" } },
      { date: daysAgo(3), files: { "draft.md": "Draft.\n" } },
      { date: daysAgo(2), files: { "draft.md": null } },
    ]),
  );
  expect(await brain.text("list_changes")).toMatch(
    /^No changes .* 1 page only reformatted, or changed and changed back\.$/,
  );
});

test.each([true, false])(
  "a move makes no page fresh, nor those that link to it (committed: %s)",
  async (commit) => {
    const files = {
      "it/vpn.md": "Use [the client](client.md).\n",
      "it/client.md": "Old.\n",
      "home.md": "See [[vpn]] and [this](it/vpn.md#top).\n",
    };
    const brain = open(makeHistory([{ author: "Bo", date: daysAgo(400), files }]), { commit });
    await brain.text("move_page", { path: "it/vpn.md", to: "net/remote access.md" });
    expect(await brain.text("list_changes")).toMatch(/^Found 2 .*renamed from it\/vpn\.md/s);
    expect(await brain.paths("list_pages", { since: "7d" })).toEqual([]);
    for (const path of ["home.md", "net/remote access.md"])
      for (const at of [undefined, "0d"])
        expect(await header(brain, path, at)).toBe(`${path} · ${daysAgo(400)} · Bo`);
    writeFiles(brain.folder, { "home.md": "See [[client]] and [this](net/remote%20access.md#top).\n" });
    expect(await brain.paths("list_pages", { since: "7d" })).toEqual(["home.md"]);
  },
);

test("a base has its commit's date and author, and is in no digest", async () => {
  const files = { "a.md": "", "All.base": "views:\n  - type: table\n    name: All\n" };
  const brain = open(makeHistory([{ author: "Bo", date: daysAgo(3), files }]));
  expect(await header(brain, "All.base")).toBe(`All.base · ${daysAgo(3)} · Bo`);
  expect(await brain.text("list_changes")).not.toContain("All");
});

test("a change of mode is no change", async () => {
  const folder = makeHistory([{ date: daysAgo(400), files: { "docs/a.md": "A.\n" } }]);
  git(folder, ["update-index", "--chmod=+x", "docs/a.md"]);
  git(folder, ["commit", "-qm", "Mode"]);
  expect(await header(open(join(folder, "docs")), "a")).toBe(`a.md · ${daysAgo(400)} · Ada`);
});

test("`at` reads a section of a page that is deleted or renamed", async () => {
  const text = (word) => `# Top\n\n## Risks\n\n${lines(word)}\n## Team\n\nAda.\n`;
  const brain = open(
    makeHistory([
      { date: daysAgo(30), files: { "n/gone.md": text("gone"), "old.md": text("old"), "C#.md": "Sharp.\n" } },
      {
        date: daysAgo(2),
        files: { "n/gone.md": null, "old.md": null, "new.md": text("old"), "C#.md": null },
      },
    ]),
  );
  for (const path of ["gone#Team", "n/gone.md#Team", "[[gone#Team|them]]", "old#Team", "new#Team"])
    expect(await brain.text("read_page", { path, at: "9d" })).toMatch(/Ada\n## Team\n\nAda\.\s*$/);
  expect(await brain.text("read_page", { path: "C#.md", at: "9d" })).toContain("Sharp.");
  expect(await brain.refusal("read_page", { path: "gone#Nope", at: "9d" })).toContain("has no section");
});
