import { Command } from "commander";
import type { Accounts } from "../auth/built-in/accounts.js";
import { rootOf } from "../brain/brain.js";
import { RequestError, SetupError } from "../platform/errors.js";
import { brainOption, notEmpty, stateDirOption } from "./options.js";
import { readSecret } from "./secret-input.js";
import { stateFolderOf } from "./state-folder.js";
import { print, warn } from "./terminal.js";

interface UserFlags {
  readonly brain: string;
  readonly stateDir?: string;
  /** False for `--no-group`. */
  readonly group?: readonly string[] | false;
  readonly email?: string;
  readonly password?: boolean;
}

export const usersCommand = new Command("users").description(
  "manage the accounts of `serve --http --auth`, even while it runs",
);

function subcommand(usage: string, description: string): Command {
  return usersCommand
    .command(usage)
    .description(description)
    .addOption(brainOption())
    .addOption(stateDirOption());
}

async function accountsOf({ brain, stateDir }: UserFlags): Promise<Accounts> {
  const { Accounts } = await import("../auth/built-in/accounts.js");
  return new Accounts(stateFolderOf(brain, stateDir), warn);
}

function collectGroups(text: string, earlier: UserFlags["group"]): string[] {
  return [...(earlier || []), ...text.split(",").map((group) => group.trim())];
}

async function readPassword(): Promise<string> {
  const password = await readSecret("Password:");
  if (process.stdin.isTTY && password !== (await readSecret("Once more:")))
    throw new RequestError("The two passwords differ.");
  return password;
}

subcommand("add <name>", "add a user, with a password from a prompt or standard input")
  .option("--group <name>", "a group to put them in; may be repeated", collectGroups)
  .option("--email <address>", "the address in the commits of their writes", notEmpty)
  .action(async (name: string, flags: UserFlags) => {
    const accounts = await accountsOf(flags);
    await accounts.add(name, flags.group || [], readPassword, flags.email);
    const whose = flags.stateDir
      ? "the server that has this --state-dir"
      : `the brain at ${rootOf(flags.brain)}`;
    print(`Added ${name} to ${whose}.\nIts accounts are in ${accounts.file}.`);
  });

subcommand("update <name>", "change a user's groups, email address or password")
  .option("--group <name>", "a group, in place of all they had; may be repeated", collectGroups)
  .option("--no-group", "take them out of every group")
  .option("--email <address>", "the address in the commits of their writes", notEmpty)
  .option("--password", "read a new password, and end their tokens and sign-ins")
  .action(async (name: string, flags: UserFlags) => {
    if (flags.group === undefined && !flags.email && !flags.password)
      throw new SetupError("Say what to change: --group, --no-group, --email or --password.");
    const accounts = await accountsOf(flags);
    const askPassword = flags.password ? readPassword : undefined;
    await accounts.update(name, {
      groups: flags.group === false ? [] : flags.group,
      email: flags.email,
      askPassword,
    });
    print(`Updated ${name}.`);
  });

subcommand("remove <name>", "remove a user, which ends their access at once").action(
  async (name: string, flags: UserFlags) => {
    await (await accountsOf(flags)).remove(name);
    print(`Removed ${name}.`);
  },
);

subcommand("list", "list the users, each with their groups").action(async (flags: UserFlags) => {
  const accounts = await accountsOf(flags);
  const users = accounts.all();
  if (users.length === 0) return warn(`There are no users in ${accounts.file}.`);
  const rows = users.map(({ name, email, groups }) => ({ who: email ? `${name} <${email}>` : name, groups }));
  const width = Math.max(...rows.map(({ who }) => who.length));
  const lines = rows.map(({ who, groups }) => `${who.padEnd(width)}  ${groups.join(", ")}`.trimEnd());
  print(lines.sort().join("\n"));
});

subcommand("token <name>", "print a new bearer token for a user").action(
  async (name: string, flags: UserFlags) => print(await (await accountsOf(flags)).newToken(name)),
);
