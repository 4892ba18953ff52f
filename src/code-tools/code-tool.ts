import { dirname, parse, sep } from "node:path";
import { attempt, mapValues, omit, Semaphore } from "es-toolkit";
import { RequestError } from "../platform/errors.js";
import { messageOf, quote, quoteAll } from "../platform/text.js";
import { withDeadline } from "./deadline.js";
import { describeOutcome, fillMessage, withinResultLimit } from "./display.js";
import { idOf, type ToolLocation } from "./folders.js";
import type { ToolFile, ToolKind } from "./identify.js";
import { CODE_LIMITS } from "./limits.js";
import type { Manifest } from "./manifest.js";
import type { Arguments, CallSite, Outcome, RunnerParts } from "./runner.js";
import { ToolLog } from "./stored/log.js";
import { isMissing, type Setting, ToolSettings } from "./stored/settings.js";
import { ToolState } from "./stored/tool-state.js";
import { type Load, type Loaded, ToolVersion } from "./version.js";

/** `not run` means that the host lacks `mayRun`, or that the tool is still loading. */
type Status = "loaded" | "error" | "missing config" | "disabled" | "not run";

/** Everything about a tool that may be shown. It is plain data, and holds no secret. */
export interface CodeToolInfo extends ToolLocation {
  /** Unique, even where two tools have the same name. */
  readonly id: string;
  /** From its manifest, or else its file. */
  readonly name: string;
  readonly kind: ToolKind;
  readonly status: Status;
  readonly enabled: boolean;
  /** Only ever true in `listPromptly`. */
  readonly isLoading: boolean;
  /** For `error` and `missing config`, what is wrong. */
  readonly problem: string | undefined;
  /** For a tool that is not loaded now, the manifest from its last load. */
  readonly manifest: Manifest | undefined;
  readonly settings: readonly Setting[];
}

/** What a signed-in caller is told in place of a load error, which may name any path on the server. */
export const NOT_LOADED =
  "It did not load. The server's operator can see why with `pagetools code list` and `code logs`.";

/** The code tool at one path. It is loaded again whenever its files change. */
export class CodeTool {
  readonly id: string;
  readonly log: ToolLog;
  readonly state: ToolState;
  readonly settings: ToolSettings;
  readonly #location: ToolLocation;
  readonly #parts: Omit<RunnerParts, "sources">;
  readonly #callSlots = new Semaphore(CODE_LIMITS.callsAtOnce);
  #version: ToolVersion;
  #load: Promise<Load> | undefined;
  /** Resolves as `#load` does, or to `loading` if that is slow. Once the load has ended, it is `#load`. */
  #loadUnlessSlow: Promise<Load | "loading"> | undefined;
  #lastManifest: Manifest | undefined;

  constructor(location: ToolLocation, shared: Pick<RunnerParts, "processes" | "rules">) {
    this.id = idOf(location);
    this.state = new ToolState(location);
    this.log = new ToolLog(this.state.folder);
    this.settings = new ToolSettings(location, this.state, this.log);
    this.#location = location;
    this.#parts = { ...shared, log: this.log };
    this.#version = new ToolVersion(location.path);
    this.#lastManifest = this.state.lastManifest();
  }

