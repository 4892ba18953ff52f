import type { z } from "zod";
import type { Caller } from "../brain/access.js";
import type { Snapshot } from "../brain/brain.js";
import type { Sample } from "../code-tools/runner.js";
import { checkArguments, type InputSchema, inputSchemaOf } from "../ops/arguments.js";
import type { Answer } from "./answer.js";

// The catalogue is plain data and functions. Only mcp/ knows the protocol.

export interface ToolDefinition {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  readonly inputSchema: InputSchema;
  readonly annotations: {
    readonly readOnlyHint: boolean;
    readonly destructiveHint?: boolean;
    readonly idempotentHint?: boolean;
    readonly openWorldHint: boolean;
  };
  readonly _meta?: Record<string, unknown>;
}

/** One client for as long as it is connected. State for a session can be keyed on this object. */
export interface Connection {
  readonly caller: Caller;
  /** What the client calls itself. */
  readonly clientName?: string | undefined;
  /** Whether the client has said that it supports MCP Apps. */
  readonly showsWidgets?: boolean;
  /** Whether the client has no session, so that nothing can be remembered between its requests. */
  readonly isSessionless?: boolean;
}

export interface CallOptions {
  readonly signal?: AbortSignal;
  /** Tells a waiting client what is going on. */
  readonly progress?: ((message: string) => void) | undefined;
  /** Gets the answer's `hits`. */
  readonly onHits?: ((hits: number | undefined) => void) | undefined;
  /** Given when the client offers its model. */
  readonly sample?: Sample | undefined;
  /** Whether a tool that is not on offer throws a `RequestError`, rather than giving a result with `isError`. */
  readonly throwsIfUnknown?: boolean;
}

export interface CallContext extends CallOptions {
  readonly connection: Connection;
  readonly snapshot: Snapshot;
}

export interface Callable {
  /** Returns an answer or just its text, or throws a `RequestError`, which the client gets as `isError`. */
  call(args: Readonly<Record<string, unknown>>, context: CallContext): Promise<Answer | string>;
}

export interface CatalogueTool extends Callable {
  readonly definition: ToolDefinition;
}

/** A family of tools. What it offers may differ from caller to caller and from call to call. */
export interface ToolSource {
  list(context: CallContext): readonly CatalogueTool[] | Promise<readonly CatalogueTool[]>;
  /** Replaces a look in `list`: for tools that can be called though not listed, or to say why one is missing. */
  find?(name: string, context: CallContext): Callable | undefined | Promise<Callable | undefined>;
  /**
   * The options by which a client has changed its list, such as tool groups. Equal options and access give
   * equal lists.
   */
  choicesOf?(connection: Connection): readonly string[];
  /**
   * For an operator's tools, which can change while the brain does not: for one client, or for all. Returns a
   * way to stop.
   */
  onChange?(listener: (connection?: Connection) => void): () => void;
}

const READ_ONLY: ToolDefinition["annotations"] = { readOnlyHint: true, openWorldHint: false };

interface ToolOutline<Args extends z.ZodObject>
  extends Pick<ToolDefinition, "name" | "title" | "description"> {
  readonly args: Args;
}

type Extras = Partial<Pick<ToolDefinition, "annotations" | "_meta">>;

export function definitionOf(
  { name, title, description, args }: ToolOutline<z.ZodObject>,
  extras: Extras,
): ToolDefinition {
  return { name, title, description, inputSchema: inputSchemaOf(args), annotations: READ_ONLY, ...extras };
}

export function defineTool<Args extends z.ZodObject>(
  outline: ToolOutline<Args>,
  run: (args: z.output<Args>, context: CallContext) => Promise<Answer | string>,
  extras: Extras = {},
): CatalogueTool {
  return {
    definition: definitionOf(outline, extras),
    call: async (given, context) => run(checkArguments(outline.args, given), context),
  };
}
