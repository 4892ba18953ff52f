import { resolve } from "node:path";
import { RequestError, type Warn } from "../platform/errors.js";
import { didYouMean, endWith } from "../platform/suggest.js";
import { quote } from "../platform/text.js";
import { CodeTool, type CodeToolInfo, NOT_LOADED } from "./code-tool.js";
import { locationsIn, type ToolScope, toolFolder } from "./folders.js";
import { CODE_LIMITS } from "./limits.js";
import { Processes } from "./processes.js";
import type { Arguments, CallRules, CallSite } from "./runner.js";
import type { LogEntry } from "./stored/log.js";
import type { SettingChanges } from "./stored/settings.js";

interface HostOptions {
  /** The real path of the brain's folder, in which the tools run. */
  readonly brainFolder: string;
  /** Without this no tool is ever started, and each is described by its saved manifest. */
  readonly mayRun: boolean;
  /** Without this the brain's own folder of tools is not even listed. */
  readonly trustsProject?: boolean | undefined;
  readonly timeoutSeconds?: number | undefined;
  readonly scrapesPrivate?: boolean | undefined;
  readonly summarizer?: CallRules["summarizer"];
  /** Called once for each reason why a tool does not load. */
  readonly warn?: Warn | undefined;
}

interface Callable {
  readonly info: CodeToolInfo;
  call(args: Arguments, site: CallSite): Promise<string>;
}

interface Entry {
  readonly tool: CodeTool;
  readonly info: CodeToolInfo;
}

const WATCH_MILLISECONDS = 1_000;
const RECENT_LOG_ENTRIES = 200;

/**
 * The operator's code tools. Every method looks at the disk first, so it sees what an editor or another
 * process has changed. A method's `tool` is a name, an `id` or a path; a bad request throws a `RequestError`.
 */
export class CodeToolHost {
  /** The folders that are looked in. An earlier one wins a clash of names. */
  readonly folders: readonly { readonly scope: ToolScope; readonly path: string }[];
  readonly #mayRun: boolean;
  readonly #rules: CallRules;
  readonly #processes: Processes;
  readonly #warn: Warn;
  readonly #listeners = new Set<() => void>();
  #tools = new Map<string, CodeTool>();
  #warned: readonly string[] = [];
  #watchTimer: NodeJS.Timeout | undefined;
  #lastSeen: string | undefined;

  constructor(options: HostOptions) {
    const {
      brainFolder,
      timeoutSeconds = CODE_LIMITS.callSeconds,
      scrapesPrivate = false,
      summarizer,
    } = options;
    const scopes: ToolScope[] = options.trustsProject ? ["project", "user"] : ["user"];
    this.folders = scopes.map((scope) => ({ scope, path: toolFolder(scope, brainFolder) }));
    this.#mayRun = options.mayRun;
    this.#rules = { timeoutSeconds, scrapesPrivate, summarizer };
    this.#processes = new Processes(brainFolder);
    this.#warn = options.warn ?? (() => undefined);
  }

