import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { RequestError, SetupError, type Warn } from "../../platform/errors.js";
import { Reloading } from "../../platform/reloading.js";
import { StateFile } from "../../platform/state-file.js";
import { didYouMean, endWith } from "../../platform/suggest.js";
import { quote } from "../../platform/text.js";
import { hashPassword, hashToken, isPassword, passwordHashSchema, randomSecret } from "./secrets.js";

const accountSchema = z.object({
  /** What grants refer to, so that none outlives a password or passes to a later user of the name. */
  id: z.string(),
  name: z.string(),
  groups: z.array(z.string()),
  /** For the commits that are made in their name. */
  email: z.string().optional(),
  password: passwordHashSchema,
  tokens: z.array(z.string()),
});

export type Account = z.infer<typeof accountSchema>;

/** Called last, so that nobody types a password for a command that must fail. */
type AskPassword = () => Promise<string>;

interface AccountChange {
  readonly groups?: readonly string[] | undefined;
  readonly email?: string | undefined;
  readonly askPassword?: AskPassword | undefined;
}

const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._@+-]{0,63}$/u;
const EMAIL = /^[^\s<>@\p{C}]+@[^\s<>@\p{C}]+$/u;
const PASSWORD_LENGTH = { min: 8, max: 1_000 };

/** The people who may sign in. Every read is of the file as it is now. */
export class Accounts {
  readonly #file: StateFile<{ users: Account[] }>;
  readonly #users: Reloading<Account[]>;

  constructor(stateFolder: string, warn: Warn) {
    const schema = z.object({ users: z.array(accountSchema).default(() => []) });
    this.#file = new StateFile(join(stateFolder, "users.json"), schema);
    let hadUsers = false;
    const load = (): Account[] => {
      // An editor or a restore takes the file away for a moment, and that must sign nobody out.
      if (hadUsers && !existsSync(this.file)) throw new SetupError(`${this.file} is missing.`);
      const { users } = this.#file.read();
      hadUsers = users.length > 0;
      return users;
    };
    this.#users = new Reloading([this.file], load, warn);
  }

  get file(): string {
    return this.#file.path;
  }

  all(): readonly Account[] {
    return this.#users.current();
  }

  withId(id: unknown): Account | undefined {
    return this.all().find((account) => account.id === id);
  }

  withName(name: string): Account | undefined {
    return named(this.all(), name);
  }

  withToken(token: string): Account | undefined {
    const hash = hashToken(token);
    return this.all().find(({ tokens }) => tokens.includes(hash));
  }

  async withPassword(name: string, password: string): Promise<Account | undefined> {
    const account = this.withName(name);
    return (await isPassword(password, account?.password)) ? account : undefined;
  }

  async add(
    name: string,
    groups: readonly string[],
    askPassword: AskPassword,
    email?: string,
  ): Promise<void> {
    const details = {
      name: checkName(name),
      groups: checkGroups(groups),
      ...(email && { email: checkEmail(email) }),
    };
    requireFree(this.#file.read().users, name);
    const account = { ...details, ...(await credentials(await askPassword())) };
    await this.#file.update(({ users }) => {
      requireFree(users, name);
      users.push(account);
    });
  }

  /** A new password ends the user's tokens and sign-ins. */
  async update(name: string, { groups, email, askPassword }: AccountChange): Promise<void> {
    existing(this.#file.read().users, name);
    const change = {
      ...(groups && { groups: checkGroups(groups) }),
      ...(email && { email: checkEmail(email) }),
      ...(askPassword && (await credentials(await askPassword()))),
    };
    await this.#file.update(({ users }) => Object.assign(existing(users, name), change));
  }

  async remove(name: string): Promise<void> {
    await this.#file.update(({ users }) => users.splice(users.indexOf(existing(users, name)), 1));
  }

  /** Only its hash is kept, so it can be shown this once. */
  async newToken(name: string): Promise<string> {
    const token = `pagetools_${randomSecret()}`;
    await this.#file.update(({ users }) => existing(users, name).tokens.push(hashToken(token)));
    return token;
  }
}

/** Equal for the ways of typing one name. */
export function accountKey(name: string): string {
  return name.trim().normalize("NFC").toLowerCase();
}

function named(users: readonly Account[], name: string): Account | undefined {
  return users.find((user) => accountKey(user.name) === accountKey(name));
}

function requireFree(users: readonly Account[], name: string): void {
  if (named(users, name))
    throw new RequestError(`There is already a user ${quote(name)}. \`pagetools users update\` changes one.`);
}

function existing(users: readonly Account[], name: string): Account {
  const user = named(users, name);
  if (user) return user;
  const hint = didYouMean(
    name,
    users.map((other) => other.name),
  );
  throw new RequestError(
    `There is no user ${quote(name)}${endWith(hint ?? "`pagetools users list` shows who there is.")}`,
  );
}

function checkName(name: string): string {
  if (NAME.test(name)) return name.normalize("NFC");
  throw new RequestError(
    `${quote(name)} cannot be a name. Use up to 64 letters, digits and \`. _ @ + -\`, starting with a letter or digit.`,
  );
}

function checkEmail(email: string): string {
  if (EMAIL.test(email.trim())) return email.trim();
  throw new RequestError(
    `${quote(email)} is not an email address. Give it alone, as in \`ada@example.com\`.`,
  );
}

function checkGroups(groups: readonly string[]): string[] {
  return [...new Set(groups.map(checkName))];
}

async function credentials(password: string): Promise<Pick<Account, "id" | "password" | "tokens">> {
  const { min, max } = PASSWORD_LENGTH;
  if (password.length < min || password.length > max || /[\r\n]/.test(password))
    throw new RequestError(`A password is one line of ${min} to ${max} characters.`);
  return { id: randomUUID(), password: await hashPassword(password), tokens: [] };
}
