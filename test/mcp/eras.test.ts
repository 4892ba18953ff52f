import { describe, expect, test } from "vitest";
import { passSeconds } from "../support/built-in-sign-in.js";
import { CTX_TOOL, moduleTool } from "../support/code-tools.js";
import { pagetools, serve } from "../support/command.js";
import { copyOfExample, makeFolder, toolPage, writeFiles } from "../support/folders.js";
import { connectHttp, INITIALIZE, JSON_HEADERS, send, startHttp } from "../support/http.js";
import { startIdentityProvider } from "../support/identity-provider.js";
import { connectModernHttp, modernRequest, REVISION, serveModern } from "../support/modern-client.js";
import { operator, startHttpHere } from "../support/run-command.js";
import { makeTeam, PAGES, signIn } from "../support/sign-in.js";

const TOOLS_CHANGED = "notifications/tools/list_changed";
const pages = { ...PAGES, "wiki/tools/hello.md": "Say hello.", "wiki/hr/tools/review.md": "Review." };

const bothOn = (url: string, options = {}) =>
  Promise.all([connectHttp(url, options), connectModernHttp(url, options)]);

const ROUTES = {
  stdio: async ({ folder }) => ({ clients: await Promise.all([serve(folder), serveModern(folder)]) }),
  async HTTP({ folder }) {
    const { url, stop } = await startHttp(folder);
    return { clients: await bothOn(url), stop };
  },
  "HTTP behind sign-in": async ({ addUser, spawn }) => {
    addUser("ada");
    const { url, stop } = await spawn();
    return { clients: await bothOn(url, { authProvider: await signIn(url, "ada") }), stop };
  },
};

test.each(Object.entries(ROUTES))(
  "on %s, clients of both eras list, call, get a prompt and hear of a new tool",
  async (_, connect) => {
    const team = makeTeam({ pages });
    const { clients, stop } = await connect(team);
    expect(clients[1].client.getNegotiatedProtocolVersion()).toBe(REVISION);
    for (const { client, call, toolNames } of clients) {
      expect(await toolNames()).toContain("tool_hello");
      expect(await call("tool_hello")).toEqual({ text: "Say hello.", isError: false });
      expect((await client.getPrompt({ name: "tool_hello" })).messages[0].content.text).toBe("Say hello.");
      expect(client.getInstructions()).toContain("run_tool");
    }
    writeFiles(team.folder, { "wiki/tools/all.md": toolPage("op: list_pages") });
    for (const { call, toolNames, notices } of clients) {
      await expect.poll(() => notices).toContain(TOOLS_CHANGED);
      expect(await toolNames()).toContain("tool_all");
      expect((await call("tool_all")).text).toContain("wiki/menu.md");
    }
    if (stop) expect([await stop(), await clients[1].subscription.closed]).toEqual([0, "graceful"]);
  },
);

test("the eras give the same answers at one address, but for what is unknown", async () => {
  const { url, logs } = await startHttpHere(copyOfExample());
  const [legacy, modern] = await bothOn(url);
  const completion = {
    ref: { type: "ref/prompt", name: "tool_onboarding" },
    argument: { name: "team", value: "s" },
  };
  const [{ uri }] = (await legacy.client.listResources()).resources;
  const cached = { ttlMs: 5_000, cacheScope: "private" };
  for (const [method, params, extra] of [
    ["listTools", undefined, cached],
    ["listPrompts", undefined, cached],
    ["listResources", undefined, cached],
    ["listResourceTemplates", undefined, cached],
    ["readResource", { uri }, { ttlMs: 0, cacheScope: "private" }],
    ["complete", completion, {}],
    ["callTool", { name: "tool_onboarding", arguments: { name: "Eva" } }, {}],
    ["callTool", { name: "tool_onboarding" }, { isError: true }],
    ["callTool", { name: "run_tool", arguments: { name: "none" } }, { isError: true }],
  ]) {
    const { _meta, ...answer } = await modern.client[method](params);
    expect(answer).toEqual({ ...(await legacy.client[method](params)), ...extra });
  }
  for (const name of ["onboarding", "tool_onbording"]) {
    const words = expect.stringContaining("did you mean `tool_onboarding`?");
    expect(await legacy.call(name)).toEqual({ text: words, isError: true });
    await expect(modern.call(name)).rejects.toMatchObject({ code: -32602, message: words });
  }
  const missing = { uri: "page:///none.md" };
  await expect(modern.client.readResource(missing)).rejects.toMatchObject({ code: -32602, data: missing });
  await expect.poll(() => logs().filter(({ runs }) => runs === "none")).toHaveLength(2);
  expect(logs().filter(({ event }) => ["refused", "fault"].includes(event))).toEqual([]);

  const call = modernRequest("tools/call", { name: "list_pages" });
  for (const [request, code] of [
    [modernRequest("tools/list", {}, "2099-01-01"), -32022],
    [{ ...call, headers: { ...call.headers, "mcp-name": "validate" } }, -32020],
    [{ ...call, body: { ...call.body, params: { name: "list_pages" } } }, -32602],
  ]) {
    const { status, text } = await send(url, request);
    expect([status, JSON.parse(text).error.code]).toEqual([400, code]);
  }
  await expect.poll(() => logs().filter(({ event }) => event === "refused")).toHaveLength(3);
});

