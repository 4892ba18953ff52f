import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Catalogue } from "../../../src/catalogue/catalogue.js";
import { serveHttp } from "../../../src/mcp/http/server.js";
import { Sessions } from "../../../src/mcp/http/sessions.js";
import { LegacySession } from "../../../src/mcp/legacy/session.js";
import { connectHttp, send } from "../../support/http.js";
import { open } from "../../support/in-process.js";
import { connectModernHttp } from "../../support/modern-client.js";
import { skipWarmUp } from "../../support/overrides.js";

function sessionsOf(limits = {}) {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const sessions = new Sessions({ total: 3, perUser: 2, idleMilliseconds: 1_000, ...limits });
  const add = (name: string) => {
    vi.advanceTimersByTime(1);
    const identity = { current: () => ({ kind: "user", name, groups: [] }), expiresAt: Infinity };
    return sessions.add(new LegacySession(identity));
  };
  return { sessions, add, users: () => sessions.all().map(({ user }) => user) };
}

describe("sessions", () => {
  test("of one user push out only their own, until the server is full", () => {
    const { add, users } = sessionsOf();
    for (const name of ["bo", "ada", "ada", "ada"]) add(name);
    expect(users()).toEqual(["bo", "ada", "ada"]);
    add("cy");
    expect(users()).toEqual(["ada", "ada", "cy"]);
  });

  test("end when they have been idle too long", () => {
    const { sessions, add, users } = sessionsOf();
    const [ada] = [add("ada"), add("bo")];
    vi.advanceTimersByTime(900);
    sessions.find(ada, "ada");
    vi.advanceTimersByTime(900);
    sessions.review();
    expect(users()).toEqual(["ada"]);
  });
});

/** A server in this process, with one more tool. */
async function serveTool(call) {
  skipWarmUp();
  const { brain } = open({ "a.md": "# A\n" });
  const moreTools = [
    { list: () => [{ definition: { name: "odd", inputSchema: { type: "object" } }, call }] },
  ];
  const logs = [];
  const log = (event, fields) => logs.push({ event, ...fields });
  const options = { host: "127.0.0.1", port: 0, stateless: false, requestsPerMinute: 0, log };
  const server = await serveHttp(new Catalogue(brain, { moreTools }), options);
  onTestFinished(() => server.close());
  return { logs, url: server.url, ...(await connectHttp(server.url)) };
}

describe("a call over HTTP", () => {
  test("that fails unexpectedly names the cause in the log alone", async () => {
    const { call, url, logs } = await serveTool(() => Promise.reject(new Error("EIO: /srv/brain/a.md")));
    for (const callAs of [call, (await connectModernHttp(url)).call])
      await expect(callAs("odd")).rejects.toThrow(
        /(^|: )The server failed to answer\. Its log has the cause\.$/,
      );
    expect(logs).toContainEqual({ event: "fault", error: expect.stringContaining("/srv/brain/a.md") });
  });

  test("that is cancelled stops, and its request ends", async () => {
    let signal: AbortSignal | undefined;
    const { url, transport, logs } = await serveTool((_, context) => {
      signal = context.signal;
      return new Promise(() => undefined);
    });
    const post = (body) =>
      send(url, { headers: { "mcp-session-id": transport.sessionId }, body: { jsonrpc: "2.0", ...body } });
    const answer = post({ id: 7, method: "tools/call", params: { name: "odd" } });
    await expect.poll(() => signal).toBeDefined();
    await post({ method: "notifications/cancelled", params: { requestId: 7 } });
    expect(await answer).toMatchObject({ status: 200, text: expect.not.stringContaining("data:") });
    expect(signal.aborted).toBe(true);
    expect(logs).toMatchObject([{ event: "call", tool: "odd", outcome: "cancelled" }]);
  });

  test("whose session ends is told so", async () => {
    const { url, call, transport } = await serveTool(async () => {
      await send(url, { method: "DELETE", headers: { "mcp-session-id": transport.sessionId } });
      return new Promise(() => undefined);
    });
    await expect(call("odd")).rejects.toThrow("The session has ended.");
  });

  test("that a modern client hangs up on stops", async () => {
    const hangUp = new AbortController();
    const { url, logs } = await serveTool(() => new Promise(() => hangUp.abort()));
    const { client } = await connectModernHttp(url);
    await expect(client.callTool({ name: "odd" }, { signal: hangUp.signal })).rejects.toThrow();
    await expect.poll(() => logs).toMatchObject([{ event: "call", tool: "odd", outcome: "cancelled" }]);
  });
});
