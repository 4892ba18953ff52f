import { inputSchemaOf, signatureOf } from "../ops/arguments.js";
import { LIMITS } from "../platform/limits.js";
import { oneLine, shorten } from "../platform/text.js";
import type { Tool } from "./tool.js";
import type { Toolbox } from "./toolbox.js";

/** `tool_digest(project: string, days?: number = 7)` */
export function toolSignature({ name, args }: Tool): string {
  return `${name}(${shorten(signatureOf(inputSchemaOf(args)), 600)})`;
}

export function describeToolCount(toolCount: number): string {
  return `${toolCount} of ${LIMITS.tools} tools used.`;
}

export function describeToolbox({ tools, toolCount }: Toolbox): string {
  const entries = tools.map(
    (tool) =>
      `${toolSignature(tool)}\n  ${shorten(oneLine(tool.description), 300)}\n  ${tool.kind} · ${oneLine(tool.path)}`,
  );
  const none = "There are no page tools. Any page in a `tools` folder becomes one.";
  return [...(entries.length > 0 ? entries : [none]), describeToolCount(toolCount)].join("\n\n");
}