  /** Loads the tool if it has changed, is enabled and `mayRun`. Undefined for a file that is not a tool. */
  async inspect(mayRun: boolean): Promise<CodeToolInfo | undefined> {
    if (this.#version.sources.haveChanged()) {
      this.unload();
      this.#version = new ToolVersion(this.#location.path);
    }
    const { toolFile } = this.#version;
    if (!toolFile) return undefined;
    const [stateError, choices] = attempt(() => this.state.choices());
    if (!choices?.enabled) this.unload();
    const stage = mayRun && choices?.enabled ? await this.#ensureLoaded(toolFile) : undefined;
    const load = stage === "loading" ? undefined : stage;
    const manifest = load?.kind === "loaded" ? load.manifest : this.#lastManifest;
    const settings = manifest && choices ? this.settings.describe(manifest.config, choices) : [];
    const enabled = choices?.enabled ?? false;
    return {
      id: this.id,
      name: manifest?.name ?? parse(this.#location.path).name,
      kind: toolFile.kind,
      ...this.#location,
      ...(choices ? statusOf(enabled, load, settings) : { status: "error", problem: messageOf(stateError) }),
      enabled,
      isLoading: stage === "loading",
      manifest: manifest && withoutSecretDefaults(manifest),
      settings,
    };
  }

  async withSecretsChecked(info: CodeToolInfo): Promise<CodeToolInfo> {
    if (info.status !== "loaded" || !info.manifest) return info;
    try {
      await this.settings.values(info.manifest.config);
      return info;
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      return { ...info, status: "missing config", problem: error.message };
    }
  }

  /** Returns the text for the model, or throws it as a `RequestError`. */
  async call(given: Arguments, site: CallSite): Promise<string> {
    const load = await this.#load;
    if (load?.kind !== "loaded")
      throw new RequestError("The tool changed just as it was called. Call it again.");
    const input = load.checkArguments(given);
    const { pendingMessage, successMessage, failureMessage } = load.manifest.display;
    if (pendingMessage) site.progress?.(fillMessage(pendingMessage, input));

    const outcome = await this.#run(load, input, site);
    const template = outcome.success ? successMessage : failureMessage;
    const notice = template && fillMessage(template, input, outcome);
    const text = this.log.mask(describeOutcome({ ...outcome, message: outcome.message || notice }));
    if (notice) this.log.add(outcome.success ? "info" : "error", notice);
    if (outcome.success) return withinResultLimit(text);
    if (!notice?.includes(text)) this.log.add("error", text);
    const shown = site.caller.kind === "owner" ? text : withoutFolders(text, dirname(this.#location.path));
    throw new RequestError(withinResultLimit(shown));
  }

  /** Ends its idle processes. The next `inspect` loads it again. */
  unload(): void {
    void this.#load?.then((load) => load.kind === "loaded" && load.runner.retire?.());
    this.#load = undefined;
    this.#loadUnlessSlow = undefined;
  }

  /** Resolves when a load that is under way has ended. */
  async whenLoaded(): Promise<void> {
    await this.#load;
  }

  #ensureLoaded(toolFile: ToolFile): Promise<Load | "loading"> {
    this.#loadUnlessSlow ??= new Promise((resolve, reject) => {
      const load = this.#loadVersion(toolFile, () => resolve("loading")).then((ended) => {
        if (this.#load === load) this.#loadUnlessSlow = load;
        return ended;
      });
      this.#load = load;
      load.then(resolve, reject);
    });
    return this.#loadUnlessSlow;
  }

  async #loadVersion(toolFile: ToolFile, onSlow: () => void): Promise<Load> {
    const load = await this.#version.load(toolFile, this.#parts, onSlow);
    if (load.kind === "failed") {
      this.log.add("error", load.reason);
      return { ...load, reason: this.log.mask(load.reason) };
    }
    this.#lastManifest = withoutSecretDefaults(load.manifest);
    await this.state.remember(this.#lastManifest);
    return load;
  }

  async #run({ manifest, runner }: Loaded, input: Arguments, site: CallSite): Promise<Outcome> {
    try {
      const config = await this.settings.values(manifest.config);
      await runner.prepare?.(manifest, site).catch((error: unknown) => {
        if (site.caller.kind === "owner") throw error;
        this.log.add("error", messageOf(error));
        throw new RequestError(NOT_LOADED);
      });
      const deadline = { seconds: this.#parts.rules.timeoutSeconds, what: "It", outer: site.signal };
      return await withDeadline(deadline, async (signal) => {
        // This wait needs no timeout: the calls that hold the slots have earlier deadlines.
        await this.#callSlots.acquire();
        return runner.call({ input, config, site, signal }).finally(() => this.#callSlots.release());
      });
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      return { success: false, message: `${quote(manifest.name)} failed. ${error.message}` };
    }
  }
}

/** A failed import's message has absolute paths, which only the owner may see. */
function withoutFolders(text: string, toolsFolder: string): string {
  return text
    .replaceAll(toolsFolder + sep, "")
    .replace(/(Cannot find module ')(?:\w:)?[\\/][^'\n]*[\\/]/g, "$1");
}

function statusOf(
  enabled: boolean,
  load: Load | undefined,
  settings: readonly Setting[],
): Pick<CodeToolInfo, "status" | "problem"> {
  if (!load) return { status: enabled ? "not run" : "disabled", problem: undefined };
  if (load.kind === "failed") return { status: "error", problem: load.reason };
  const missing = settings.filter(isMissing);
  if (missing.length === 0) return { status: "loaded", problem: undefined };
  const names = quoteAll(missing.map(({ name }) => name));
  const variables = missing.flatMap(({ variable }) => variable ?? []).join(", ");
  const problem = `It needs a value for ${names}: see \`pagetools code config ${load.manifest.name}\`.`;
  return {
    status: "missing config",
    problem: variables ? `${problem} A secret can also be given in ${variables}.` : problem,
  };
}

function withoutSecretDefaults(manifest: Manifest): Manifest {
  const config = mapValues(manifest.config, (setting) =>
    setting.secret ? omit(setting, ["default"]) : setting,
  );
  return { ...manifest, config };
}
