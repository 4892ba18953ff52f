import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { expect, onTestFinished, test } from "vitest";
import { OWNER } from "../../src/brain/access.js";
import { createServer } from "../../src/mcp/legacy/adapter.js";
import { LIMITS } from "../../src/platform/limits.js";
import { PIXEL, toolPage } from "../support/folders.js";
import { connectHttp } from "../support/http.js";
import { open } from "../support/in-process.js";
import { override } from "../support/overrides.js";
import { makeTeam } from "../support/sign-in.js";

const PICTURE = { mimeType: "image/png", data: PIXEL.toString("base64") };

async function serveTeam(pages) {
  const team = makeTeam({ pages, policy: { fileReaders: ["user:ada"] } });
  const token = team.addUser("ada");
  const server = await team.start();
  return { ...server, ...(await connectHttp(server.url, { token })) };
}

test("a picture is an image block, from read_page, a page tool, run_tool and a prompt", async () => {
  const { client } = await serveTeam({
    "map.png": PIXEL,
    "tools/map.md": toolPage("op: read_page\narg: path = map.png"),
  });
  const blocks = [
    { type: "text", text: expect.any(String) },
    { type: "image", ...PICTURE },
  ];
  const calls = { read_page: { path: "map.png" }, tool_map: {}, run_tool: { name: "tool_map" } };
  for (const [name, given] of Object.entries(calls))
    expect((await client.callTool({ name, arguments: given })).content).toEqual(blocks);
  expect((await client.getPrompt({ name: "tool_map" })).messages.map(({ content }) => content)).toEqual(
    blocks,
  );
});

test("a picture that would cost Claude Desktop the whole result is refused there, and sent to others", async () => {
  const { catalogue } = open({ "big.png": Buffer.concat([PIXEL, Buffer.alloc(800_000)]), "a.md": "" });
  const readAs = async (name: string) => {
    const [near, far] = InMemoryTransport.createLinkedPair();
    await createServer(catalogue, { caller: () => OWNER }).connect(far);
    const client = new Client({ name, version: "1" });
    await client.connect(near);
    onTestFinished(() => client.close());
    return (await client.callTool({ name: "read_page", arguments: { path: "big.png" } })).content;
  };
  expect(await readAs("claude-ai")).toEqual([{ type: "text", text: expect.stringContaining("780 KB") }]);
  expect(await readAs("claude-code")).toMatchObject([{ type: "text" }, { type: "image" }]);
});

test("pictures that one result has no room for are named", async () => {
  override(LIMITS, { pictureBytes: PIXEL.length + 1 });
  const reads = "op: read_page\narg: path = a.png\n```\n\n```tool\nop: read_page\narg: path = b.png";
  const { call } = open({
    "a.png": PIXEL,
    "b.png": PIXEL,
    "tools/both.md": toolPage(reads, { front: "steps: true" }),
  });
  const { text, pictures } = await call("tool_both");
  expect(pictures).toEqual([PICTURE]);
  expect(text).toMatch(/read each by itself: `b.png`\.$/);
});

test("the call log has a search's hits, and not its query", async () => {
  const { call, logs } = await serveTeam({
    "a.md": "Soup.",
    "b.md": "More soup.",
    "tools/find.md": toolPage("input: q\nop: search_pages\narg: query = {{q}}"),
  });
  await call("search_pages", { query: "soup", limit: 1 });
  await call("search_pages", { query: "xylophone" });
  await call("tool_find", { q: "soup" });
  await call("list_pages");
  const calls = logs().filter(({ event }) => event === "call");
  expect(calls.map(({ hits }) => hits)).toEqual([2, 0, 2, undefined]);
  expect(JSON.stringify(calls)).not.toMatch(/soup|xylophone/);
});
