import { posix } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { open } from "../support/in-process.js";
import { changeId, filesIn } from "./files.js";

const FOLDERS = ["", "a/", "a/b/", "b/", "c d/", "é/"];
const NAMES = ["x", "X", "y", "index", "b", "two words", "it's (1)", "50%", "née", "v1.2"];
const CODE = "`[[x]] [y](y.md)`\n\n```\n[[y]] [x](x.md)\n```\n";

const folder = fc.constantFrom(...FOLDERS);
const path = fc.tuple(folder, fc.constantFrom(...NAMES)).map(([place, name]) => `${place}${name}.md`);

const bare = (to) => to.replace(/\.md$/, "");
const relative = (to, from) => posix.relative(`/${posix.dirname(from)}`, `/${to}`);
const encoded = (to) => encodeURI(to).replace(/[()']/g, (one) => `%${one.charCodeAt(0).toString(16)}`);

const IN_BODY = [
  (to) => `[[${posix.basename(bare(to))}]]`,
  (to) => `[[${posix.basename(bare(to)).toUpperCase()}#Part|label]]`,
  (to) => `![[${bare(to)}]]`,
  (to) => `[[${to}#^block]]`,
  (to) => `[[Title of ${bare(to).replaceAll("/", " ")}]]`,
  (to) => `[[alias ${posix.basename(bare(to))}]]`,
  (to, from) => `[[./${bare(relative(to, from))}]]`,
  (to) => `| a |\n|---|\n| [[${bare(to)}\\|label]] |`,
  (to, from) => `[label](${encoded(relative(to, from))}#part "title")`,
  (to, from) => `> - [label](<./${relative(to, from)}>)`,
  (to, from) => `[label](${encoded(bare(relative(to, from)))})`,
  (to, from) => `[folder](${encoded(relative(posix.dirname(to), from)) || "."}/)`,
  (to) => `[label](/${encoded(to)})`,
  (to) => `[label](${encoded(to)})`,
  (to, from, n) => `[one][${n}] and [two][${n}]\n\n[${n}]: ${encoded(relative(to, from))}`,
  (to, from) => `<a href="${encoded(relative(to, from))}">label</a>`,
  (_, from) => `![picture](${relative("a/pic.png", from)})`,
  () => "![[pic.png]]",
];
const IN_FRONT_MATTER = [
  (to) => `"[[${bare(to)}]]"`,
  (to) => `['[[${posix.basename(bare(to)).replaceAll("'", "''")}]]']`,
  (to, from) => `"[label](${encoded(relative(to, from))})"`,
];

const links = (styles, maxLength) =>
  fc.array(fc.tuple(fc.constantFrom(...styles), fc.nat()), { maxLength, size: "max" });
const page = fc.record({
  path,
  front: links(IN_FRONT_MATTER, 2),
  body: links(IN_BODY, 8),
  isFromWindows: fc.boolean(),
});

function textOf({ path: from, front, body, isFromWindows }, paths) {
  const typed = ([style, target], n) => style(paths[target % paths.length], from, n);
  const text = [
    "---",
    `aliases: ["alias ${posix.basename(bare(from))}"]`,
    ...front.map((link, n) => `key${n}: ${typed(link, n)}`),
    "---",
    `# Title of ${bare(from).replaceAll("/", " ")}\n`,
    ...body.map((link, n) => `Cafe\u0301  \n\n${typed(link, n)}\n`),
    CODE,
  ].join("\n");
  return isFromWindows ? `\uFEFF${text.replaceAll("\n", "\r\n")}` : text;
}

/** For each page, where its links lead, if anywhere, and all else that they say. */
async function linksIn({ brain }, rename = (same) => same) {
  const { reader } = await brain.snapshot();
  const graph = await reader.links();
  const linksOf = (from) =>
    from.links.map((link) => {
      const file = link.target.endsWith(".png") ? reader.otherFiles().targetOf(link, from.path) : undefined;
      const to = graph.targetsOf(link, from)[0]?.path ?? file;
      const { kind, label, anchor, isEmbed, line } = link;
      return { kind, label, anchor, isEmbed, line, ...(to && { to: rename(to) }) };
    });
  return Object.fromEntries((await reader.pages()).map((from) => [rename(from.path), linksOf(from)]));
}

test("after any move every link leads where it led, and undo restores every byte", async () => {
  const pages = fc.uniqueArray(page, {
    minLength: 3,
    maxLength: 8,
    selector: (one) => one.path.toLowerCase(),
  });
  const scene = fc.record({
    pages,
    isVault: fc.boolean(),
    moving: fc.nat(),
    to: fc.oneof({ weight: 2, arbitrary: path }, fc.constantFrom("new/", "b/new/", "b/", "A/", "x/")),
  });
  const property = fc.asyncProperty(scene, async ({ pages, isVault, moving, to }) => {
    const paths = pages.map((one) => one.path);
    const moved = paths[moving % paths.length];
    const from = to.endsWith("/") ? moved.replace(/[^/]*$/, "") : moved;
    const rename = (old) => (old.startsWith(from) ? to + old.slice(from.length) : old);
    const isTaken = (old) =>
      paths.some((other) => other !== old && other.toLowerCase() === rename(old).toLowerCase());
    fc.pre(!to.startsWith(from) && !paths.some(isTaken) && (to !== "A/" || from === "a/"));

    const brain = open({
      ...Object.fromEntries(pages.map((one) => [one.path, textOf(one, paths)])),
      ...(isVault && { ".obsidian/app.json": "{}" }),
      "a/pic.png": "",
    });
    const [files, expected] = [filesIn(brain.folder), await linksIn(brain, rename)];
    const reply = await brain.text("move_page", { path: from, to });
    expect(await linksIn(brain)).toMatchObject(expected);
    const after = filesIn(brain.folder);
    for (const old of paths) expect(after[rename(old)].replaceAll("\r", "")).toContain(CODE);

    await brain.text("undo_change", { id: changeId(reply) });
    expect(filesIn(brain.folder)).toEqual(files);
    await brain.brain.close();
  });
  await fc.assert(property, { seed: 19, numRuns: 40 });
});
