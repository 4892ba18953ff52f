import { OWNER } from "./brain/access.js";
import { Brain } from "./brain/brain.js";
import { Catalogue } from "./mcp/catalogue.js";
import { inputSchemaOf } from "./ops/arguments.js";
import { toolboxOf } from "./tools/toolbox.js";
import type { Report } from "./validate/report.js";
import { validate } from "./validate/validate.js";

export type { Diagnostic } from "./parser/diagnostic.js";
export type { Report };

export interface PageTool {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  readonly kind: Report["tools"][number]["kind"];
  readonly path: string;
  /** The JSON Schema of the tool's arguments. */
  readonly inputSchema: Readonly<Record<string, unknown>>;
}

/** A brain, read as its owner. Every method sees the edits that were finished before it was called. */
export interface OpenBrain {
  validate(): Promise<Report>;
  /** The page tools that have a place. */
  listTools(): Promise<PageTool[]>;
  /** Calls a page tool or a built-in one. A call that fails resolves too, with `isError`. */
  callTool(
    name: string,
    args?: Readonly<Record<string, unknown>>,
  ): Promise<{ text: string; isError: boolean }>;
  /** Stops watching the folder and saves the caches. */
  close(): Promise<void>;
}

/**
 * Rejects if the folder is missing, has no pages, or has invalid settings.
 * `poll` looks for edits at each call, for drives where file events don't arrive.
 */
export async function openBrain(
  folder: string,
  options: { readonly poll?: boolean } = {},
): Promise<OpenBrain> {
  const brain = new Brain(folder, { poll: options.poll, warn: (message) => process.emitWarning(message) });
  const catalogue = new Catalogue(brain);
  const connection = { caller: OWNER };
  return {
    validate: async () => validate(await brain.visit()),
    listTools: async () =>
      toolboxOf(await brain.visit()).tools.map(({ name, title, description, kind, path, args }) => ({
        ...{ name, title, description, kind, path },
        inputSchema: structuredClone(inputSchemaOf(args)),
      })),
    callTool: (name, args = {}) => catalogue.callTool(connection, name, args),
    close: () => brain.close(),
  };
}
