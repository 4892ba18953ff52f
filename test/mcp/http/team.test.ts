import { existsSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { moduleTool, operator } from "../../support/code-tools.js";
import { toolPage } from "../../support/folders.js";
import { send, serveHttp } from "../../support/http.js";
import { runCommand } from "../../support/run-command.js";
import { makeTeam, PAGES, POLICY, statusWith } from "../../support/sign-in.js";

const TOOLS_CHANGED = "notifications/tools/list_changed";
const pages = { ...PAGES, "wiki/hr/tools/review.md": toolPage("op: list_pages") };

async function start(flags: string[] = [], { policy = POLICY as object, env = {} } = {}) {
  const team = makeTeam({ pages, policy });
  const tokens = { ada: team.addUser("ada", "people"), bo: team.addUser("bo") };
  const server = await team.start(flags, { env });
  return { ...team, ...server, tokens, as: (name: string) => server.connect({ token: tokens[name] }) };
}

describe("a signed-in session", () => {
  test("follows a change of groups at once, with a notice", async () => {
    const { as, users } = await start();
    const bo = await as("bo");
    expect(await bo.toolNames()).not.toContain("tool_review");
    await users(["update", "bo", "--group", "people"]);
    expect(await bo.toolNames()).toContain("tool_review");
    await expect.poll(() => bo.notices).toContain(TOOLS_CHANGED);
    await users(["update", "bo", "--no-group"]);
    expect((await bo.call("read_page", { path: "pay" })).isError).toBe(true);
  });

  test("is its user's alone, and ends with its stream when they are removed", async () => {
    const { url, tokens, users } = await start();
    const authorization = `Bearer ${tokens.ada}`;
    const session = {
      "mcp-session-id": (await send(url, { headers: { authorization } })).headers["mcp-session-id"],
    };
    const byBo = await send(url, {
      method: "DELETE",
      headers: { ...session, authorization: `Bearer ${tokens.bo}` },
    });
    expect(byBo.status).toBe(404);
    const stream = await fetch(url, { headers: { ...session, authorization, accept: "text/event-stream" } });
    expect(stream.status).toBe(200);
    await users(["remove", "ada"]);
    expect(await statusWith(url, tokens.ada)).toBe(401);
    expect(await stream.text()).not.toContain("data:");
  });

  test("may write only as a writer, and only where it may read", async () => {
    const { as, folder } = await start(["--allow-write"], { policy: { ...POLICY, writers: ["user:bo"] } });
    const [ada, bo] = [await as("ada"), await as("bo")];
    const write = async (user, path) =>
      !(await user.call("write_page", { path, content: "# New\n" })).isError;
    expect(await ada.toolNames()).not.toContain("write_page");
    expect([
      await write(ada, "wiki/a.md"),
      await write(bo, "wiki/HR/b.md"),
      await write(bo, "wiki/c.md"),
    ]).toEqual([false, false, true]);
    expect(
      ["a.md", "HR", "hr/b.md", "c.md"].filter((path) => existsSync(join(folder, "wiki", path))),
    ).toEqual(["c.md"]);
  });

  test("sees code tools only if the policy says so, and all of them with --stateless", async () => {
    const { env } = operator({ "dig.js": moduleTool("dig", "", { group: "research" }) });
    const { as } = await start(["--code-tools", "--stateless"], {
      policy: { codeToolUsers: ["user:ada"] },
      env,
    });
    await expect.poll((await as("ada")).toolNames).toContain("dig");
    expect(await (await as("bo")).toolNames()).not.toContain("dig");
  });
});

describe("the policy file", () => {
  test("applies as it changes, and its last valid version outlives it", async () => {
    const { as, setPolicy, policyFile, stderr } = await start();
    const ada = await as("ada");
    expect(await ada.toolNames()).toContain("tool_review");
    setPolicy({ access: [{ path: "wiki/hr" }, { path: "legal/" }] });
    await expect.poll(() => ada.notices).toContain(TOOLS_CHANGED);
    await expect.poll(stderr).toContain("rule for `legal/` matches no file");
    for (const [harm, words] of [
      [() => writeFileSync(policyFile, '{ "acess": [] }'), "did you mean `access`"],
      [() => rmSync(policyFile), "does not exist"],
    ]) {
      harm();
      expect((await ada.call("read_page", { path: "pay" })).isError).toBe(true);
      await expect.poll(stderr).toContain(words);
    }
  });
});

describe("an operator", () => {
  test("gets a line of JSON for each call, without its arguments or text", async () => {
    const team = makeTeam();
    const token = team.addUser("ada", "people");
    const { connect, logs, stderr, url } = await team.spawn();
    const ada = await connect({ token });
    await ada.call("search_pages", { query: "bands" });
    await ada.call("run_tool", { name: "tool_none" });
    await expect
      .poll(() => logs().filter(({ event }) => event === "call"))
      .toMatchObject([
        { user: "ada", tool: "search_pages", outcome: "ok", ms: expect.any(Number) },
        { user: "ada", tool: "run_tool", runs: "tool_none", outcome: "error" },
      ]);
    expect(stderr()).not.toMatch(/bands|^[^{]/im);
    expect((await fetch(new URL("/healthz", url))).status).toBe(200);
    await expect.poll(async () => (await fetch(new URL("/readyz", url))).json()).toEqual({ status: "ready" });
  });

  test("can limit each person's rate", async () => {
    const { url, tokens } = await start(["--rate-limit", "2"]);
    expect([await statusWith(url, tokens.ada), await statusWith(url, tokens.ada)]).toEqual([200, 200]);
    expect(await send(url, { headers: { authorization: `Bearer ${tokens.ada}` } })).toMatchObject({
      status: 429,
      headers: { "retry-after": expect.stringMatching(/^\d+$/) },
      text: expect.stringContaining("2 requests a minute"),
    });
    expect(await statusWith(url, tokens.bo)).toBe(200);
  });

  test("can stop the server without cutting off a call", async () => {
    const body = `while (!existsSync("go")) await new Promise((done) => setTimeout(done, 20)); return { success: true, message: "Dug." };`;
    const top = 'import { existsSync } from "node:fs";';
    const { brain, env } = operator({
      "dig.js": moduleTool("dig", body, { display: { pendingMessage: "Digging" } }, top),
    });
    const { client, stop, stderr } = await serveHttp(brain, ["--code-tools"], { env });
    let stopped: Promise<number> | undefined;
    const onprogress = () => {
      stopped ??= stop();
    };
    const answer = client.callTool({ name: "dig" }, undefined, { onprogress });
    await expect.poll(stderr).toContain('"stopping"');
    writeFileSync(join(brain, "go"), "");
    expect((await answer).content[0].text).toContain("Dug.");
    expect(await stopped).toBe(0);
  });

  test.each([
    ["XDG_STATE_HOME", ["--auth"]],
    ["XDG_STATE_HOME", ["--no-auth", "--code-tools"]],
    ["XDG_CONFIG_HOME", ["--no-auth", "--code-tools"]],
  ])("is stopped when %s puts what %j trusts inside the brain", async (variable, flags) => {
    const { folder } = makeTeam();
    const env = { [variable]: join(folder, ".local") };
    expect(await runCommand(["serve", folder, "--http", "--port", "0", ...flags], { env })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("outside the brain"),
    });
  });

  test("takes no page on localhost for its own under its public name", async () => {
    const { url } = await makeTeam().start(["--public-url", "https://brain.example"]);
    const status = async (origin) => (await send(url, { headers: { host: "brain.example", origin } })).status;
    expect([await status("https://brain.example"), await status("http://localhost")]).toEqual([401, 403]);
  });

  test("is stopped by flags that would not do what they seem to", async () => {
    const { folder, policyFile, state } = makeTeam();
    symlinkSync(policyFile, join(folder, "link.json"));
    for (const [flags, words] of [
      [["--policy", policyFile], "--policy needs --http"],
      [["--http"], "exactly one of"],
      [["--http", "--auth", "--no-auth"], "exactly one of"],
      [["--http", "--auth", "--issuer", "http://127.0.0.1:1"], "exactly one of"],
      [["--http", "--no-auth", "--host", "0.0.0.0"], "--no-auth makes every caller"],
      [["--http", "--no-auth", "--public-url", "https://brain.example"], "--no-auth makes every caller"],
      [["--http", "--no-auth", "--policy", policyFile], "--no-auth makes every caller"],
      [["--http", "--no-auth", "--stateless", "--allow-write"], "--stateless is refused"],
      [["--http", "--auth", "--host", "0.0.0.0"], "needs --public-url"],
      [["--http", "--auth", "--public-url", "http://brain.example"], "must be https"],
      [["--http", "--auth", "--public-url", "https://brain.example/wiki"], "no path but /mcp"],
      [["--http", "--auth", "--policy", ""], "It is empty"],
      [["--http", "--auth", "--policy", join(state, "none.json")], "does not exist"],
      [["--http", "--auth", "--policy", join(folder, "link.json")], "outside the brain"],
      [["--http", "--auth", "--state-dir", join(folder, "new/state")], "outside the brain"],
    ])
      expect(await runCommand(["serve", folder, ...flags])).toEqual({
        status: 2,
        stdout: "",
        stderr: expect.stringContaining(words),
      });
  });
});
