import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { auth } from "@modelcontextprotocol/sdk/client/auth.js";
import { createRemoteJWKSet, jwtVerify } from "jose";
import { describe, expect, test } from "vitest";
import { authorize, passSeconds, post, refresh, register, startHere } from "../support/built-in-sign-in.js";
import { send } from "../support/http.js";
import { runCommand } from "../support/run-command.js";
import { CLAUDE_CALLBACK, makeTeam, oauthApp, PASSWORD, signIn, statusWith } from "../support/sign-in.js";

async function start(flags: string[] = []) {
  const team = makeTeam();
  team.addUser("ada", "people");
  return team.start(flags);
}

describe("serve --auth", () => {
  test("signs in a client that registers as claude.ai does, with each method, and stores no secret", async () => {
    const team = makeTeam();
    await team.users(["add", "ada", "--group", "people"]);
    const token = (await team.users(["token", "ada"])).stdout.trim();
    const { url, connect, stderr } = await team.spawn();
    for (const method of ["none", "client_secret_post", "client_secret_basic"]) {
      const app = oauthApp(CLAUDE_CALLBACK, { token_endpoint_auth_method: method, scope: "claudeai" });
      const { saved } = await signIn(url, "Ada", app);
      const first = saved.tokens;
      expect(await auth(app, { serverUrl: url })).toBe("AUTHORIZED");
      expect(saved.tokens.refresh_token).not.toBe(first.refresh_token);
      const { call } = await connect({ authProvider: app });
      expect((await call("read_page", { path: "pay" })).text).toContain("Bands.");

      const files = readdirSync(team.state).map((name) => join(team.state, name));
      const written = files.map((file) => readFileSync(file, "utf8")).join() + stderr();
      const { access_token, refresh_token } = saved.tokens;
      for (const secret of [
        PASSWORD,
        token,
        access_token,
        refresh_token,
        saved.client.client_secret ?? token,
      ])
        expect(written).not.toContain(secret);
      const modeOf = (path: string) => statSync(path).mode & 0o777;
      expect(modeOf(team.state)).toBe(0o700);
      expect(Object.fromEntries(files.map((file) => [basename(file), modeOf(file)]))).toEqual({
        "holds.json": 0o600,
        "oauth.json": 0o600,
        "users.json": 0o600,
      });
    }
  });

  test("refuses a client's wrong secret, and the stored hash of the right one", async () => {
    const { url, team } = await startHere();
    const { saved } = await signIn(
      url,
      "ada",
      oauthApp(undefined, { token_endpoint_auth_method: "client_secret_post" }),
    );
    const [, hash] = /"client_secret": "(.*)"/.exec(readFileSync(join(team.state, "oauth.json"), "utf8"));
    const fields = { grant_type: "refresh_token", client_id: saved.client.client_id, ...saved.tokens };
    for (const client_secret of ["wrong", hash])
      expect((await post(url, "/oauth/token", { ...fields, client_secret })).error).toBe("invalid_client");
  });

  test("lets a client give up its access", async () => {
    const { url } = await startHere();
    const { saved } = await signIn(url, "ada");
    await post(url, "/oauth/revoke", {
      client_id: saved.client.client_id,
      token: saved.tokens.refresh_token,
    });
    expect(await statusWith(url, saved.tokens.access_token)).toBe(401);
  });

  test("keeps sign-ins over a restart, but not past their time or for another address", async () => {
    const { url, team, restart } = await startHere();
    const app = await signIn(url, "ada");
    const { access_token, refresh_token } = app.saved.tokens;
    expect(await statusWith((await startHere({ team })).url, access_token)).toBe(401);
    await restart();
    expect([await statusWith(url, access_token), await statusWith(url, refresh_token)]).toEqual([200, 401]);
    passSeconds(3_601);
    expect(await statusWith(url, access_token)).toBe(401);
    expect(await statusWith(url, (await refresh(url, app)).access_token)).toBe(200);
  });

  test.each([
    [
      "removal, even if the name is used again",
      [
        ["remove", "ada"],
        ["add", "ada"],
      ],
    ],
    ["a new password", [["update", "ada", "--password"]]],
  ])("ends every token of a user on %s", async (_, commands) => {
    const { url, team } = await startHere();
    const { token } = team;
    const app = await signIn(url, "ada");
    for (const args of commands) expect((await team.users(args)).status).toBe(0);
    expect([await statusWith(url, token), await statusWith(url, app.saved.tokens.access_token)]).toEqual([
      401, 401,
    ]);
    expect((await refresh(url, app)).error).toBe("invalid_grant");
  });

  test("demands PKCE with S256 and its own resource", async () => {
    const { url } = await startHere();
    const errorWith = async (changes) => (await authorize(url, changes)).page.url.searchParams.get("error");
    expect(await errorWith({ code_challenge: "", code_challenge_method: "" })).toBe("invalid_request");
    expect(await errorWith({ code_challenge_method: "plain" })).toBe("invalid_request");
    expect(await errorWith({ resource: "https://other.example/mcp" })).toBe("invalid_target");
    const { app, submit } = await authorize(url);
    const authorizationCode = (await submit("ada")).url.searchParams.get("code");
    app.saved.verifier = "x".repeat(43);
    await expect(auth(app, { serverUrl: url, authorizationCode })).rejects.toMatchObject({
      errorCode: "invalid_grant",
    });
  });

  test("takes --allow-redirect and --trust-proxy", async () => {
    const callbacks = ["https://app.example/callback", "app://sign-in/callback"];
    const flags = callbacks.flatMap((callback) => ["--allow-redirect", callback]);
    const { url, logs } = await start([...flags, "--trust-proxy", "203.0.113.0/24"]);
    expect((await register(url, { redirect_uris: callbacks })).redirect_uris).toEqual(callbacks);
    const { submit } = await authorize(url);
    await submit("ada", PASSWORD, "192.0.2.1, 198.51.100.1, 203.0.113.9");
    await expect
      .poll(logs)
      .toContainEqual(expect.objectContaining({ event: "sign-in", address: "198.51.100.1" }));
  });

  test.each([
    [["--auth", "--allow-redirect", "http://app.example/callback"], "one whole callback"],
    [["--auth", "--allow-redirect", "https://*.example/callback"], "one whole callback"],
    [["--auth", "--allow-redirect", "javascript:void(0)"], "one whole callback"],
    [["--auth", "--trust-proxy", "203.0.113.0/33"], "an IP address"],
    [["--issuer", "https://localhost:1", "--scope", "“read”"], "no quotes"],
    [["--issuer", "https://localhost:1", "--trust-proxy"], "need --auth"],
  ])("refuses %j", async (flags, words) => {
    const { status, stderr } = await runCommand(["serve", makeTeam().folder, "--http", ...flags]);
    expect([status, stderr]).toEqual([2, expect.stringContaining(words)]);
  });

  test("signs in a client that calls it localhost, and tells it the scope", async () => {
    const { url } = await startHere();
    const local = url.replace("127.0.0.1", "localhost");
    expect((await send(local)).headers["www-authenticate"]).toBe(
      `Bearer resource_metadata="${new URL("/.well-known/oauth-protected-resource/mcp", local)}", scope="mcp"`,
    );
    const app = await signIn(local, "ada");
    expect(await auth(app, { serverUrl: local })).toBe("AUTHORIZED");
    expect(await statusWith(local, app.saved.tokens.access_token)).toBe(200);
  });

  test("gives an ID token to a client that asks for openid", async () => {
    const { url } = await startHere();
    const { app, submit } = await authorize(url, { scope: "mcp openid", nonce: "once" });
    await auth(app, {
      serverUrl: url,
      authorizationCode: (await submit("ada")).url.searchParams.get("code"),
    });
    const keys = createRemoteJWKSet(new URL("/oauth/keys", url));
    const checks = { issuer: new URL(url).origin, audience: app.saved.client.client_id };
    expect((await jwtVerify(app.saved.tokens.id_token, keys, checks)).payload.nonce).toBe("once");
    expect(await statusWith(url, app.saved.tokens.id_token)).toBe(401);
    expect((await signIn(url, "ada")).saved.tokens.id_token).toBeUndefined();
  });

  test("publishes addresses under --public-url, whatever a request says", async () => {
    const { url } = await start(["--public-url", "https://brain.example/mcp"]);
    const headers = { host: "brain.example", "x-forwarded-host": "other.example" };
    const get = async (path) => JSON.parse((await send(new URL(path, url), { method: "GET", headers })).text);
    expect(await get("/.well-known/oauth-protected-resource")).toMatchObject({
      resource: "https://brain.example/mcp",
      authorization_servers: ["https://brain.example"],
    });
    expect(await get("/.well-known/oauth-authorization-server")).toMatchObject({
      issuer: "https://brain.example",
      token_endpoint: "https://brain.example/oauth/token",
      code_challenge_methods_supported: ["S256"],
    });
  });
});
