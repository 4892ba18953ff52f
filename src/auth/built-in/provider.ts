import Provider, { type Configuration, errors, type JWK } from "oidc-provider";
import type { Accounts } from "./accounts.js";
import { confineClient } from "./clients.js";
import type { OAuthStore } from "./oauth-store.js";
import { errorPage, showPage } from "./pages.js";
import { hashToken } from "./secrets.js";

/** The only scope. What a person may do is the policy's business, not the token's. */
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
  RefreshToken: 30 * DAY,
  Grant: 365 * DAY,
};

/** An OAuth 2.1 server whose tokens are good for one resource. */
export function createProvider(resource: URL, accounts: Accounts, store: OAuthStore): Provider {
  const provider = new Provider(resource.origin, {
    adapter: (model) => store.adapterFor(model),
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
      validator: (_, _key, _value, client) => confineClient(client),
    },
    pkce: { required: () => true },
    issueRefreshToken: () => true,
    rotateRefreshToken: true,
    expiresWithSession: () => false,
    clientBasedCORS: () => false,
    interactions: { url: (_, { uid }) => SIGN_IN_PATH + uid },
    renderError: (context, { error, error_description }) =>
      showPage(context, errorPage(error_description ?? error)),
    features: featuresFor(resource),
  });
  provider.Client.prototype.compareClientSecret = function (secret: string): boolean {
    return hashToken(secret) === this.clientSecret;
  };
  provider.proxy = true;
  provider.maxIpsCount = 1;
  provider.use((context, next) => {
    // The provider builds its addresses from these, and the operator's word counts, not a request's.
    context.headers["x-forwarded-host"] = resource.host;
    context.headers["x-forwarded-proto"] = resource.protocol.slice(0, -1);
    // Clients ask for no scope, or for one of their own making.
    if (context.path === ROUTES.authorization) context.query = { ...context.query, scope: SCOPE };
    return next();
  });
  return provider;
}

function featuresFor(resource: URL): Configuration["features"] {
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
        if (indicator !== resource.href) throw new errors.InvalidTarget(`the resource is ${resource.href}`);
        return { scope: SCOPE, accessTokenFormat: "opaque" };
      },
    },
  };
}
