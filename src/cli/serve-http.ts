import { parse, resolve } from "node:path";
import { Accounts } from "../auth/built-in/accounts.js";
import type { SignIn } from "../auth/identity.js";
import { LivePolicy } from "../auth/live-policy.js";
import { type Log, logTo } from "../auth/log.js";
import { passesThroughLink } from "../authoring/destination.js";
import type { Catalogue } from "../catalogue/catalogue.js";
import { serveHttp } from "../mcp/http/server.js";
import type { Warn } from "../platform/errors.js";
import { commandLine } from "./command-line.js";
import { checkFlags, checkFolders } from "./http-checks.js";
import { DEFAULTS, type ServeFlags } from "./http-flags.js";
import { stateFolderOf } from "./state-folder.js";
import { print, untilStopped } from "./terminal.js";
import { withBrain } from "./with-brain.js";
import { withCatalogue } from "./with-catalogue.js";

/** Where the log and the address go, and what ends the server. */
const TERMINAL = { log: logTo(process.stderr), print, untilStopped };

export async function serveOverHttp(
  folder: string,
  flags: ServeFlags,
  terminal: typeof TERMINAL = TERMINAL,
): Promise<void> {
  checkFlags(flags);
  checkFolders(folder, flags);
  const { log } = terminal;
  const warn: Warn = (message) => log("warning", { message });
  // oidc-provider logs through the console. It objects to Node 20, on which our tests of it pass.
  console.warn = console.info = (message): void => {
    if (!String(message).includes("Unsupported runtime")) warn(message);
  };
  const stateFolder = stateFolderOf(folder, flags.stateDir);
  const policy = flags.policy ? new LivePolicy(flags.policy, stateFolder, warn) : undefined;
  const accounts = flags.auth ? new Accounts(stateFolder, warn) : undefined;
  const path = resolve(folder);
  if ((policy || accounts) && !flags.stateDir && passesThroughLink(parse(path).root, path))
    warn(
      `${path} or a folder above it is a symbolic link. Once that is repointed, \`pagetools users\` and the next start use a new state folder, with no accounts and no holds on moved files. To keep this one, give them --state-dir ${stateFolder}`,
    );
  const hasSignIn = flags.auth !== false;

  await withBrain(folder, { poll: flags.poll, policy: policy?.at, warn, hasSignIn, flags }, (brain) =>
    withCatalogue(
      brain,
      flags,
      async (catalogue) => {
        const stopped = terminal.untilStopped();
        const stopWatching = await policy?.watch(brain, {
          accounts,
          onChange: () => catalogue.notices.accessChanged(),
        });
        const server = await serveHttp(catalogue, {
          host: flags.host ?? DEFAULTS.host,
          port: flags.port ?? DEFAULTS.port,
          publicUrl: flags.publicUrl,
          startSignIn: (resource) =>
            startSignIn(resource, catalogue, flags, { accounts, stateFolder, log, warn }),
          stateless: flags.stateless ?? false,
          requestsPerMinute: flags.rateLimit ?? (hasSignIn ? DEFAULTS.rateLimit : 0),
          log,
        });
        if (!hasSignIn)
          warn(
            "With --no-auth, whoever reaches this port is the brain's owner. Never put a proxy in front of it.",
          );
        else if (flags.allowWrite && !policy) warn("Nobody may write until a --policy names `writers`.");
        log("started", { listening: server.url, url: server.resource.href });
        terminal.print(server.url);
        await stopped;
        log("stopping");
        await server.close();
        await stopWatching?.();
      },
      warn,
    ),
  );
}

/** Nothing with --no-auth. The code of each kind of sign-in is loaded only if it is used. */
async function startSignIn(
  resource: URL,
  { brain, allowsWrites }: Catalogue,
  flags: ServeFlags,
  {
    accounts,
    stateFolder,
    log,
    warn,
  }: { accounts: Accounts | undefined; stateFolder: string; log: Log; warn: Warn },
): Promise<SignIn | undefined> {
  const { issuer, audience = resource.href, userClaim, groupsClaim, scope } = { ...DEFAULTS, ...flags };
  if (issuer) {
    const { outsideSignIn } = await import("../auth/outside-sign-in.js");
    return outsideSignIn({ issuer, audience, userClaim, groupsClaim, scopes: scope, warn });
  }
  if (!accounts) return undefined;
  if (accounts.all().length === 0) {
    const where = flags.stateDir ? ["--state-dir", stateFolder] : ["--brain", brain.root];
    warn(
      `Nobody can sign in yet. Add a user with: ${commandLine(["pagetools", "users", "add", "NAME", ...where])}`,
    );
  }
  const { builtInSignIn } = await import("../auth/built-in/sign-in.js");
  return builtInSignIn(stateFolder, accounts, {
    resource,
    brain: brain.name,
    allowsWrites,
    log,
    allowedRedirects: flags.allowRedirect,
    trustedProxies: flags.trustProxy,
  });
}
