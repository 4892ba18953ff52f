import { expect, onTestFinished, test, vi } from "vitest";
import { discoverKeys } from "../../src/auth/provider-keys.js";

test("an https provider's keys are never fetched over plain http", async () => {
  const issuer = "https://localhost:1";
  // A real provider would need a certificate that this process trusts.
  const fetch = vi.spyOn(globalThis, "fetch");
  onTestFinished(() => fetch.mockRestore());
  fetch.mockResolvedValue(Response.json({ issuer, jwks_uri: "http://localhost:1/keys" }));
  await expect(discoverKeys(new URL(issuer))).rejects.toMatchObject({
    name: "SetupError",
    message: expect.stringContaining("without https"),
  });
  expect(fetch).toHaveBeenCalledOnce();
});
