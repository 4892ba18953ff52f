import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { PROJECT } from "./support/folders.js";

/** From the top. A folder of `src/` imports only from rows below its own. */
const LAYERS = [
  ["cli", "index.ts"],
  ["studio", "lsp"],
  ["mcp"],
  ["catalogue"],
  ["screens"],
  ["auth"],
  ["validate"],
  ["code-tools"],
  ["authoring"],
  ["tools"],
  ["ops"],
  ["views", "skills"],
  ["results"],
  ["query"],
  ["schemas"],
  ["brain"],
  ["search", "history", "formats"],
  ["parser"],
  ["platform"],
];

/** The layers that run a page, or parse one. They can neither write nor reach the outside. */
const SEALED = ["tools", "ops", "views", "skills", "results", "query", "parser"];

/** All that a sealed layer may import from outside the sealed layers, types aside. */
const HARMLESS = [
  /^(es-toolkit|zod|lru-cache|luxon|moment|yaml|smol-toml|gray-matter|markdown-it|remark|unified)$/,
  /^node:(crypto|path|querystring|timers\/promises)$/,
  /^platform\/(budget|calendar|errors|limits|paths|regexp|suggest|text)$/,
  /^brain\/(find-base|find-page|find-target|page|past-page|unread|links\/.*)$/,
  /^brain\/files\/(brain-file|file-links|find-file)$/,
  /^formats\/(kinds|markdown|picture)$/,
  /^schemas\/describe$/,
  /^history\/(diff\/.*|diffs|history|change)$/,
  /^search\/(best-line|query|replacements|lines\/line-search)$/,
];

const SOURCE = join(PROJECT, "src");
const IMPORT = /^(?:import|export)( type)?\b[^;"]*?from "([^"]+)"|\bimport\("([^"]+)"\)/gm;
const layerOf = (path) => path.split("/")[0];
const rankOf = (path) => LAYERS.findIndex((row) => row.includes(layerOf(path)));

const files = readdirSync(SOURCE, { recursive: true })
  .map((name) => name.replaceAll("\\", "/"))
  .filter((name) => /\.tsx?$/.test(name));

const imports = files.flatMap((from) =>
  [...readFileSync(join(SOURCE, from), "utf8").matchAll(IMPORT)].map(([, type, eager, lazy]) => {
    const name = eager ?? lazy;
    const isOurs = name.startsWith(".");
    const to = isOurs ? posix.join(posix.dirname(from), name).replace(/\.js$/, "") : name;
    return { from, to, isOurs, isType: type !== undefined };
  }),
);

const importsWhere = (isWrong) => imports.filter(isWrong).map(({ from, to }) => `${from} imports ${to}`);
const leaves = ({ from, to, isOurs }) => isOurs && layerOf(from) !== layerOf(to);

test("every folder has its place in the order", () => {
  expect(new Set(files.map(layerOf))).toEqual(new Set(["app", ...LAYERS.flat()]));
});

test("a layer imports only those below it", () => {
  const goesUp = ({ from, to }) => layerOf(from) !== "app" && rankOf(to) <= rankOf(from);
  expect(importsWhere((one) => leaves(one) && goesUp(one))).toEqual([]);
});

test("a page cannot write: the layers that run one import only what is known to be harmless", () => {
  const isSealed = (path) => SEALED.includes(layerOf(path));
  const isHarmless = ({ to, isOurs, isType }) =>
    isType || (isOurs && isSealed(to)) || HARMLESS.some((pattern) => pattern.test(to));
  expect(importsWhere((one) => isSealed(one.from) && !isHarmless(one))).toEqual([]);
});

test("only mcp/ and app/ know the MCP SDK", () => {
  const knowsSdk = ({ from, to }) => to.startsWith("@modelcontextprotocol/") && !/^(mcp|app)\//.test(from);
  expect(importsWhere(knowsSdk)).toEqual([]);
});

test("app/ takes nothing from Node or the rest but the shapes of its screens", () => {
  const isShape = ({ to, isType }) => isType && to.endsWith("/shapes");
  const reachesOut = (one) => one.to.startsWith("node:") || (leaves(one) && !isShape(one));
  expect(importsWhere((one) => layerOf(one.from) === "app" && reachesOut(one))).toEqual([]);
});
