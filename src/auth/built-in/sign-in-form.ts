import { randomUUID } from "node:crypto";
import { LRUCache } from "lru-cache";
import { type Client, errors, type InteractionResults, type default as Provider } from "oidc-provider";
import readBody from "raw-body";
import { plural } from "../../platform/text.js";
import type { Log } from "../log.js";
import { noticePage, PAGE_HEADERS, type SignInPage, signInPage } from "../pages.js";
import { type Account, type Accounts, accountKey } from "./accounts.js";
import { describeCallback } from "./callbacks.js";
import { documentUrlOf } from "./client-documents.js";
import { errorPageFor, statusOf } from "./errors.js";
import { FailedSignIns } from "./failed-sign-ins.js";
import { SCOPE } from "./provider.js";

export type Context = Parameters<Parameters<Provider["use"]>[0]>[0];

export interface FormOptions {
  readonly resource: URL;
  readonly brain: string;
  readonly allowsWrites: boolean;
  readonly log: Log;
}

const CANCELLED = { error: "access_denied", error_description: "The person cancelled the sign-in." };
const SIGNED_IN_PAGE = noticePage(
  "You have signed in",
  "You can close this page and go back to the app. If the app is still waiting, connect from it again.",
);
const CANCELLED_PAGE = noticePage("You have cancelled", "The app got no access. You can close this page.");

/** Why a try at signing in failed. */
interface Failure {
  readonly name: string;
  readonly reason: string;
  /** Set if the reason is that there were too many. */
  readonly retrySeconds?: number;
}

const FORGOTTEN = "If you have forgotten your password, ask whoever gave you this account for a new one.";

/** The one page where a person both proves who they are and lets a client in. */
export class SignInForm {
  readonly #provider: Provider;
  readonly #accounts: Accounts;
  readonly #options: FormOptions;
  readonly #failures = new FailedSignIns();
  /** How each recent sign-in ended, for a second click or the Back button. */
  readonly #lastPages = new LRUCache<string, string>({ max: 2_000 });
  /** By an id in the form's address. The name stays out of that, since it may be a password typed in the wrong field. */
  readonly #failedTries = new LRUCache<string, Failure>({ max: 2_000 });

  constructor(provider: Provider, accounts: Accounts, options: FormOptions) {
    this.#provider = provider;
    this.#accounts = accounts;
    this.#options = options;
  }

  async answer(context: Context): Promise<void> {
    const { resource, brain, allowsWrites, log } = this.#options;
    const { params } = await this.#provider.interactionDetails(context.req, context.res);
    const client = await this.#provider.Client.find(String(params.client_id));
    if (!client) throw new errors.InvalidClient("client is invalid");
    const page = {
      brain,
      allowsWrites,
      host: resource.host,
      client: describeClient(client),
      destination: describeCallback(String(params.redirect_uri)),
    };
    if (context.method !== "POST") return this.#showForm(context, page);

    const form = new URLSearchParams(await readBody(context.req, { limit: "16kb", encoding: "utf8" }));
    if (form.has("deny")) return this.#finish(context, CANCELLED, CANCELLED_PAGE);
    const name = form.get("username") ?? "";
    const outcome = await this.#check(context, name, form.get("password") ?? "");
    if ("reason" in outcome) {
      // The name is left out because people type their password there by mistake.
      log("sign-in-failed", { address: context.ip, reason: outcome.reason });
      // A page that answered the post itself would stay in the browser's history, and Back to it would fail.
      const id = randomUUID();
      this.#failedTries.set(id, outcome);
      context.status = 303;
      return context.redirect(`${context.path}?try=${id}`);
    }
    const grant = new this.#provider.Grant({ accountId: outcome.id, clientId: client.clientId });
    grant.addOIDCScope(String(params.scope));
    for (const address of [params.resource].flat()) grant.addResourceScope(String(address), SCOPE);
    const consent = { grantId: await grant.save() };
    log("sign-in", { user: outcome.name, client: page.client, address: context.ip });
    return this.#finish(
      context,
      { login: { accountId: outcome.id, remember: false }, consent },
      SIGNED_IN_PAGE,
    );
  }

  /** For whatever stops a sign-in in a browser. */
  showError(context: Context, error: unknown): void {
    const lastPage = error instanceof errors.SessionNotFound && this.#lastPages.get(signInIdOf(context));
    context.status = lastPage ? 200 : statusOf(error);
    showPage(context, lastPage || errorPageFor(error));
  }

  #showForm(context: Context, page: SignInPage): void {
    const failure = this.#failedTries.get(String(context.query.try));
    if (failure) context.status = failure.retrySeconds ? 429 : 403;
    if (failure?.retrySeconds) context.set("retry-after", String(failure.retrySeconds));
    const problem = failure && { name: failure.name, problem: `${failure.reason} ${FORGOTTEN}` };
    showPage(context, signInPage({ ...page, ...problem }));
  }

  async #check(context: Context, name: string, password: string): Promise<Account | Failure> {
    // A new password gives the account a new id, and so a clean slate.
    const who = this.#accounts.withName(name)?.id ?? accountKey(name);
    const retrySeconds = this.#failures.count(who, context.ip);
    if (retrySeconds > 0)
      return {
        name,
        retrySeconds,
        reason: `Too many failed sign-ins. Try again in ${plural(retrySeconds, "second")}.`,
      };
    const account = await this.#accounts.withPassword(name, password);
    if (!account) return { name, reason: "The username or password is wrong." };
    this.#failures.uncount(who, context.ip);
    return account;
  }

  async #finish(context: Context, result: InteractionResults, lastPage: string): Promise<void> {
    const options = { mergeWithLastSubmission: false };
    const next = await this.#provider.interactionResult(context.req, context.res, result, options);
    this.#lastPages.set(signInIdOf(context), lastPage);
    context.status = 303;
    context.redirect(next);
  }
}

/** It ends the address of the form, and that of the step after it. */
function signInIdOf({ path }: Context): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** A client chooses its name, but not the host that its document came from. */
function describeClient({ clientId, clientName }: Client): string {
  const host = documentUrlOf(clientId)?.host;
  if (host) return clientName ? `${clientName} (${host})` : `An app of ${host}`;
  return clientName ?? "An app with no name";
}

function showPage(context: Context, html: string): void {
  context.set(PAGE_HEADERS);
  context.body = html;
}
