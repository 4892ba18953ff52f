import type { Caller } from "../../brain/access.js";
import { type Identity, InvalidToken, type SignIn } from "../identity.js";
import { logFault } from "../log.js";
import { RateLimit } from "../rate-limit.js";
import type { Accounts } from "./accounts.js";
import { OAuthStore } from "./oauth-store.js";
import { createProvider, OAUTH_PATH, SIGN_IN_PATH } from "./provider.js";
import { hashToken } from "./secrets.js";
import { type FormOptions, SignInForm } from "./sign-in-form.js";

const DISCOVERY_PATHS = ["/.well-known/oauth-authorization-server", "/.well-known/openid-configuration"];
const REQUESTS_PER_MINUTE = 600;

/** Sign-in with the accounts of `pagetools users`, through an authorization server in this process. */
export async function builtInSignIn(
  stateFolder: string,
  accounts: Accounts,
  options: FormOptions,
): Promise<SignIn> {
  const { resource, log } = options;
  const store = await OAuthStore.open(stateFolder, accounts);
  const provider = createProvider(resource, accounts, store);
  const form = new SignInForm(provider, accounts, options);
  // These routes are open to anyone, and some of them write to disk.
  const requests = new RateLimit(REQUESTS_PER_MINUTE, 60_000);
  provider.use((context, next) => {
    const seconds = requests.take(hashToken(context.ip));
    if (seconds === 0) return context.path.startsWith(SIGN_IN_PATH) ? form.answer(context) : next();
    context.status = 429;
    context.set("retry-after", String(seconds));
    context.body = {
      error: "temporarily_unavailable",
      error_description: "too many requests from this address",
    };
    return undefined;
  });
  provider.on("server_error", (_, error) => logFault(log, error));
  // Koa exposes the errors that are the client's doing, such as a form that is too large.
  provider.onerror = (error: Error & { expose?: boolean; status?: number }): void =>
    error.expose ? log("refused", { status: error.status, reason: error.message }) : logFault(log, error);

  return {
    issuer: resource.origin,
    routes: {
      has: (path) => path.startsWith(OAUTH_PATH) || DISCOVERY_PATHS.includes(path),
      answer: provider.callback(),
    },
    isReady: async () => true,
    async identify(token) {
      const identity = identityOf(token, accounts, store, resource);
      if (identity.expiresAt > Date.now() && identity.current()) return identity;
      throw new InvalidToken("The token is unknown, has expired or was withdrawn.");
    },
  };
}

function identityOf(token: string, accounts: Accounts, store: OAuthStore, resource: URL): Identity {
  const callerOf = (accountId: unknown): Caller | undefined => {
    const account = accounts.withId(accountId);
    return account && { kind: "user", name: account.name, groups: account.groups };
  };
  const issued = store.find("AccessToken", token);
  if (issued?.aud === resource.href) {
    const { exp = 0, grantId = "" } = issued;
    return { expiresAt: exp * 1_000, current: () => callerOf(store.find("Grant", grantId)?.accountId) };
  }
  const id = accounts.withToken(token)?.id;
  return { expiresAt: Number.POSITIVE_INFINITY, current: () => callerOf(id) };
}
