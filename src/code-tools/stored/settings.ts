import { randomUUID } from "node:crypto";
import { parse } from "node:path";
import { omit, snakeCase } from "es-toolkit";
import { coerce } from "../../ops/arguments.js";
import { RequestError } from "../../platform/errors.js";
import { chooseFrom, hintText } from "../../platform/suggest.js";
import { messageOf, oneLine, quote, quoteAll } from "../../platform/text.js";
import { idOf, type ToolLocation } from "../folders.js";
import type { Manifest, SettingDefinition, SettingValue } from "../manifest.js";
import { withKeyringEntry } from "./keyring.js";
import type { ToolLog } from "./log.js";
import type { Choices, ToolState } from "./tool-state.js";

/** A setting as it may be shown. A secret has neither `value` nor `default`. */
export interface Setting extends SettingDefinition {
  readonly name: string;
  readonly value: SettingValue | undefined;
  readonly source: "unset" | "default" | "saved" | "keyring" | "environment";
  /** The environment variable that can hold a secret. */
  readonly variable: string | undefined;
}

/** Text is read as the setting's type. No value, or an empty one, clears the setting. */
export type SettingChanges = Readonly<Record<string, SettingValue | undefined>>;

type Definitions = Manifest["config"];

interface Change {
  readonly setting: Setting;
  readonly value: SettingValue | undefined;
}

/** One tool's settings: plain ones in its state, secret ones in the environment or the keyring. */
export class ToolSettings {
  readonly #location: ToolLocation;
  readonly #state: ToolState;
  readonly #log: ToolLog;
  /** The keyring is slow, and may ask the user each time. */
  readonly #fetched = new Map<string, { readonly mark: string; readonly secret: string }>();

  constructor(location: ToolLocation, state: ToolState, log: ToolLog) {
    this.#location = location;
    this.#state = state;
    this.#log = log;
  }

  /** Never opens the keyring. */
  describe(definitions: Definitions, choices: Choices): Setting[] {
    return Object.entries(definitions).map(([name, definition]): Setting => {
      const preset = definition.default ?? undefined;
      const fallback = preset === undefined || (preset === "" && definition.required) ? "unset" : "default";
      if (definition.secret) {
        const variable = this.#variableOf(name);
        const inKeyring = Object.hasOwn(choices.secrets, name);
        const source = process.env[variable] ? "environment" : inKeyring ? "keyring" : fallback;
        return { ...definition, name, default: undefined, value: undefined, source, variable };
      }
      // A saved value that a newer manifest no longer accepts counts as not set.
      const saved = readAs(definition, choices.settings[name]);
      const source = saved === undefined ? fallback : "saved";
      return { ...definition, name, value: saved ?? preset, source, variable: undefined };
    });
  }

  /** The values for `ctx.config`. Each secret among them is masked in the log from now on. */
  async values(definitions: Definitions): Promise<Record<string, SettingValue>> {
    const choices = this.#state.choices();
    const values: [string, SettingValue][] = [];
    for (const setting of this.describe(definitions, choices)) {
      const secret = await this.#secretOf(setting, choices);
      const preset = definitions[setting.name]?.default;
      if (secret !== undefined) this.#log.conceal(secret);
      if (setting.secret && typeof preset === "string") this.#log.conceal(preset);
      const value = secret === undefined ? (setting.value ?? preset) : accept(setting, secret);
      if (value !== undefined && value !== null) values.push([setting.name, value]);
    }
    return Object.fromEntries(values);
  }

