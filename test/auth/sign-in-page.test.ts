import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, test } from "vitest";
import { describeInBrowser, newTab, overflowsSideways, seriousFaults } from "../support/browser.js";
import { startHere } from "../support/built-in-sign-in.js";
import { connectHttp, listenOnLoopback } from "../support/http.js";
import { oauthApp, PASSWORD } from "../support/sign-in.js";

/** Has the official client meet the 401, and opens the address that it then sends a person to. */
async function openPage({ metadata = {}, ...tabOptions } = {}) {
  const { url } = await startHere();
  const connect = (options) => connectHttp(url, options);
  const callback = `${await listenOnLoopback((_, response) => response.end("Connected."))}/callback`;
  const authProvider = oauthApp(callback, metadata);
  await expect(connect({ authProvider })).rejects.toThrow(UnauthorizedError);
  const tab = await newTab({ origin: new URL(url).origin, ...tabOptions });
  await tab.goto(authProvider.saved.authorizationUrl.href);
  const calledBack = async () => {
    await tab.waitForURL(`${callback}?*`);
    return new URL(tab.url()).searchParams;
  };
  return { url, connect, authProvider, tab, calledBack };
}

describeInBrowser("the sign-in page", () => {
  test("takes a person from a wrong password to a working connection", async () => {
    const { url, connect, authProvider, tab, calledBack } = await openPage();
    expect(await tab.getByRole("heading").textContent()).toBe("Sign in to handbook");
    await tab.getByLabel("Username").fill("ada");
    await tab.getByLabel("Password").fill("a wrong one");
    await tab.getByRole("button", { name: "Sign in and allow" }).click();
    expect(await tab.getByRole("alert").textContent()).toMatch(
      /^The username or password is wrong. .*ask whoever gave you this account/,
    );
    await tab.getByLabel("Password").fill(PASSWORD);
    await tab.keyboard.press("Enter");

    const code = (await calledBack()).get("code");
    await new StreamableHTTPClientTransport(new URL(url), { authProvider }).finishAuth(code);
    const { call } = await connect({ authProvider });
    expect((await call("read_page", { path: "pay" })).text).toContain("Bands.");

    // The browser is not left signed in.
    await tab.goto(authProvider.saved.authorizationUrl.href);
    expect(await tab.getByLabel("Password").count()).toBe(1);
  });

  test("has a page for Back after a mistyped password", async () => {
    const { tab, calledBack } = await openPage();
    const submit = async (password: string) => {
      await tab.getByLabel("Username").fill("ada");
      await tab.getByLabel("Password").fill(password);
      await Promise.all([tab.waitForEvent("load"), tab.getByRole("button", { name: "Sign in" }).click()]);
    };
    // A page that answered a post must be posted again, which a browser with a cache refuses to do.
    let posts = 0;
    tab.on("request", (request) => request.method() === "POST" && posts++);
    const back = async () => {
      await tab.goBack();
      return tab.getByRole("heading").textContent();
    };
    await submit("a wrong one");
    await submit("another");
    expect(await back()).toBe("Sign in to handbook");
    await submit(PASSWORD);
    await calledBack();
    expect([await back(), await back()]).toEqual(["You have signed in", "You have signed in"]);
    expect(posts).toBe(3);
  });

  test("tells the client when the person cancels", async () => {
    const { tab, calledBack } = await openPage();
    await tab.getByRole("button", { name: "Cancel" }).click();
    expect(Object.fromEntries(await calledBack())).toMatchObject({
      error: "access_denied",
      error_description: "The person cancelled the sign-in.",
    });
    await tab.goBack();
    expect(await tab.getByRole("heading").textContent()).toBe("You have cancelled");
  });

  test("says what to do when the page has gone stale", async () => {
    const { tab } = await openPage();
    await tab.context().clearCookies();
    await tab.reload();
    expect(await tab.getByRole("alert").textContent()).toContain("expired");
  });

  test.each(["light", "dark"])(
    "is accessible on a phone in %s, and a client's name stays text",
    async (colorScheme) => {
      const client_name = `<b onclick="x">${"W".repeat(40)}</b>`;
      const { tab } = await openPage({
        metadata: { client_name },
        colorScheme,
        viewport: { width: 340, height: 700 },
      });
      expect(await tab.locator("bdi").textContent()).toBe(client_name);
      expect(await seriousFaults(tab)).toEqual([]);
      expect(await overflowsSideways(tab)).toBe(false);
    },
  );
});
