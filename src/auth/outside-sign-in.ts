import { errors, type JWTPayload, jwtVerify } from "jose";
import { LRUCache } from "lru-cache";
import type { Caller } from "../brain/access.js";
import { SetupError, type Warn } from "../platform/errors.js";
import { messageOf, quote, quoteAll } from "../platform/text.js";
import {
  type Identity,
  InsufficientScope,
  InvalidToken,
  type SignIn,
  SignInUnavailable,
} from "./identity.js";
import { discoverKeys, type ProviderKeys } from "./provider-keys.js";
import { missingScopes } from "./scopes.js";

interface IssuerOptions {
  readonly issuer: URL;
  readonly audience: string;
  readonly scopes: readonly string[] | undefined;
  readonly userClaim: string;
  readonly groupsClaim: string;
  readonly warn: Warn;
}

/** How long a signature is trusted without another check, which costs more than most calls. */
const VERIFIED_MILLISECONDS = 60_000;
const RETRY_MILLISECONDS = 1_000;

/** The errors of jose that say nothing about the token. */
const FETCH_ERRORS = [errors.JOSEError.code, errors.JWKSTimeout.code, errors.JWKSInvalid.code];

/** Trusts the signed tokens of an OpenID Connect provider. One that is down does not stop the start. */
export async function outsideSignIn(options: IssuerOptions): Promise<SignIn> {
  const verified = new LRUCache<string, Identity>({ max: 2_000, ttl: VERIFIED_MILLISECONDS });
  const warnedOfGroups = new LRUCache<string, true>({ max: 2_000, ttl: 60 * 60_000 });
  let discovery: Promise<ProviderKeys> | undefined;
  let issuer = options.issuer.href.replace(/\/$/, "");
  let lastReason: string | undefined;

  const unavailable = (error: unknown): SignInUnavailable => {
    const reason = messageOf((error as Error).cause ?? error);
    if (reason !== lastReason) options.warn(`The keys of ${issuer} cannot be fetched: ${reason}`);
    lastReason = reason;
    return new SignInUnavailable("The identity provider cannot be reached, so the token cannot be checked.");
  };
  const discover = async (): Promise<ProviderKeys> => {
    discovery ??= discoverKeys(options.issuer).catch((error: unknown) => {
      setTimeout(() => {
        discovery = undefined;
      }, RETRY_MILLISECONDS).unref();
      throw error;
    });
    const keys = await discovery;
    issuer = keys.issuer;
    return keys;
  };
  const verify = async (token: string): Promise<Identity> => {
    const { keyFor } = await discover().catch((error: unknown) => Promise.reject(unavailable(error)));
    const checks = { issuer, audience: options.audience, requiredClaims: ["exp"], clockTolerance: 60 };
    const { payload } = await jwtVerify(token, keyFor, checks).catch((error: unknown) => {
      const isAboutToken = error instanceof errors.JOSEError && !FETCH_ERRORS.includes(error.code);
      throw isAboutToken ? new InvalidToken(explain(error, options)) : unavailable(error);
    });
    const caller = callerOf(payload, options);
    const missing = missingScopes(payload, options.scopes ?? []);
    if (missing.length > 0) throw new InsufficientScope(`The token's scopes lack ${quoteAll(missing)}.`);
    if (lacksGroupsForSize(payload, options) && !warnedOfGroups.has(caller.name)) {
      warnedOfGroups.set(caller.name, true);
      options.warn(
        `${quote(caller.name)} is in too many groups for the provider to put in a token, and so counts as in none. In Entra, have tokens carry only the groups assigned to the application, or use app roles with --groups-claim roles.`,
      );
    }
    const identity = { current: () => caller, expiresAt: (payload.exp ?? 0) * 1_000 };
    verified.set(token, identity);
    lastReason = undefined;
    return identity;
  };

  await discover().catch((error: unknown) => {
    if (error instanceof SetupError) throw error;
    unavailable(error);
  });
  return {
    get issuer(): string {
      return issuer;
    },
    scopes: options.scopes,
    async isReady() {
      try {
        await (await discover()).refresh();
        return true;
      } catch (error) {
        unavailable(error);
        return false;
      }
    },
    async identify(token) {
      const identity = verified.get(token) ?? (await verify(token));
      // The tolerance above is for a provider whose clock is ahead, and does not stretch a token's life.
      if (identity.expiresAt <= Date.now()) throw new InvalidToken(EXPIRED);
      return identity;
    },
  };
}

const EXPIRED = "The token has expired.";

function explain(error: errors.JOSEError, { audience }: IssuerOptions): string {
  if (error instanceof errors.JWTExpired) return EXPIRED;
  if (!(error instanceof errors.JWTClaimValidationFailed))
    return "The token is not a JWT signed by the identity provider.";
  return error.claim === "aud"
    ? `The token's audience must be ${audience}.`
    : `The token's ${quote(error.claim)} claim is missing or wrong.`;
}

function callerOf(
  claims: JWTPayload,
  { userClaim, groupsClaim }: IssuerOptions,
): Extract<Caller, { kind: "user" }> {
  const name = claimAt(claims, userClaim);
  if (typeof name !== "string" || name === "")
    throw new InvalidToken(`The token has no ${quote(userClaim)} claim to name the user.`);
  // Entra has no `email_verified`. Its `xms_edov` says whether the owner of the address's domain is verified.
  const isUnverified = [claims.email_verified, claims.xms_edov].some((claim) =>
    /^(false|0)$/i.test(String(claim)),
  );
  if (userClaim === "email" && isUnverified)
    throw new InvalidToken("The token's email address is not verified.");
  const groups = [claimAt(claims, groupsClaim)].flat().filter((group) => typeof group === "string");
  // Keycloak gives a group's path, as in `/people`. A policy may name it with or without the slash.
  const unslashed = groups.filter((group) => group.startsWith("/")).map((group) => group.slice(1));
  return { kind: "user", name, groups: [...groups, ...unslashed] };
}

/** Entra marks a token from which it has left out the groups for being too many. */
function lacksGroupsForSize(claims: JWTPayload, { groupsClaim }: IssuerOptions): boolean {
  const isMarked =
    claimAt(claims, `_claim_names.${groupsClaim}`) || (groupsClaim === "groups" && claims.hasgroups);
  return Boolean(isMarked) && claimAt(claims, groupsClaim) === undefined;
}

/** A claim's name may hold dots, as a URL does, or be a path such as `realm_access.roles`. */
function claimAt(claims: JWTPayload, name: string): unknown {
  return claims[name] ?? name.split(".").reduce<unknown>((value, key) => Object(value)[key], claims);
}
