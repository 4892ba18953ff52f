import { setTimeout as delay } from "node:timers/promises";
import { createRemoteJWKSet, errors, type JWTVerifyGetKey } from "jose";
import * as z from "zod";
import { SetupError } from "../platform/errors.js";

export interface ProviderKeys {
  /** As the provider spells it. */
  readonly issuer: string;
  readonly keyFor: JWTVerifyGetKey;
  /** Rejects unless keys are at hand or can be fetched. */
  refresh(): Promise<void>;
}

const TIMEOUT_MILLISECONDS = 5_000;
const COOLDOWN_MILLISECONDS = 1_000;

const metadataSchema = z.object({ issuer: z.string(), jwks_uri: z.url({ protocol: /^https?$/ }) });

/** A `SetupError` means that the address is wrong. Any other error may be temporary. */
export async function discoverKeys(issuer: URL): Promise<ProviderKeys> {
  const metadata = await readMetadata(issuer);
  const keysUrl = new URL(metadata.jwks_uri);
  if (issuer.protocol === "https:" && keysUrl.protocol !== "https:")
    throw new SetupError(
      `The provider gives its keys at ${keysUrl}, and without https they could be swapped.`,
    );
  const keys = createRemoteJWKSet(keysUrl, {
    cooldownDuration: COOLDOWN_MILLISECONDS,
    timeoutDuration: TIMEOUT_MILLISECONDS,
  });
  await keys.reload();
  return {
    issuer: metadata.issuer,
    refresh: async () => (keys.fresh ? undefined : keys.reload()),
    async keyFor(header, token) {
      const mayRefetch = !keys.coolingDown;
      try {
        return await keys(header, token);
      } catch (error) {
        if (mayRefetch || !(error instanceof errors.JWKSNoMatchingKey)) throw error;
        // The provider may have just changed its key. Waiting spares it a fetch for every bad token.
        await delay(COOLDOWN_MILLISECONDS);
        return keys(header, token);
      }
    },
  };
}

async function readMetadata({ origin, pathname }: URL): Promise<z.infer<typeof metadataSchema>> {
  const path = pathname.replace(/\/$/, "");
  const urls = [
    `${origin}${path}/.well-known/openid-configuration`,
    `${origin}/.well-known/oauth-authorization-server${path}`,
  ];
  for (const url of urls) {
    const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS) });
    if (response.status >= 500 || response.status === 429) throw new Error(`status ${response.status}`);
    const { data } = metadataSchema.safeParse(await response.json().catch(() => undefined));
    if (!data) continue;
    if (data.issuer.replace(/\/$/, "") === origin + path) return data;
    if (data.issuer.includes("{tenantid}"))
      throw new SetupError(
        `--issuer stands for every Entra tenant, and each has tokens of its own. Give yours: ${origin}/TENANT_ID/v2.0, with the directory (tenant) ID from the app registration's overview.`,
      );
    throw new SetupError(`The provider calls itself ${data.issuer}. Give that as --issuer.`);
  }
  throw new SetupError(`--issuer is not an OpenID Connect provider: ${urls[0]} does not describe one.`);
}
