import { OWNER } from "./brain/access.js";
import { Brain } from "./brain/brain.js";
import { Catalogue } from "./catalogue/catalogue.js";
import { inputSchemaOf } from "./ops/arguments.js";
import type { Tool } from "./tools/tool.js";
import { toolboxOf } from "./tools/toolbox.js";
import { validate } from "./validate/validate.js";

// This file's declarations are all the types that are published, so no export names a type from elsewhere.

/** What is wrong in a page. Lines and columns count from 1. */
export interface Diagnostic {
  /** Such as `unknown-op`. A code keeps its meaning, and new ones may be added. */
  readonly code: string;
  readonly severity: "error" | "warning" | "info";
  /** From the brain's folder, with `/`. */
  readonly path: string;
  readonly line: number;
  readonly column: number;
  /** The position just past the last character. */
  readonly endLine: number;
  readonly endColumn: number;
  readonly message: string;
  readonly hint?: string;
  /** The text that the hint offers in place of the mistake. */
  readonly suggestion?: string;
}

/** What `pagetools validate --format json` prints. */
export interface Report {
  readonly pages: number;
  readonly tools: readonly Pick<PageTool, "name" | "path" | "kind">[];
  readonly diagnostics: readonly Diagnostic[];
}

export interface PageTool {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  readonly kind: "prompt" | "lookup" | "view" | "steps";
  readonly path: string;
  /** The JSON Schema of the tool's arguments. */
  readonly inputSchema: { readonly type: "object"; readonly [keyword: string]: unknown };
}

export interface ToolResult {
  /** What the model would get. */
  readonly text: string;
  /** The pictures that were read, if any. `data` is in base64. */
  readonly pictures?: readonly { readonly mimeType: string; readonly data: string }[];
  readonly isError: boolean;
}

export interface OpenOptions {
  /** Look for edits at each call, for drives where file events don't arrive. */
  readonly poll?: boolean | undefined;
}

/** A brain, read as its owner. Every method sees the edits that were finished before it was called. */
export interface OpenBrain {
  validate(): Promise<Report>;
  /** The page tools that are served. */
  listTools(): Promise<PageTool[]>;
  /** Calls a page tool or a built-in one. A call that fails resolves too, with `isError`. */
  callTool(name: string, args?: Readonly<Record<string, unknown>>): Promise<ToolResult>;
  /** Waits for the calls under way, stops watching the folder and saves the caches. Later calls reject. */
  close(): Promise<void>;
}

/** Rejects if the folder is missing, has no pages, or has invalid settings. */
export async function openBrain(folder: string, options: OpenOptions = {}): Promise<OpenBrain> {
  const brain = new Brain(folder, { poll: options.poll, warn: (message) => process.emitWarning(message) });
  const catalogue = new Catalogue(brain);
  const connection = { caller: OWNER };
  const underWay = new Set<Promise<unknown>>();
  let closing: Promise<void> | undefined;

  async function whileOpen<T>(work: () => Promise<T>): Promise<T> {
    if (closing) throw new Error("The brain is closed.");
    const result = work();
    underWay.add(result);
    return result.finally(() => underWay.delete(result));
  }

  return {
    validate: () => whileOpen(async () => validate(await brain.snapshot())),
    listTools: () => whileOpen(async () => toolboxOf(await brain.snapshot()).tools.map(asPageTool)),
    callTool: (name, args = {}) => whileOpen(() => catalogue.callTool(connection, name, args)),
    close(): Promise<void> {
      closing ??= Promise.allSettled(underWay).then(() => brain.close());
      return closing;
    },
  };
}

function asPageTool({ name, title, description, kind, path, args }: Tool): PageTool {
  return { name, title, description, kind, path, inputSchema: structuredClone(inputSchemaOf(args)) };
}
