import type { errors } from "oidc-provider";
import type { Caller } from "../../brain/access.js";
import type { Admit } from "../../platform/download.js";
import { type Identity, InvalidToken, type SignIn } from "../identity.js";
import { type Log, logError } from "../log.js";
import { RateLimit } from "../rate-limit.js";
import type { Accounts } from "./accounts.js";
import { statusOf } from "./errors.js";
import { OAuthStore } from "./oauth-store.js";
import { addressOf, networkOf, type TrustedProxies } from "./peer-address.js";
import { createProvider, OAUTH_PATH, SCOPE, SIGN_IN_PATH } from "./provider.js";
import { type Context, type FormOptions, SignInForm } from "./sign-in-form.js";

interface BuiltInOptions extends FormOptions {
  /** Callbacks beyond those of the known apps. */
  readonly allowedRedirects?: readonly string[] | undefined;
  readonly trustedProxies?: TrustedProxies | undefined;
  readonly admit?: Admit | undefined;
}

const DISCOVERY_PATHS = ["/.well-known/oauth-authorization-server", "/.well-known/openid-configuration"];
const LOOPBACK_NAMES = ["127.0.0.1", "localhost", "[::1]"];
const REQUESTS_PER_MINUTE = 600;

/** Sign-in with the accounts of `pagetools users`, through an authorization server in this process. */
export async function builtInSignIn(
  stateFolder: string,
  accounts: Accounts,
  { allowedRedirects = [], trustedProxies = [], ...options }: BuiltInOptions,
): Promise<SignIn> {
  const { resource, log } = options;
  const addresses = addressesOf(resource);
  const store = await OAuthStore.open(stateFolder);
  const provider = createProvider(accounts, store, {
    ...options,
    addresses,
    allowedRedirects,
    renderError: (context, _, error) => form.showError(context, error),
  });
  const form = new SignInForm(provider, accounts, options);
  // These routes are open to anyone, and some of them write to disk.
  const requests = new RateLimit(REQUESTS_PER_MINUTE, 60_000);
  provider.use(async (context, next) => {
    const refuse = (status: number, error: string, error_description: string): void => {
      context.status = status;
      if (context.accepts("json", "html") === "html") form.showError(context, { status });
      else context.body = { error, error_description };
    };
    context.request.ip = addressOf(context.req, trustedProxies);
    const seconds = requests.take(networkOf(context.ip));
    if (seconds > 0) {
      context.set("retry-after", String(seconds));
      return refuse(429, "temporarily_unavailable", "too many requests from this address");
    }
    if (context.path.startsWith(SIGN_IN_PATH))
      return form.answer(context).catch((error: unknown) => {
        report(log, context, error);
        form.showError(context, error);
      });
    await next();
    if (context.status >= 400 && !context.body)
      refuse(context.status, "invalid_request", "no such address or method");
  });
  provider.on("server_error", (context, error) => report(log, context, error));
  provider.on("authorization.error", (context, error) => report(log, context, error));
  provider.on("registration_create.error", (context, error) => report(log, context, error));
  provider.onerror = (error): void => logError(log, error);

  return {
    issuer: resource.origin,
    scopes: [SCOPE],
    addresses,
    routes: {
      has: (path) => path.startsWith(OAUTH_PATH) || DISCOVERY_PATHS.includes(path),
      answer: provider.callback(),
    },
    isReady: async () => true,
    async identify(token) {
      const identity = identityOf(token, accounts, store, addresses);
      if (identity.expiresAt > Date.now() && identity.current()) return identity;
      throw new InvalidToken("The token is unknown, has expired or was withdrawn.");
    },
  };
}

/** A server on this computer goes by each of its names, and a client insists on the one it was given. */
function addressesOf(resource: URL): string[] {
  if (!LOOPBACK_NAMES.includes(resource.hostname)) return [resource.href];
  return LOOPBACK_NAMES.map((hostname) => Object.assign(new URL(resource), { hostname }).href);
}

/** The log gets the library's words, which a person is spared. */
function report(log: Log, { ip }: Pick<Context, "ip">, error: unknown): void {
  const status = statusOf(error);
  const { error_description, message } = error as errors.OIDCProviderError;
  if (status >= 500) logError(log, error);
  else log("refused", { address: ip, status, reason: error_description ?? message });
}

function identityOf(
  token: string,
  accounts: Accounts,
  store: OAuthStore,
  addresses: readonly string[],
): Identity {
  const callerOf = (accountId: unknown): Caller | undefined => {
    const account = accounts.withId(accountId);
    return account && { kind: "user", name: account.name, groups: account.groups, email: account.email };
  };
  const issued = store.find("AccessToken", token);
  if (issued && addresses.includes(String(issued.aud))) {
    const { exp = 0, grantId = "" } = issued;
    return { expiresAt: exp * 1_000, current: () => callerOf(store.find("Grant", grantId)?.accountId) };
  }
  const id = accounts.withToken(token)?.id;
  return { expiresAt: Number.POSITIVE_INFINITY, current: () => callerOf(id) };
}
