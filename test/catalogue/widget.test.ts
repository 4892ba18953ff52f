import { join } from "node:path";
import { expect, test } from "vitest";
import { noteBehind } from "../../src/authoring/git/behind.js";
import { screenOf, sketch } from "../screens/sketch.js";
import { serve } from "../support/command.js";
import { commit, makeFolder, toolPage, writeFiles } from "../support/folders.js";
import { open } from "../support/in-process.js";
import { serveHere } from "../support/run-command.js";

const VIEW = "view:\nkind: pages";

test("a widget tool names a small resource, and still gives the whole text", async () => {
  const files = {
    "a.md": "# A",
    "tools/plain.md": toolPage(VIEW),
    "tools/shown.md": toolPage(`widget\n${VIEW}`),
  };
  const { client } = await serve(makeFolder(files));
  const { tools } = await client.listTools();
  const metaOf = (name) => tools.find((tool) => tool.name === name)._meta;
  const uri = "ui://pagetools/tool_shown";
  expect(metaOf("tool_shown")).toEqual({ ui: { resourceUri: uri }, "ui/resourceUri": uri });
  expect(metaOf("tool_plain")).toBeUndefined();
  expect(metaOf("widget_data")).toEqual({ ui: { visibility: ["app"] } });
  expect(await client.callTool({ name: "tool_shown" })).toEqual({
    content: [{ type: "text", text: expect.stringMatching(/^Do it\..*- \[A\]\(a\.md\)/s) }],
  });
  const [resource] = (await client.readResource({ uri })).contents;
  expect(resource.mimeType).toBe("text/html;profile=mcp-app");
  expect(Buffer.byteLength(resource.text)).toBeLessThan(500_000);
  await expect(client.readResource({ uri: `${uri}"><script>` })).rejects.toThrow("There is no resource");
});

test("the data tool is listed only while there is a widget", async () => {
  const folder = makeFolder({ "tools/a.md": toolPage(VIEW) });
  const { toolNames } = await serveHere(folder);
  expect(await toolNames()).not.toContain("widget_data");
  writeFiles(folder, { "tools/a.md": toolPage(`widget\n${VIEW}`) });
  expect(await toolNames()).toContain("widget_data");
});

test("query_pages opens the widget for a client that says it shows them", async () => {
  const folder = makeFolder({ "a.md": "# A" });
  const capabilities = {
    extensions: { "io.modelcontextprotocol/ui": { mimeTypes: ["text/html;profile=mcp-app"] } },
  };
  const { client } = await serveHere(folder, [], { client: { capabilities } });
  const withMeta = (await client.listTools()).tools.filter(({ _meta }) => _meta);
  expect(withMeta.map(({ name }) => name)).toEqual(["query_pages", "widget_data"]);
  const { contents } = await client.readResource({ uri: withMeta[0]._meta.ui.resourceUri });
  expect(contents[0].text).toContain('data-tool="query_pages"');
});

test("a kept result is only its caller's, and one that is not kept is said to differ", async () => {
  const brain = open({ "a.md": "", "tools/all.md": toolPage(`widget\n${VIEW}`) });
  const request = { tool: "tool_all", text: await brain.text("tool_all") };
  writeFiles(brain.folder, { "b.md": "" });
  const caller = { kind: "user", name: "eve", groups: [] };
  const eve = { text: async (name, args) => (await brain.catalogue.callTool({ caller }, name, args)).text };
  expect(await screenOf(brain, request)).toMatchObject({
    hasChanged: false,
    outcome: { steps: [{ total: 1 }] },
  });
  expect(await screenOf(eve, request)).toMatchObject({
    hasChanged: true,
    outcome: { steps: [{ total: 2 }] },
  });
});

test("the model's result is also kept while it ends in a warning that the brain is behind", async () => {
  const top = makeFolder();
  commit(top, "Ada", "2026-01-01", { "a.md": "", "tools/all.md": toolPage(`widget\n${VIEW}`) });
  await noteBehind({ top, gitFolder: join(top, ".git") }, "A conflict.", "abc123");
  const brain = open(top);
  const text = await brain.text("tool_all");
  expect(text).toContain("behind since");
  expect(await screenOf(brain, { tool: "tool_all", text })).toMatchObject({ hasChanged: false });
});

test("a refusal names none of the model's tools", async () => {
  const brain = open({
    "tools/read.md": toolPage("input: page\nop: read_page\narg: path = {{page}}\nwidget"),
  });
  const { outcome } = await screenOf(brain, { tool: "tool_read", arguments: { page: "zzzzzzzz" } });
  expect(outcome.message).toBe("There is no page `zzzzzzzz`.");
  expect(await brain.refusal("widget_data", { tool: "tool_zzzzzzzz" })).toBe(
    "There is no tool `tool_zzzzzzzz`.",
  );
});

test("the data tool shows a caller nothing hidden", async () => {
  const caller = { kind: "user", name: "eve", groups: [] };
  const { text, refusal, catalogue } = open(
    {
      "open.md": "See [[Pay]].",
      "tools/all.md": toolPage(VIEW),
      "hr/salaries.md": "# Pay\n[[open]]",
      "hr/tools/staff.md": toolPage(`widget\n${VIEW}`),
    },
    { caller, policy: () => ({ access: [{ path: "hr" }] }) },
  );
  const screen = async (args) => JSON.parse(JSON.parse(await text("widget_data", args)).json);
  const { page, backlinks } = await screen({ page: "open" });
  expect(sketch(page.body.parts)).toBe("<p>See <span broken>Pay</span>.</p>");
  expect(backlinks.total).toBe(0);
  expect((await screen({ tool: "tool_all" })).outcome.steps[0].total).toBe(1);
  expect(await refusal("widget_data", { page: "hr/salaries.md" })).toContain("There is no page");
  expect(await refusal("widget_data", { tool: "tool_staff" })).toContain("There is no tool");
  expect(await refusal("widget_data")).toBe("Give either `tool` or `page`.");
  expect((await catalogue.listTools({ caller })).map(({ name }) => name)).not.toContain("widget_data");
});
