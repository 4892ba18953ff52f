import type { PageWriter } from "../authoring/page-writer.js";
import type { Caller } from "../brain/access.js";
import type { Brain } from "../brain/brain.js";
import type { Manifest, SettingValue } from "./manifest.js";
import type { Processes } from "./processes.js";
import type { SourceFiles } from "./source-files.js";
import type { ToolLog } from "./stored/log.js";

export type Arguments = Readonly<Record<string, unknown>>;

/** Asks the client's model, and returns its text. */
export type Sample = (request: {
  readonly system: string;
  readonly prompt: string;
  readonly maxTokens: number;
  readonly signal: AbortSignal;
}) => Promise<string>;

/** Who makes one call, and what may be done for them. */
export interface CallSite {
  readonly brain: Brain;
  readonly caller: Caller;
  /** Given only when the operator allows writes. */
  readonly writer?: PageWriter | undefined;
  readonly signal?: AbortSignal | undefined;
  readonly progress?: ((message: string) => void) | undefined;
  readonly sample?: Sample | undefined;
}

/** The operator's choices that hold for every call. */
export interface CallRules {
  readonly timeoutSeconds: number;
  readonly scrapesPrivate: boolean;
  readonly summarizer: { readonly url: string; readonly model: string | undefined } | undefined;
}

export interface Call {
  readonly input: Arguments;
  readonly config: Readonly<Record<string, SettingValue>>;
  readonly site: CallSite;
  /** Aborts when the call is cancelled or out of time. */
  readonly signal: AbortSignal;
}

export interface Outcome {
  readonly success: boolean;
  readonly message?: string | null | undefined;
  readonly created?: readonly unknown[] | null | undefined;
  readonly data?: unknown;
}

export interface RunnerParts {
  readonly processes: Processes;
  readonly log: ToolLog;
  readonly sources: SourceFiles;
  readonly rules: CallRules;
}

/** Runs one version of a tool's code. Whatever goes wrong in that code comes out as a `RequestError`. */
export interface Runner {
  describe(signal: AbortSignal): Promise<Manifest>;
  /** Work before a call, such as `npm install`, that does not count against its timeout. */
  prepare?(manifest: Manifest, site: CallSite): Promise<void>;
  call(call: Call): Promise<Outcome>;
  /** Ends its idle processes, and keeps no more. Calls in progress finish. */
  retire?(): void;
}
