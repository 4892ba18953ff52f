import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { serve } from "../../support/command.js";
import { commit, copyOfExample, daysAgo, makeFolder, toolPage, writeFiles } from "../../support/folders.js";
import { INITIALIZE, send, serveHttp } from "../../support/http.js";
import { runCommand, startHttpHere } from "../../support/run-command.js";

const PAGES = { "ada.md": "# Ada\n\nRuns billing.\n" };
const ping = (id) => ({ jsonrpc: "2.0", id, method: "ping" });

describe("serve --http --no-auth", () => {
  test("gives the official client what stdio gives", async () => {
    const folder = copyOfExample();
    commit(folder, "Ada", daysAgo(1));
    const [http, stdio] = await Promise.all([serveHttp(folder), serve(folder)]);
    expect(http.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
    await expect.poll(http.stderr).toContain("Never put a proxy");
    for (const list of ["listTools", "listPrompts", "listResources"])
      expect(await http.client[list]()).toEqual(await stdio.client[list]());
    for (const name of await stdio.toolNames()) expect(await http.call(name)).toEqual(await stdio.call(name));
  });

  test("tells every client of a new or deleted tool, which works at once", async () => {
    const folder = makeFolder(PAGES);
    const { connect } = await startHttpHere(folder);
    const [first, second] = [await connect(), await connect()];
    await second.toolNames();
    writeFiles(folder, { "tools/all.md": toolPage("op: list_pages") });
    expect((await first.call("run_tool", { name: "tool_all" })).text).toContain("ada.md");
    for (const { notices } of [first, second])
      await expect.poll(() => notices).toContain("notifications/tools/list_changed");
    first.notices.length = 0;
    rmSync(join(folder, "tools/all.md"));
    await expect.poll(() => first.notices).toContain("notifications/tools/list_changed");
    expect(await first.toolNames()).not.toContain("tool_all");
  });

  test("refuses a foreign Host or Origin on every route", async () => {
    const { url } = await startHttpHere(makeFolder(PAGES));
    const { port, origin } = new URL(url);
    const status = async (headers, path = "/mcp") => (await send(origin + path, { headers })).status;
    for (const host of ["other.example", `localhost.other.example:${port}`, "127.0.0.1.other.example"])
      expect([await status({ host }), await status({ host }, "/healthz")]).toEqual([403, 403]);
    for (const foreign of ["https://other.example", "null", "http://localhost:1"])
      expect(await status({ origin: foreign })).toBe(403);
    for (const host of [`localhost:${port}`, `[::1]:${port}`, `127.0.0.1:${port}`])
      expect(await status({ host, origin: `http://${host}` })).toBe(200);
  });

  test("refuses a request that came through a proxy", async () => {
    const { url } = await startHttpHere(makeFolder(PAGES));
    for (const header of ["x-forwarded-for", "x-forwarded-host", "forwarded", "via", "x-real-ip"])
      expect(await send(url, { headers: { [header]: "client.example" } })).toMatchObject({
        status: 403,
        text: expect.stringContaining(`its ${header} header`),
      });
  });

  test("keeps a session until it is deleted", async () => {
    const { url } = await startHttpHere(makeFolder(PAGES));
    const headers = { "mcp-session-id": (await send(url)).headers["mcp-session-id"] };
    expect((await send(url, { body: ping(1) })).status).toBe(400);
    const batch = await send(url, { headers, body: [ping(1), ping("b")] });
    expect(batch.text.match(/(?<=^data: ).*/gm).map((data) => JSON.parse(data).id)).toEqual([1, "b"]);
    expect((await send(url, { headers, method: "DELETE" })).status).toBe(200);
    expect((await send(url, { headers, body: ping(1) })).status).toBe(404);
  });

  test("keeps a notice for a client that is not listening yet", async () => {
    const folder = makeFolder(PAGES);
    const { url, connect } = await startHttpHere(folder);
    const headers = { "mcp-session-id": (await send(url)).headers["mcp-session-id"] };
    await send(url, { headers, body: { jsonrpc: "2.0", method: "notifications/initialized" } });
    const listening = await connect();
    await listening.toolNames();
    writeFiles(folder, { "tools/all.md": toolPage("op: list_pages") });
    await expect.poll(() => listening.notices).toContain("notifications/tools/list_changed");
    const { body } = await fetch(url, { headers: { ...headers, accept: "text/event-stream" } });
    const stream = body.pipeThrough(new TextDecoderStream()).getReader();
    expect((await stream.read()).value).toContain("list_changed");
    await stream.cancel();
  });

  test("names what is wrong with a bad request, and goes on", async () => {
    const { url, connect } = await startHttpHere(makeFolder(PAGES));
    const { call, transport } = await connect();
    const session = { "mcp-session-id": transport.sessionId };
    for (const [options, status, words] of [
      [{ body: "{" }, 400, "not valid JSON"],
      [{ body: { hello: 1 }, headers: session }, 400, "Invalid JSON-RPC message"],
      [{ body: [] }, 400, "from 1 to 100"],
      [{ body: [INITIALIZE, ping(2)] }, 400, "Only one initialization"],
      [{ body: ping(1), headers: { ...session, "mcp-protocol-version": "1999" } }, 400, "2025-11-25"],
      [{ body: { ...INITIALIZE, padding: "x".repeat(9e6) } }, 413, "at most 8 MB"],
      [{ headers: { "content-type": "text/plain" } }, 415, "application/json"],
      [{ headers: { accept: "text/html" } }, 406, "text/event-stream"],
      [{ method: "PUT" }, 405, "GET, POST, DELETE"],
    ])
      expect(await send(url, options)).toMatchObject({ status, text: expect.stringContaining(words) });
    expect((await call("read_page", { path: "ada" })).text).toContain("Runs billing.");
  });

  test("says so when its port is taken", async () => {
    const folder = makeFolder(PAGES);
    const { port } = new URL((await startHttpHere(folder)).url);
    expect(await runCommand(["serve", folder, "--http", "--no-auth", "--port", port])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("is in use"),
    });
  });
});
