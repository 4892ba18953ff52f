import type { SettingValue } from "../manifest.js";
import type { Arguments } from "../runner.js";
import type { LogLevel } from "../stored/log.js";

// The messages between the server and a module's process. A process runs one command at a time, so each of its
// requests belongs to the current call.

/** The members of `ctx` that the server answers. */
export type Service =
  "searchBoard" | "getNodes" | "getNode" | "getNarratives" | "createNode" | "createConnection" | "summarize";

export interface CallCommand {
  readonly kind: "call";
  readonly input: Arguments;
  readonly config: Readonly<Record<string, SettingValue>>;
  readonly boardId: string;
  readonly scrapesPrivate: boolean;
}

export type Command = { readonly kind: "describe" } | { readonly kind: "ping" } | CallCommand;

export interface Answer {
  readonly kind: "answer";
  readonly id: number;
  readonly value?: unknown;
  readonly error?: string;
}

export type Import = readonly [file: string, digest: string];

export interface Reply {
  readonly kind: "reply";
  readonly value?: unknown;
  readonly error?: string;
  /** The tool's own files that were imported since the last reply. */
  readonly imports: readonly Import[];
}

export interface Request {
  readonly kind: "request";
  readonly id: number;
  readonly service: Service;
  readonly argument: unknown;
}

export type ToModule = Command | Answer;
export type FromModule =
  Reply | Request | { readonly kind: "log"; readonly level: LogLevel; readonly text: string };
