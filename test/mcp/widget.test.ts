import { expect, test } from "vitest";
import { serve } from "../support/command.js";
import { makeFolder, toolPage, writeFiles } from "../support/folders.js";
import { open } from "../support/in-process.js";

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
  const { toolNames } = await serve(folder);
  expect(await toolNames()).not.toContain("widget_data");
  writeFiles(folder, { "tools/a.md": toolPage(`widget\n${VIEW}`) });
  expect(await toolNames()).toContain("widget_data");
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
  expect(page.body.links).toEqual([["[[Pay]]", { text: "Pay" }]]);
  expect(backlinks.total).toBe(0);
  expect((await screen({ tool: "tool_all" })).outcome.steps[0].total).toBe(1);
  expect(await refusal("widget_data", { page: "hr/salaries.md" })).toContain("There is no page");
  expect(await refusal("widget_data", { tool: "tool_staff" })).toContain("There is no tool");
  expect(await refusal("widget_data")).toBe("Give either `tool` or `page`.");
  expect((await catalogue.listTools({ caller })).map(({ name }) => name)).not.toContain("widget_data");
});