  /** Each tool's status, manifest and settings, with secrets withheld. */
  async list(): Promise<CodeToolInfo[]> {
    return (await this.#entriesOnceLoaded()).map(({ info }) => info);
  }

  /** Like `list`, but a tool counts as loaded only if its secrets can be read. That opens the keyring. */
  async listChecked(): Promise<CodeToolInfo[]> {
    const entries = await this.#entriesOnceLoaded();
    return Promise.all(entries.map(({ tool, info }) => tool.withSecretsChecked(info)));
  }

  /** Like `list`, but a tool that is slow to load is not waited for. */
  async listPromptly(): Promise<CodeToolInfo[]> {
    return (await this.#entries()).map(({ info }) => info);
  }

  async describe(tool: string): Promise<CodeToolInfo> {
    return (await this.#find(tool)).info;
  }

  /** Changes only the settings that are named. A secret goes to the keyring. */
  async setSettings(tool: string, changes: SettingChanges): Promise<void> {
    const found = await this.#find(tool);
    const { manifest, problem } = found.info;
    if (!manifest)
      throw new RequestError(
        `${quote(found.info.name)} has never loaded, so its settings are not known. ${problem ?? ""}`.trim(),
      );
    await found.tool.settings.set(manifest.config, changes);
  }

  /** A disabled tool is not run at all, not even to load it. */
  async setEnabled(tool: string, enabled: boolean): Promise<void> {
    await (await this.#find(tool)).tool.state.change(() => ({ enabled }));
  }

  /** The oldest first. */
  async logs(tool: string, count: number = RECENT_LOG_ENTRIES): Promise<LogEntry[]> {
    return (await this.#find(tool)).tool.log.recent(count);
  }

  async call(tool: string, args: Arguments, site: CallSite): Promise<string> {
    return this.#call(await this.#find(tool), args, site);
  }

  /** The tool of this name, if any. Its `call` does not check the disk again, so don't keep it. */
  async lookUp(name: string): Promise<Callable | undefined> {
    const found = entryNamed(await this.#entriesOnceLoaded((entries) => entryNamed(entries, name)), name);
    return found && { info: found.info, call: (args, site) => this.#call(found, args, site) };
  }

  /** Calls `listener` soon after `listPromptly` may have changed its answer. Returns a way to stop. */
  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    this.#watchSoon();
    return () => this.#listeners.delete(listener);
  }

  /** Ends every process that the tools have running. */
  async close(): Promise<void> {
    this.#listeners.clear();
    clearTimeout(this.#watchTimer);
    for (const tool of this.#tools.values()) tool.unload();
    await this.#processes.close();
  }

  async #call(found: Entry, args: Arguments, site: CallSite): Promise<string> {
    // The cause of an error may have lain outside the tool's files, as with an interpreter that was missing.
    const triesAgain = found.info.status === "error";
    if (triesAgain) found.tool.unload();
    const { name, status, problem } = triesAgain ? await this.describe(found.info.id) : found.info;
    if (status === "loaded") return found.tool.call(args, site);
    const reason = status === "error" && site.caller.kind !== "owner" ? NOT_LOADED : problem;
    throw new RequestError(`${quote(name)} cannot run. ${reason ?? `It is ${status}.`}`);
  }

  async #find(wanted: string): Promise<Entry> {
    const pick = (entries: readonly Entry[]): Entry | undefined =>
      entryNamed(entries, wanted) ??
      entries.find(({ info }) => info.id === wanted || info.path === resolve(wanted));
    const entries = await this.#entriesOnceLoaded(pick);
    const found = pick(entries);
    if (found) return found;
    const hint = didYouMean(
      wanted,
      entries.map(({ info }) => info.name),
    );
    throw new RequestError(`There is no code tool ${quote(wanted)}${endWith(hint)}`);
  }

  /**
   * Waits until the tool that `pick` finds has loaded. If it finds none, waits for the others, as loading
   * gives their names.
   */
  async #entriesOnceLoaded(pick?: (entries: readonly Entry[]) => Entry | undefined): Promise<Entry[]> {
    const entries = await this.#entries();
    const picked = pick?.(entries);
    const awaited = (picked ? [picked] : entries).filter(({ info }) => info.isLoading);
    if (awaited.length === 0) return entries;
    await Promise.race(awaited.map(({ tool }) => tool.whenLoaded()));
    return this.#entriesOnceLoaded(pick);
  }

  async #entries(): Promise<Entry[]> {
    const warnings: string[] = [];
    const before = this.#tools;
    const shared = { processes: this.#processes, rules: this.#rules };
    const locations = this.folders.flatMap(({ scope, path }) =>
      locationsIn(scope, path, (warning) => warnings.push(warning)),
    );
    this.#tools = new Map(
      locations.map((location) => [
        location.path,
        before.get(location.path) ?? new CodeTool(location, shared),
      ]),
    );
    for (const [path, tool] of before) if (!this.#tools.has(path)) tool.unload();

    const inspected = await Promise.all(
      [...this.#tools.values()].map(async (tool) => {
        const info = await tool.inspect(this.#mayRun);
        return info ? [{ tool, info }] : [];
      }),
    );
    const entries = withClashesMarked(inspected.flat());
    for (const { info } of entries)
      if (info.status === "error") warnings.push(`The code tool ${info.path} is not loaded. ${info.problem}`);
    if (!this.#processes.isClosed)
      for (const warning of warnings) if (!this.#warned.includes(warning)) this.#warn(warning);
    this.#warned = warnings;
    return entries;
  }

  /** Polls, because the folders may not exist yet, and a tool's files and state lie in many places. */
  #watchSoon(): void {
    if (this.#listeners.size === 0) return;
    this.#watchTimer ??= setTimeout(async () => {
      const seen = JSON.stringify(await this.listPromptly());
      if (seen !== this.#lastSeen) for (const listener of this.#listeners) listener();
      this.#lastSeen = seen;
      this.#watchTimer = undefined;
      this.#watchSoon();
    }, WATCH_MILLISECONDS).unref();
  }
}

function entryNamed(entries: readonly Entry[], name: string): Entry | undefined {
  const named = entries.filter(({ info }) => info.name === name);
  return named.find(({ info }) => info.status !== "error") ?? named[0];
}

/** The first tool with a name keeps it, even while disabled, so that no other tool runs in its place. */
function withClashesMarked(entries: readonly Entry[]): Entry[] {
  const owners = new Map<string, string>();
  return entries.map(({ tool, info }) => {
    if (!info.manifest || info.status === "error") return { tool, info };
    const owner = owners.get(info.name);
    if (owner === undefined) owners.set(info.name, info.path);
    if (owner === undefined || !info.enabled) return { tool, info };
    return {
      tool,
      info: { ...info, status: "error", problem: `The name ${quote(info.name)} is taken by ${owner}.` },
    };
  });
}
