import Provider, { type Adapter, type Configuration, errors, type JWK } from "oidc-provider";
import type { Accounts } from "./accounts.js";
import { type DocumentOptions, withClientDocuments } from "./client-documents.js";
import { confineClient } from "./clients.js";
import type { OAuthStore } from "./oauth-store.js";
import { hashToken } from "./secrets.js";

/** What a person may do is the policy's business, not the token's, so one scope is enough. */
export const SCOPE = "mcp";
export const OAUTH_PATH = "/oauth/";
export const SIGN_IN_PATH = `${OAUTH_PATH}sign-in/`;

const ROUTES = {
  authorization: `${OAUTH_PATH}authorize`,
  token: `${OAUTH_PATH}token`,
  registration: `${OAUTH_PATH}register`,
  revocation: `${OAUTH_PATH}revoke`,
  jwks: `${OAUTH_PATH}keys`,
};

const MINUTE = 60;
const DAY = 24 * 60 * MINUTE;
const LIFETIMES = {
  Interaction: 15 * MINUTE,
  Session: MINUTE,
  AccessToken: 60 * MINUTE,
  IdToken: 60 * MINUTE,
  RefreshToken: 30 * DAY,
  Grant: 365 * DAY,
};

interface ProviderOptions extends DocumentOptions {
  readonly resource: URL;
  /** Every address that means the resource, its own included. */
  readonly addresses: readonly string[];
  readonly renderError: Configuration["renderError"];
}

/** An OAuth 2.1 server whose tokens are good for one resource. */
export function createProvider(accounts: Accounts, store: OAuthStore, options: ProviderOptions): Provider {
  const { resource, allowedRedirects, renderError } = options;
  const provider = new Provider(resource.origin, {
    adapter(model) {
      const adapter = store.adapterFor(model);
      if (model === "Client") return withClientDocuments(adapter, options);
      return model === "RefreshToken" ? ignoringAskedScope(adapter) : adapter;
    },
    discovery: { client_id_metadata_document_supported: true },
    findAccount: (_, id) => accounts.withId(id) && { accountId: id, claims: () => ({ sub: id }) },
    jwks: { keys: [store.keys.signing as JWK] },
    cookies: { keys: [store.keys.cookies] },
    routes: ROUTES,
    ttl: LIFETIMES,
    scopes: [SCOPE],
    responseTypes: ["code"],
    clientAuthMethods: ["none", "client_secret_post", "client_secret_basic"],
    clientDefaults: { id_token_signed_response_alg: "ES256" },
    extraClientMetadata: {
      properties: ["confined"],
      validator: (_, _key, _value, client) => confineClient(client, allowedRedirects),
    },
    pkce: { required: () => true },
    issueRefreshToken: () => true,
    rotateRefreshToken: true,
    expiresWithSession: () => false,
    clientBasedCORS: () => false,
    interactions: { url: (_, { uid }) => SIGN_IN_PATH + uid },
    renderError,
    features: featuresFor(options),
  });
  provider.Client.prototype.compareClientSecret = function (secret: string): boolean {
    return hashToken(secret) === this.clientSecret;
  };
  provider.proxy = true;
  provider.use((context, next) => {
    // The provider builds its addresses from these, and the operator's word counts, not a request's.
    context.headers["x-forwarded-host"] = resource.host;
    context.headers["x-forwarded-proto"] = resource.protocol.slice(0, -1);
    if (context.path === ROUTES.authorization)
      context.query = { ...context.query, scope: scopeFor(context.query) };
    return next();
  });
  return provider;
}

/** Clients ask for no scope, or for some of their own making. One that expects an ID token gets it. */
function scopeFor({ scope, nonce }: Record<string, unknown>): string {
  return nonce || String(scope).split(" ").includes("openid") ? `${SCOPE} openid` : SCOPE;
}

/**
 * A client that refreshes repeats the scopes that it asked for, which may not be those it got. The
 * provider has no hook between reading that request and refusing it, other than this look-up.
 */
function ignoringAskedScope(refreshTokens: Adapter): Adapter {
  return {
    ...refreshTokens,
    find(id) {
      Object.assign(Provider.ctx?.oidc.params ?? {}, { scope: undefined });
      return refreshTokens.find(id);
    },
  };
}

function featuresFor({ resource, addresses }: ProviderOptions): Configuration["features"] {
  const off = { enabled: false };
  return {
    devInteractions: off,
    dPoP: off,
    pushedAuthorizationRequests: off,
    rpInitiatedLogout: off,
    userinfo: off,
    registration: { enabled: true, issueRegistrationAccessToken: false },
    revocation: { enabled: true, allowedPolicy: (_, client, token) => token.clientId === client.clientId },
    resourceIndicators: {
      defaultResource: () => resource.href,
      useGrantedResource: () => true,
      getResourceServerInfo(_, indicator) {
        if (!addresses.includes(indicator))
          throw new errors.InvalidTarget(`the resource is ${resource.href}`);
        return { scope: SCOPE, accessTokenFormat: "opaque" };
      },
    },
  };
}
