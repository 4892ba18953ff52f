import { readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { pagetools, serve } from "../support/command.js";
import { commit, EXAMPLE_BRAIN, makeFolder, toolPage, writeFiles } from "../support/folders.js";
import { INITIALIZE, serveHttp } from "../support/http.js";
import { pathsIn } from "../support/in-process.js";
import { runCommand, serveHere } from "../support/run-command.js";

const BUILT_IN = [
  "search_pages",
  "read_page",
  "find_inbound_links",
  "list_pages",
  "list_changes",
  "query_pages",
  "validate",
  "run_tool",
  "check_tool",
];

const DIGEST = `---
description: What moved in a project lately, and who moved it.
---

Write one bullet for each person below.

\`\`\`tool
input: project (string) the project's folder name
input: days (number, default=7) how far back to look
op: search_pages
arg: prefix = projects/{{project}}/
arg: query = {{project}}
\`\`\`
`;

describe.each([
  ["stdio", serve],
  ["HTTP", serveHttp],
])("on %s", (_, start) => {
  test("the digest gives a project's pages with dates and authors", async () => {
    const folder = makeFolder({
      "wiki/tools/digest.md": DIGEST,
      "wiki/projects/zenith/a.md": "Unlike acme.",
    });
    commit(folder, "Ada", "2026-03-01", { "wiki/projects/acme/renewal.md": "# Renewal\nAcme renews." });
    commit(folder, "Bo", "2026-03-02", { "wiki/projects/acme/notes.md": "# Notes\nThey called." });
    const { client, call } = await start(folder);
    expect((await client.listTools()).tools.at(-1)).toMatchObject({
      name: "tool_digest",
      description: "What moved in a project lately, and who moved it.",
      inputSchema: {
        properties: { project: { type: "string" }, days: { type: "number", default: 7 } },
        required: ["project"],
      },
      annotations: { readOnlyHint: true },
    });
    const { text } = await call("tool_digest", { project: "acme" });
    expect(text).toMatch(/^Write one bullet for each person below\.\n\ndays = 7\nToday is .*\n\n---\n/);
    expect(text).toContain("[Renewal](wiki/projects/acme/renewal.md) · 2026-03-01 · Ada");
    expect(text).toContain("[Notes](wiki/projects/acme/notes.md) · 2026-03-02 · Bo");
    expect(pathsIn(text)).toHaveLength(2);
  });

  test("of 27 tools 25 are served, by every route, and a malformed page takes down none", async () => {
    const pages = Array.from({ length: 27 }, (_, n) => [`tools/t${n + 10}.md`, toolPage("")]);
    const folder = makeFolder({ ...Object.fromEntries(pages), "tools/a.md": toolPage("op: write_page") });
    const { client, call, toolNames } = await start(folder);
    expect(await toolNames()).toEqual([
      ...BUILT_IN,
      ...Array.from({ length: 25 }, (_, n) => `tool_t${n + 10}`),
    ]);
    expect(await call("tool_t34")).toEqual({ text: "Do it.", isError: false });
    for (const name of ["tool_t35", "tool_t36", "tool_a"]) {
      expect(await call(name)).toMatchObject({ isError: true });
      expect(await call("run_tool", { name })).toMatchObject({ isError: true });
      await expect(client.getPrompt({ name })).rejects.toThrow("cannot be called");
    }
    const { status, stdout } = await runCommand(["validate", folder]);
    expect([status, stdout.match(/^\S+ error \S+/gm)]).toEqual([
      1,
      [
        "tools/a.md:7:5 error unknown-op:",
        "tools/t35.md:1:1 error tool-limit:",
        "tools/t36.md:1:1 error tool-limit:",
      ],
    ]);
  });

  test("edits apply on the next call, and changes to the list send a notice", async () => {
    const folder = makeFolder({ "tools/a.md": "One." });
    const { call, toolNames, notices } = await start(folder);
    expect((await call("tool_a")).text).toBe("One.");
    writeFiles(folder, { "tools/a.md": "Two." });
    expect((await call("tool_a")).text).toBe("Two.");
    const changes = [
      [() => writeFiles(folder, { "x/tools/b.md": "New." }), "tool_b"],
      [() => renameSync(join(folder, "x/tools/b.md"), join(folder, "x/tools/c.md")), "tool_c"],
      [() => rmSync(join(folder, "x"), { recursive: true }), "tool_a"],
    ];
    for (const [change, name] of changes) {
      notices.length = 0;
      change();
      expect(await call("run_tool", { name })).toMatchObject({ isError: false });
      await expect
        .poll(() => notices)
        .toEqual(
          expect.arrayContaining(
            ["tools", "prompts", "resources"].map((list) => `notifications/${list}/list_changed`),
          ),
        );
      expect((await toolNames()).at(-1)).toBe(name);
    }
  });
});

test("tools are prompts with completion", async () => {
  const { client } = await serveHere(EXAMPLE_BRAIN);
  const { prompts } = await client.listPrompts();
  expect(prompts.find(({ name }) => name === "tool_onboarding").arguments).toMatchObject([
    { name: "name", required: true },
    { name: "team", required: false },
  ]);
  const { completion } = await client.complete({
    ref: { type: "ref/prompt", name: "tool_onboarding" },
    argument: { name: "team", value: "S" },
  });
  expect(completion.values).toEqual(["sales", "support"]);
  const { messages } = await client.getPrompt({
    name: "tool_onboarding",
    arguments: { name: "Eva", team: "" },
  });
  expect(messages[0].content.text).toContain("Eva joins the engineering team");
});

test("pages are resources, in pages", async () => {
  const files = Object.fromEntries(Array.from({ length: 450 }, (_, n) => [`Q${n} #é?.md`, `Text ${n}`]));
  const { client } = await serveHere(makeFolder({ ...files, ".env": "SECRET" }));
  const lists = [await client.listResources()];
  while (lists.at(-1).nextCursor) lists.push(await client.listResources({ cursor: lists.at(-1).nextCursor }));
  const resources = lists.flatMap((list) => list.resources);
  expect([lists.length, resources.map(({ name }) => name)]).toEqual([3, Object.keys(files).sort()]);
  expect((await client.readResource({ uri: resources[0].uri })).contents[0].text).toBe("Text 0");
  await expect(client.readResource({ uri: "page:///.env" })).rejects.toMatchObject({ code: -32002 });
});

test("the built-in definitions and the instructions are small, and serving changes nothing", async () => {
  const folder = makeFolder({ "a.md": "x" });
  const { client } = await serve(folder);
  const { tools } = await client.listTools();
  expect(JSON.stringify(tools).length).toBeLessThan(9000);
  expect(JSON.stringify(tools)).not.toContain('"additionalProperties":{}');
  expect(
    tools.filter(({ title, annotations }) => title && annotations.readOnlyHint).map(({ name }) => name),
  ).toEqual(BUILT_IN);
  expect(client.getInstructions().length).toBeLessThan(1000);
  expect(await client.callTool({ name: "search_pages", arguments: { query: "x" } })).toEqual({
    content: [{ type: "text", text: expect.any(String) }],
  });
  await client.close();
  expect(readdirSync(folder)).toEqual(["a.md"]);
});

test("a first search reports progress while it waits", async () => {
  const { client } = await serve(
    makeFolder(
      Object.fromEntries(
        Array.from({ length: 3000 }, (_, n) => [`${n}.md`, `word${n} ${"text ".repeat(200)}`]),
      ),
    ),
  );
  const seen = [];
  const result = await client.callTool({ name: "search_pages", arguments: { query: "text" } }, undefined, {
    onprogress: ({ message }) => seen.push(message),
  });
  expect(result.content[0].text).toContain("Found 3,000 pages");
  expect(seen).toContainEqual(expect.stringMatching(/^(Reading pages|Building the search index): \d+%$/));
});

test("standard output carries only the protocol, and piped requests are all answered", () => {
  const noisy =
    'process.stdin.once("end", () => { console.log("noise"); process.stdout.write("noise\\n"); });';
  const folder = makeFolder({ "a.md": "word", "noisy.mjs": noisy });
  const search = {
    jsonrpc: "2.0",
    id: 1,
    method: "tools/call",
    params: { name: "search_pages", arguments: { query: "word" } },
  };
  const input = `${JSON.stringify(INITIALIZE)}\n${JSON.stringify(search)}\n`;
  const { status, stdout, stderr } = pagetools(["serve", folder], {
    input,
    env: { NODE_OPTIONS: `--import=${pathToFileURL(join(folder, "noisy.mjs"))}` },
  });
  expect([
    status,
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).id),
    stderr,
  ]).toEqual([0, [0, 1], "noise\nnoise\n"]);
});