  /** Saves all of them or none. */
  async set(definitions: Definitions, changes: SettingChanges): Promise<void> {
    const choices = this.#state.choices();
    const all = this.describe(definitions, choices);
    const accepted = Object.entries(changes).map(([name, given]): Change => {
      const setting = all.find((candidate) => candidate.name === name);
      if (setting?.secret && /^\s+$/.test(String(given)))
        throw new RequestError(`The secret ${quote(name)} was given only blanks, so nothing was changed.`);
      if (setting)
        return { setting, value: given === undefined || given === "" ? undefined : accept(setting, given) };
      const hint = all.length > 0 ? chooseFrom(name, Object.keys(definitions)) : "it has none";
      throw new RequestError(`The tool has no setting ${quote(name)} (${hintText(hint)}).`);
    });
    const wasKept = ({ name }: Setting): boolean => Object.hasOwn(choices.secrets, name);
    const replaced: Change[] = [];
    try {
      for (const { setting, value } of accepted.filter(({ setting }) => setting.secret)) {
        if (value !== undefined || wasKept(setting))
          replaced.push({ setting, value: await this.#swap(setting, value) });
      }
      await this.#state.change((before) => withChanges(before, accepted));
    } catch (error) {
      await Promise.allSettled(replaced.map(({ setting, value }) => this.#swap(setting, value)));
      throw error;
    }
  }

  /** Puts a secret into the keyring, or takes it out, and gives the one that was there. */
  async #swap({ name, variable }: Setting, value: SettingValue | undefined): Promise<string | undefined> {
    try {
      return await withKeyringEntry(this.#accountOf(name), async (entry) => {
        const before = await entry.getPassword();
        await (value === undefined ? entry.deleteCredential() : entry.setPassword(String(value)));
        return before ?? undefined;
      });
    } catch (error) {
      throw new RequestError(
        `The secret ${quote(name)} was not changed, because no keyring can be used here (${oneLine(messageOf(error))}). Give it to the server in the environment variable ${variable}.`,
      );
    }
  }

  async #secretOf({ name, source, variable = "" }: Setting, choices: Choices): Promise<string | undefined> {
    if (source !== "keyring") return source === "environment" ? process.env[variable] : undefined;
    const mark = choices.secrets[name] ?? "";
    const known = this.#fetched.get(name);
    if (known?.mark === mark) return known.secret;
    try {
      const secret = await withKeyringEntry(this.#accountOf(name), (entry) => entry.getPassword());
      if (!secret) throw new Error("it is no longer there");
      this.#fetched.set(name, { mark, secret });
      return secret;
    } catch (error) {
      throw new RequestError(
        `The secret ${quote(name)} cannot be read from the keyring (${oneLine(messageOf(error))}). Set it again, or give it in the environment variable ${variable}.`,
      );
    }
  }

  #accountOf(name: string): string {
    return `${idOf(this.#location)}/${name}`;
  }

  #variableOf(name: string): string {
    const parts = [
      snakeCase(parse(this.#location.path).name),
      snakeCase(name),
      idOf(this.#location).slice(0, 8),
    ];
    return `PAGETOOLS_SECRET_${parts.join("_").replace(/\W/g, "").toUpperCase()}`;
  }
}

function withChanges({ settings, secrets }: Choices, changes: readonly Change[]): Partial<Choices> {
  const names = changes.map(({ setting }) => setting.name);
  const plain = changes.flatMap(({ setting, value }) =>
    setting.secret || value === undefined ? [] : [[setting.name, value]],
  );
  const marks = changes.flatMap(({ setting, value }) =>
    setting.secret && value !== undefined ? [[setting.name, randomUUID()]] : [],
  );
  return {
    settings: { ...omit(settings, names), ...Object.fromEntries(plain) },
    secrets: { ...omit(secrets, names), ...Object.fromEntries(marks) },
  };
}

export function isMissing({ required, source }: Setting): boolean {
  return required && source === "unset";
}

/** The value in the setting's type, or nothing if it does not fit. */
function readAs(
  { type, min, max, options }: SettingDefinition,
  given: SettingValue | undefined,
): SettingValue | undefined {
  if (given === undefined) return undefined;
  if (type === "select") return options?.find(({ value }) => String(value) === String(given))?.value;
  const value = coerce(given, { type }) as SettingValue;
  const isOutOfRange = typeof value === "number" && !(value >= (min ?? value) && value <= (max ?? value));
  return typeof value === type && !isOutOfRange ? value : undefined;
}

/** The refusal never repeats the value, which may be a secret. */
function accept(setting: Setting, given: SettingValue): SettingValue {
  const value = readAs(setting, given);
  if (value === undefined)
    throw new RequestError(`The setting ${quote(setting.name)} takes ${describeType(setting)}.`);
  return value;
}

export function describeType({ type, min, max, options = [] }: SettingDefinition): string {
  switch (type) {
    case "string":
      return "text";
    case "boolean":
      return "true or false";
    case "number":
      return `a number${min === undefined ? "" : ` from ${min}`}${max === undefined ? "" : ` up to ${max}`}`;
    case "select":
      return `one of ${quoteAll(options.map(({ value }) => String(value)))}`;
  }
}
