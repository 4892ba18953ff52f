import { parse, resolve } from "node:path";
import { Accounts } from "../auth/built-in/accounts.js";
import type { SignIn } from "../auth/identity.js";
import { LivePolicy } from "../auth/live-policy.js";
import { logTo } from "../auth/log.js";
import { requireOutsideBrain } from "../auth/policy-file.js";
import { passesThroughLink } from "../authoring/destination.js";
import type { Catalogue } from "../catalogue/catalogue.js";
import { toolFolder, toolStateFolder } from "../code-tools/folders.js";
import { MCP_PATH } from "../mcp/http/router.js";
import { serveHttp } from "../mcp/http/server.js";
import { SetupError, type Warn } from "../platform/errors.js";
import { isLoopback } from "../platform/http/origin-check.js";
import { commandLine } from "./command-line.js";
import { DEFAULTS, type ServeFlags, SIGN_IN_CHOICE } from "./http-flags.js";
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
  const { issuer } = flags;

  const startBuiltInSignIn = async (
    { brain, allowsWrites }: Catalogue,
    users: Accounts,
    resource: URL,
  ): Promise<SignIn> => {
    if (users.all().length === 0) {
      const where = flags.stateDir ? ["--state-dir", stateFolder] : ["--brain", brain.root];
      warn(
        `Nobody can sign in yet. Add a user with: ${commandLine(["pagetools", "users", "add", "NAME", ...where])}`,
      );
    }
    const { builtInSignIn } = await import("../auth/built-in/sign-in.js");
    return builtInSignIn(stateFolder, users, {
      resource,
      brain: brain.name,
      allowsWrites,
      log,
      allowedRedirects: flags.allowRedirect,
      trustedProxies: flags.trustProxy,
    });
  };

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
          startSignIn: issuer
            ? (resource) => startOutsideSignIn(flags, issuer, resource, warn)
            : accounts && ((resource) => startBuiltInSignIn(catalogue, accounts, resource)),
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

function checkFlags(flags: ServeFlags): void {
  const { auth, issuer, publicUrl, host = DEFAULTS.host } = flags;
  const isPlainHttp = (url: URL | undefined): boolean =>
    url?.protocol === "http:" && !isLoopback(url.hostname);
  const conflicts: [unknown, string][] = [
    [(auth === undefined) === (issuer === undefined), SIGN_IN_CHOICE],
    [
      auth === false && (!isLoopback(host) || publicUrl || flags.policy),
      "--no-auth makes every caller the brain's owner, so it is refused with --public-url, --policy and any --host but loopback. Use --auth or --issuer.",
    ],
    [
      !isLoopback(host) && !publicUrl,
      `--host ${host} needs --public-url, the https address that clients use.`,
    ],
    [isPlainHttp(publicUrl), "--public-url must be https, since passwords and tokens are sent to it."],
    [isPlainHttp(issuer), "--issuer must be https, since its keys decide who gets in."],
    [
      publicUrl && !["", MCP_PATH].includes(publicUrl.pathname.replace(/\/$/, "")),
      `--public-url can have no path but ${MCP_PATH}: sign-in needs a host name of its own.`,
    ],
    [
      flags.stateDir && !auth && !flags.policy && !flags.allowWrite,
      "--state-dir needs --auth, --policy or --allow-write.",
    ],
    [
      !issuer && (flags.audience || flags.scope || flags.userClaim || flags.groupsClaim),
      "--audience, --scope, --user-claim and --groups-claim need --issuer.",
    ],
    [!auth && (flags.allowRedirect || flags.trustProxy), "--allow-redirect and --trust-proxy need --auth."],
    [
      flags.stateless && flags.allowWrite,
      "--stateless is refused with --allow-write: each replica would write to its own copy of the brain.",
    ],
  ];
  const conflict = conflicts.find(([applies]) => applies);
  if (conflict) throw new SetupError(conflict[1]);
}

/** Each of these grants access or runs code, which is not for whoever can push to the brain. */
function checkFolders(folder: string, { policy, auth, stateDir, codeTools }: ServeFlags): void {
  if (policy) requireOutsideBrain("--policy", policy, folder);
  if (auth || stateDir)
    requireOutsideBrain("The state folder (--state-dir)", stateFolderOf(folder, stateDir), folder);
  if (!codeTools) return;
  requireOutsideBrain("The folder of code tools (XDG_CONFIG_HOME)", toolFolder("user", folder), folder);
  requireOutsideBrain("The code tools' settings (XDG_STATE_HOME)", toolStateFolder(), folder);
}

async function startOutsideSignIn(
  flags: ServeFlags,
  issuer: URL,
  resource: URL,
  warn: Warn,
): Promise<SignIn> {
  const { outsideSignIn } = await import("../auth/outside-sign-in.js");
  const { audience = resource.href, userClaim, groupsClaim, scope } = { ...DEFAULTS, ...flags };
  return outsideSignIn({
    issuer,
    audience,
    userClaim,
    groupsClaim,
    scopes: scope,
    warn,
  });
}
