import { readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { PageWriter } from "../../src/authoring/page-writer.js";
import { OWNER } from "../../src/brain/access.js";
import { commit, git, makeFolder, toolPage, writeFiles } from "../support/folders.js";
import { open } from "../support/in-process.js";
import { changeId, filesIn } from "./files.js";

const OLD = "---\naliases: [nick]\n---\n# The title\n";

async function moved(files, path, to) {
  const brain = open(files);
  const reply = await brain.text("move_page", { path, to });
  return { reply, files: filesIn(brain.folder) };
}

describe("a move", () => {
  test.each([
    ["[[old#Part|x]] ![[ n/old ]] [[OLD.md]]", "[[new one#Part|x]] ![[ m/new one ]] [[new one.md]]"],
    [
      '[x](n/old.md#part "t") [y](<./n/old>) [z](/n/old.md?q)',
      '[x](m/new%20one.md#part "t") [y](<./m/new one>) [z](/m/new%20one.md?q)',
    ],
    [
      "[x][r] [r]\n\n[r]: n/old.md\n[unused]: n/old.md",
      "[x][r] [r]\n\n[r]: m/new%20one.md\n[unused]: m/new%20one.md",
    ],
    ["<a href='n/old.md'>x</a>", "<a href='m/new%20one.md'>x</a>"],
    ["| a |\n|---|\n| [[old\\|x]] |", "| a |\n|---|\n| [[new one\\|x]] |"],
    ['[[old]]\n\n[old]: n/old.md "T"', '[[new one]]\n\n[new one]: m/new%20one.md "T"'],
    ["[[nick]] [[The title]] `[[old]]` old\n\n    [[old]]", undefined],
  ])("rewrites %j in its own style", async (text, expected = text) => {
    const { files } = await moved({ "n/old.md": OLD, "a.md": text }, "n/old.md", "m/new one.md");
    expect(files["a.md"]).toBe(expected);
  });

  test("keeps a name that still matches, and mends a link that the new name would capture", async () => {
    const { files } = await moved(
      {
        "n/old.md": "",
        "n/a.md": "[[old]]",
        "far/off/old.md": "",
        "m/a.md": "[[off/old]]",
      },
      "n/old.md",
      "n/off/old.md",
    );
    expect(files).toMatchObject({ "n/a.md": "[[old]]", "m/a.md": "[[far/off/old]]" });
  });

  test.each([
    ["dendron.yml", "a.b.md", "a.c.md", "[[label|a.b#part]]", "[[label|a.c#part]]"],
    ["logseq/config.edn", "a___b.md", "a___c.md", "- #[[a/b]] [x]([[a/b]])", "- #[[a/c]] [x]([[a/c]])"],
    [
      "logseq/config.edn",
      "a.md",
      "b.md",
      "tags:: A, c\n\n- #a {{embed [[a]]}} `#a`",
      "tags:: b, c\n\n- #b {{embed [[b]]}} `#a`",
    ],
    ["logseq/config.edn", "a.md", "b c.md", "- #a.\n  tags:: a, #a", "- #[[b c]].\n  tags:: b c, #[[b c]]"],
    ["logseq/config.edn", "a.md", "b, c.md", "- tags:: a, d", "- tags:: [[b, c]], d"],
    [
      "_config.yml",
      "a.md",
      "d/b c.md",
      '[x]({% link a.md %}#top) <a href="{%- link /a.md -%}">',
      '[x]({% link d/b c.md %}#top) <a href="{%- link /d/b c.md -%}">',
    ],
    [
      "_config.yml",
      "_posts/2024-03-05-a.md",
      "_posts/2024-03-06-b.md",
      "[x]({% post_url 2024-03-05-a %})",
      "[x]({% post_url 2024-03-06-b %})",
    ],
    [
      ".gitbook.yaml",
      "a.md",
      "d/b.md",
      '{% content-ref url="a.md" %}\n[a](a.md)\n{% endcontent-ref %}',
      '{% content-ref url="d/b.md" %}\n[a](d/b.md)\n{% endcontent-ref %}',
    ],
  ])("beside %s writes that app's links", async (marker, path, to, text, expected) => {
    const { files } = await moved({ [marker]: "", [path]: "", "x.md": text }, path, to);
    expect(files["x.md"]).toBe(expected);
  });

  test("can change letter case alone", async () => {
    const { files } = await moved({ "old.md": "", "a.md": "[[old]]" }, "old.md", "Old.md");
    expect(files).toEqual({ "Old.md": "", "a.md": "[[Old]]" });
  });

  test("names the pages that link to a heading which it rewords", async () => {
    const day = "## [[old]]\n## [[old|Same]]\n";
    const files = { "old.md": "", "day.md": day, "a.md": "[[day#old]]", "b.md": "[[day#Same]] [[day]]" };
    expect((await moved(files, "old.md", "new.md")).reply).toMatch(/link to a heading.*: `a\.md`\.$/);
  });

  test("keeps the spelling of each name that stays, in links and on disk", async () => {
    const [page, image] = ["e\u0301/o\u0308.md", "u%CC%88/it's%20(1).png"];
    const before = {
      [`n/${page}`]: `![](../../${image})`,
      "u\u0308/it's (1).png": "",
      "a.md": `[x](n/${page})`,
    };
    expect((await moved(before, "n", "m/k")).files).toMatchObject({
      [`m/k/${page}`]: `![](../../../${image})`,
      "a.md": `[x](m/k/${page})`,
    });
  });

  test("lists the paths that are in no link, in a field or a shortcode", async () => {
    const files = {
      "n/old.md": "---\ncover: ./a.png\n---\nRun ./make\n",
      "a.md": '---\nsource: n/old.md\n---\n[x](n/old.md)\nbold.md, an old one\n[y]({{< ref "old.md" >}})\n',
    };
    const { reply } = await moved(files, "n/old.md", "m/new.md");
    expect(reply.match(/[\w/]+\.md:\d/g)).toEqual(["a.md:2", "a.md:6", "m/new.md:2"]);
  });

  test("lists the lines of tools, views and bases that depend on the old path", async () => {
    const { reply } = await moved(
      {
        "n/old.md": "```okf-view\nkind: pages\nunder: ./sub\n```\n",
        "tools/t.md": toolPage("op: read_page\narg: path = n/old.md"),
        "b.base": 'filters: file.hasLink("old")\nviews: [{ type: table, name: older }]\n',
      },
      "n/old.md",
      "m/new.md",
    );
    expect(reply.match(/(?<=^- `)[^`]+/gm)).toEqual(["m/new.md:3", "tools/t.md:8", "b.base:1"]);
  });

  test.each([
    [{ to: "b.md" }, "never overwrites"],
    [{ to: "B.md" }, "the same name"],
    [{ to: "C# notes.md" }, "choose another name"],
    [{ to: "../a.md" }, "cannot be written"],
    [{ to: "tools/a.md" }, "tool page that has errors"],
    [{ path: "n", to: "n/inner" }, "into itself"],
    [{ path: "n/plann.md", to: "c.md" }, "nearest are `n/plan.md`"],
    [{ to: "c.md", dry_run: true }, "Nothing was changed.*\nIt would rewrite 1 link in 1 page: `b.md`"],
  ])("with %j changes nothing", async (args, reason) => {
    const brain = open({ "a.md": toolPage("op: nothing"), "b.md": "[[a]]", "n/plan.md": "" });
    const before = filesIn(brain.folder);
    const { text, isError } = await brain.call("move_page", { path: "a.md", ...args });
    expect([text, isError]).toEqual([expect.stringMatching(reason), !args.dry_run]);
    expect(filesIn(brain.folder)).toEqual(before);
  });
});

test("a deleted page goes to the trash, beside what is there, and is no longer served", async () => {
  const brain = open({ "n/old.md": "Second", ".trash/old.md": "First", "a.md": "[[old]]" });
  expect(await brain.text("delete_page", { path: "n/old" })).toContain("linked from `a.md`");
  expect(filesIn(brain.folder)).toMatchObject({ ".trash/old.md": "First", ".trash/old 2.md": "Second" });
  expect(await brain.paths("list_pages")).toEqual(["a.md"]);
});

test("each change is one commit, and the trash is in none", async () => {
  const folder = makeFolder();
  commit(folder, "Bo", "2026-01-01", { "old.md": "Old", "a.md": "[[old]]" });
  const brain = open(folder, { commit: true });
  const last = () => git(folder, ["show", "--name-status", "--format=%s"]).replace(/\s+/g, " ").trim();
  await brain.text("move_page", { path: "old.md", to: "new.md", message: "Rename it" });
  expect(last()).toBe("Rename it M a.md R100 old.md new.md");
  const id = changeId(await brain.text("delete_page", { path: "new.md" }));
  expect([last(), git(folder, ["status", "--short"])]).toEqual(["Delete new.md D new.md", ""]);
  await brain.text("undo_change", { id });
  expect([last(), git(folder, ["status", "--short"])]).toEqual(['Undo "Delete new.md" A new.md', ""]);
});

describe("undo", () => {
  test.each([
    ["write_page", { path: "deep/new.md", content: "New" }],
    ["write_page", { path: "a.md", append: "More", set: { a: 1 } }],
    ["move_page", { path: "n/", to: "m/" }],
    ["delete_page", { path: "n/old.md" }],
  ])("reverses %s with %j in another server, and can itself be undone", async (name, args) => {
    const brain = open({ "a.md": "\uFEFF[[n/old]]  \r\n", "n/old.md": "Old" });
    const before = filesIn(brain.folder);
    const id = changeId(await brain.text(name, args));
    const after = filesIn(brain.folder);
    const undo = changeId(await open(brain.folder).text("undo_change", { id }));
    expect(filesIn(brain.folder)).toEqual(before);
    expect(await brain.refusal("undo_change", { id })).toContain("has changed since");
    await brain.text("undo_change", { id: undo });
    expect(filesIn(brain.folder)).toEqual(after);
  });

  test.each(["a.md", "new.md", "old.md"])("is refused whole once %s has changed", async (path) => {
    const brain = open({ "a.md": "[[old]]", "old.md": "Old" });
    const id = changeId(await brain.text("move_page", { path: "old.md", to: "new.md" }));
    writeFiles(brain.folder, { [path]: "By hand" });
    const before = filesIn(brain.folder);
    expect(await brain.refusal("undo_change", { id })).toContain(`\`${path}\``);
    expect(filesIn(brain.folder)).toEqual(before);
  });

  test("names the pages whose links it breaks, and no others", async () => {
    const brain = open({ "by-name.md": "[[ada]]", "people/ada.md": "" });
    const id = changeId(await brain.text("move_page", { path: "people/", to: "staff/" }));
    writeFiles(brain.folder, { "by-path.md": "[Ada](staff/ada.md)" });
    expect(await brain.text("undo_change", { id })).toMatch(/now gone: `by-path\.md`\.$/);
  });

  test("is refused if it would push out a tool that has come since", async () => {
    const tool = toolPage("op: list_pages");
    const brain = open(Object.fromEntries(Array.from({ length: 25 }, (_, n) => [`tools/t${n}.md`, tool])));
    const id = changeId(await brain.text("delete_page", { path: "tools/t0.md" }));
    const later = changeId(await brain.text("write_page", { path: "tools/z.md", content: tool }));
    expect(await brain.refusal("undo_change", { id })).toContain("push out `tool_z`");
    await brain.text("undo_change", { id: later });
    await brain.text("undo_change", { id });
  });

  test.each([
    [6, "fulfilled"],
    [8, "rejected"],
  ])("after %i days is %s", async (days, status) => {
    const [{ brain }, stateFolder] = [open({ "a.md": "" }), makeFolder()];
    const { id } = await new PageWriter(brain, { stateFolder }).move(OWNER, { path: "a.md", to: "b.md" });
    const then = new Date(Date.now() - days * 86_400_000);
    for (const name of readdirSync(join(stateFolder, "changes")))
      utimesSync(join(stateFolder, "changes", name), then, then);
    const later = new PageWriter(brain, { stateFolder });
    expect(await Promise.allSettled([later.undo(OWNER, { id })])).toMatchObject([{ status }]);
  });
});
