import { isIP } from "node:net";
import { type Command, InvalidArgumentError, Option } from "commander";
import { SetupError } from "../platform/errors.js";
import type { EmbeddingFlags } from "./embeddings.js";
import { notEmpty, wholeNumberUpTo } from "./options.js";
import type { GrantFlags } from "./with-catalogue.js";

export interface ServeFlags extends GrantFlags, EmbeddingFlags {
  readonly poll?: boolean;
  readonly http?: boolean;
  readonly host?: string;
  readonly port?: number;
  readonly publicUrl?: URL;
  readonly stateless?: boolean;
  readonly rateLimit?: number;
  /** True for `--auth` and false for `--no-auth`. */
  readonly auth?: boolean;
  readonly stateDir?: string;
  readonly allowRedirect?: readonly string[];
  /** True for the flag alone. */
  readonly trustProxy?: readonly string[] | true;
  readonly issuer?: URL;
  readonly audience?: string;
  readonly scope?: readonly string[];
  readonly userClaim?: string;
  readonly groupsClaim?: string;
  readonly policy?: string;
}

export const DEFAULTS = {
  host: "127.0.0.1",
  port: 7243,
  rateLimit: 6_000,
  userClaim: "sub",
  groupsClaim: "groups",
} as const;

export const SIGN_IN_CHOICE =
  "--http needs exactly one of --no-auth (for this computer alone), --auth (built-in accounts) and --issuer URL (your identity provider).";

function plainUrl(text: string): URL {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && url.href === url.origin + url.pathname) return url;
  throw new InvalidArgumentError("Give an address that starts with https://, with no password, ? or #.");
}

/** Scopes go into a header, so they must keep to the characters that RFC 6749 allows. */
function scopeList(text: string): string[] {
  const scopes = notEmpty(text).trim().split(/\s+/);
  if (scopes.every((scope) => /^[!#-[\]-~]+$/.test(scope))) return scopes;
  throw new InvalidArgumentError(
    "Give scopes in ASCII with spaces between, and no quotes or backslashes in them.",
  );
}

function addCallback(text: string, earlier: readonly string[] = []): string[] {
  const url = URL.parse(text);
  const isUnsafe = /^(http|javascript|vbscript|data|blob|file|about):$/.test(url?.protocol ?? "");
  if (!url || isUnsafe || /[#*\s]/.test(text) || /^(localhost|127\.0\.0\.1|\[::1\])$/.test(url.hostname))
    throw new InvalidArgumentError(
      "Give one whole callback, with https:// or an app's own scheme, and no * or #. Those on http://localhost need no flag.",
    );
  return [...earlier, text];
}

function addProxy(text: string, earlier: ServeFlags["trustProxy"] = []): string[] {
  const [, address = "", bits = 0] = /^([^/]+)(?:\/(\d+))?$/.exec(text) ?? [];
  if (!isIP(address) || Number(bits) > (isIP(address) === 4 ? 32 : 128))
    throw new InvalidArgumentError("Give an IP address, or a range such as 203.0.113.0/24.");
  return [...(earlier === true ? [] : earlier), text];
}

const withValue = (flags: string, help: string, parse: (text: string) => unknown = notEmpty): Option =>
  new Option(flags, help).argParser(parse);

const HTTP_ONLY = [
  withValue("--host <host>", `the address to listen on (default: ${DEFAULTS.host})`),
  withValue("--port <port>", `the port; 0 picks one (default: ${DEFAULTS.port})`, wholeNumberUpTo(65_535)),
  withValue("--public-url <url>", "the https address by which clients reach this server", plainUrl),
  new Option("--stateless", "keep no sessions, so that replicas can share the load"),
  withValue(
    "--rate-limit <count>",
    `requests a minute for each person; 0 is no limit (default: ${DEFAULTS.rateLimit} with sign-in)`,
    wholeNumberUpTo(1e9),
  ),
  new Option("--auth", "sign in with the accounts of `pagetools users`"),
  new Option("--no-auth", "no sign-in: whoever reaches the port is the brain's owner; loopback only"),
  withValue("--state-dir <folder>", "where the server keeps its state, such as accounts and grants"),
  new Option(
    "--allow-redirect <url>",
    "with --auth, one more callback that clients may use; may be repeated",
  ).argParser(addCallback),
  new Option(
    "--trust-proxy [range]",
    "with --auth, believe X-Forwarded-For from this public address or range, or from any",
  ).argParser(addProxy),
  withValue("--issuer <url>", "sign in with this OpenID Connect provider", plainUrl),
  withValue("--audience <value>", "with --issuer, the audience of tokens (default: the URL of /mcp)"),
  withValue(
    "--scope <scopes>",
    "with --issuer, the scopes that clients ask for and tokens must have",
    scopeList,
  ),
  withValue(
    "--user-claim <claim>",
    `with --issuer, the claim that names a user (default: ${DEFAULTS.userClaim})`,
  ),
  withValue(
    "--groups-claim <claim>",
    `with --issuer, the claim that lists groups (default: ${DEFAULTS.groupsClaim})`,
  ),
  withValue("--policy <file>", "who may read, write and use code tools"),
];

export function addHttpFlags(command: Command): Command {
  command.addOption(new Option("--http", "serve /mcp over Streamable HTTP").helpGroup("HTTP:"));
  const given: string[] = [];
  for (const option of HTTP_ONLY)
    command
      .addOption(option.helpGroup("HTTP:"))
      .on(`option:${option.name()}`, () => given.push(option.name()));
  return command.hook("preAction", () => {
    const names = given.splice(0);
    const [first] = names;
    if (first && !command.opts<ServeFlags>().http) throw new SetupError(`--${first} needs --http.`);
    // Commander would silently take whichever of the two comes last.
    if (names.includes("auth") && names.includes("no-auth")) throw new SetupError(SIGN_IN_CHOICE);
  });
}
