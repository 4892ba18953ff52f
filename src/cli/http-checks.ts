import { requireOutsideBrain } from "../auth/policy-file.js";
import { toolFolder, toolStateFolder } from "../code-tools/folders.js";
import { MCP_PATH } from "../mcp/http/router.js";
import { SetupError } from "../platform/errors.js";
import { isLoopback } from "../platform/http/origin-check.js";
import { DEFAULTS, type ServeFlags, SIGN_IN_CHOICE } from "./http-flags.js";
import { stateFolderOf } from "./state-folder.js";

/** Refuses flags that contradict each other, or that are unsafe together. */
export function checkFlags(flags: ServeFlags): void {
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

/** These files grant access or run code, so they must lie where a push to the brain cannot change them. */
export function checkFolders(folder: string, { policy, auth, stateDir, codeTools }: ServeFlags): void {
  if (policy) requireOutsideBrain("--policy", policy, folder);
  if (auth || stateDir)
    requireOutsideBrain("The state folder (--state-dir)", stateFolderOf(folder, stateDir), folder);
  if (!codeTools) return;
  requireOutsideBrain("The folder of code tools (XDG_CONFIG_HOME)", toolFolder("user", folder), folder);
  requireOutsideBrain("The code tools' settings (XDG_STATE_HOME)", toolStateFolder(), folder);
}
