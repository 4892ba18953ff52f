// Node's module hooks for a tool's process. They make the tool's own `.js` files ES modules, whatever
// a package.json above them says, and report each one so that a change to it is noticed.
import type { InitializeHook, ResolveHook } from "node:module";
import { fileURLToPath } from "node:url";
import type { MessagePort } from "node:worker_threads";
import { digestOf } from "../source-files.js";
import type { Import } from "./protocol.js";

export interface HookData {
  readonly entry: string;
  readonly port: MessagePort;
}

let tool: HookData;
const ownUrls = new Set<string | undefined>();

export const initialize: InitializeHook<HookData> = (data) => {
  tool = data;
};

export const resolve: ResolveHook = async (specifier, context, nextResolve) => {
  const isOwn =
    specifier === tool.entry ||
    (ownUrls.has(context.parentURL) && /^\.\.?\//.test(specifier) && !specifier.includes("node_modules"));
  if (!isOwn) return nextResolve(specifier, context);
  // Reported first, since a file that is missing now may be there later.
  const file = fileURLToPath(new URL(specifier, context.parentURL));
  tool.port.postMessage([file, digestOf(file)] satisfies Import);
  const resolved = await nextResolve(specifier, context);
  ownUrls.add(resolved.url);
  return file.endsWith(".js") ? { ...resolved, format: "module" } : resolved;
};