describe("on stdio", () => {
  const answersTo = (...messages: object[]) => {
    const input = messages.map((message) => `${JSON.stringify(message)}\n`).join("");
    const { status, stdout } = pagetools(["serve", makeFolder(pages)], { input });
    expect(status).toBe(0);
    const lines = stdout.trim().split("\n");
    return Object.fromEntries(lines.map((line) => JSON.parse(line)).map((answer) => [answer.id, answer]));
  };

  test("a client may ask what the server speaks, and then begin with `initialize`", () => {
    const ping = { jsonrpc: "2.0", id: "ping", method: "ping" };
    expect(answersTo(modernRequest("server/discover").body, INITIALIZE, ping)).toMatchObject({
      "server/discover": { result: { supportedVersions: [REVISION] } },
      [INITIALIZE.id]: { result: { protocolVersion: "2025-11-25" } },
      ping: { result: {} },
    });
  });

  test("piped modern requests are all answered, past an overlong one and an open subscription", () => {
    const search = (query: string) =>
      modernRequest("tools/call", { name: "search_pages", arguments: { query } }).body;
    const listen = modernRequest("subscriptions/listen", { notifications: { toolsListChanged: true } }).body;
    expect(answersTo(listen, { ...search("x".repeat(11e6)), id: "long" }, search("soup"))).toMatchObject({
      long: { error: { message: expect.stringContaining("at most 10 MB") } },
      "tools/call": { result: { content: [{ text: expect.stringContaining("wiki/menu.md") }] } },
      "subscriptions/listen": { result: { resultType: "complete" } },
    });
  });
});

test("a subscription tells of its caller's lists alone, and ends with their access or the server", async () => {
  const { folder, addUser, users, start } = makeTeam({ pages });
  const tokens = [addUser("ada", "people"), addUser("bo"), addUser("cy")];
  const { url, stop } = await start();
  const [ada, bo, cy] = await Promise.all(tokens.map((token) => connectModernHttp(url, { token })));
  expect(await ada.toolNames()).toContain("tool_review");
  expect(await bo.toolNames()).not.toContain("tool_review");

  writeFiles(folder, { "wiki/hr/tools/raise.md": "Raise." });
  await expect.poll(() => ada.notices).toContain(TOOLS_CHANGED);
  await users(["update", "bo", "--group", "people"]);
  await expect.poll(() => bo.notices).toContain(TOOLS_CHANGED);
  expect(await bo.toolNames()).toContain("tool_raise");
  await users(["remove", "cy"]);
  await cy.subscription.closed;
  expect(cy.notices).toEqual([]);
  await stop();
  expect(await ada.subscription.closed).toBe("graceful");
});

test("two replicas take a modern client's requests in turn, and end its subscription with its token", async () => {
  const provider = await startIdentityProvider();
  const teams = [makeTeam({ pages }), makeTeam({ pages })];
  const flags = ["--issuer", provider.issuer, "--audience", "brain", "--stateless"];
  const replicas = await Promise.all(
    [startHttpHere, startHttp].map((start, n) =>
      start(teams[n].folder, [...flags, "--policy", teams[n].policyFile]),
    ),
  );
  let turn = 0;
  const { client, call, toolNames, notices } = await connectModernHttp(replicas[0].url, {
    token: await provider.sign("brain"),
    fetch: (_, init) => fetch(replicas[turn++ % 2].url, init),
  });
  expect(await toolNames()).toContain("tool_hello");
  for (const _ of replicas) expect((await call("tool_hello")).text).toBe("Say hello.");
  for (const { logs } of replicas)
    await expect.poll(logs).toContainEqual(expect.objectContaining({ user: "ada", tool: "tool_hello" }));
  for (const { folder } of teams) writeFiles(folder, { "wiki/tools/bye.md": "Say bye." });
  await expect.poll(() => notices).toContain(TOOLS_CHANGED);
  expect(await toolNames()).toContain("tool_bye");
  expect((await client.getPrompt({ name: "tool_bye" })).messages[0].content.text).toBe("Say bye.");

  const { headers, body } = modernRequest("subscriptions/listen", {
    notifications: { toolsListChanged: true },
  });
  const stream = await fetch(replicas[0].url, {
    method: "POST",
    headers: { ...JSON_HEADERS, ...headers, authorization: `Bearer ${await provider.sign("brain")}` },
    body: JSON.stringify(body),
  });
  passSeconds(601);
  expect(await stream.text()).toMatch(/subscriptions\/acknowledged.*"resultType":"complete"/s);
});

test("a modern client gets every group of code tools, their progress, and advice in place of sampling", async () => {
  const dig = moduleTool("dig", 'return { success: true, message: "Dug." };', {
    group: "research",
    display: { pendingMessage: "Digging" },
  });
  const { url } = await operator({ "dig.js": dig, "use.js": CTX_TOOL }).startHttp();
  const { client, call, toolNames } = await connectModernHttp(url, {
    client: { capabilities: { sampling: {} } },
  });
  const progress = [];
  await client.callTool({ name: "dig" }, { onprogress: ({ message }) => progress.push(message) });
  expect(progress).toEqual(["Digging"]);
  expect(await toolNames()).toContain("dig");
  expect(await call("use", { member: "summarize", argument: { content: "Text." } })).toEqual({
    text: expect.stringMatching(/--summarizer-url.*MCP 2025-11-25 or earlier/),
    isError: true,
  });
});
