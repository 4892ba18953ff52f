import type { Snapshot } from "../brain/brain.js";
import { describeDiagnostic, inPage, isError } from "../parser/diagnostic.js";
import { RequestError } from "../platform/errors.js";
import { LIMITS } from "../platform/limits.js";
import { didYouMean, endWith } from "../platform/suggest.js";
import { quote } from "../platform/text.js";
import { admit, type Candidate, diagnosticsOf } from "./admit.js";
import { linkTools } from "./link.js";
import type { Tool } from "./tool.js";
import { namesFor, TOOL_PREFIX } from "./tool-name.js";

export interface Toolbox {
  /** The admitted tools that the caller may see. */
  readonly tools: readonly Tool[];
  /** Counted over the whole brain. */
  readonly toolCount: number;
}

const MAX_SHOWN_ERRORS = 20;

export function toolboxOf({ reader, wholeBrain }: Snapshot): Toolbox {
  const admitted: Candidate[] = [];
  for (const candidate of admit(wholeBrain.toolPages())) {
    if (candidate.verdict.kind === "admitted") admitted.push(candidate);
    if (admitted.length === LIMITS.tools) break;
  }
  const linked = linkTools(admitted.filter(({ page }) => reader.page(page.path)));
  return { tools: linked.flatMap(({ tool }) => tool ?? []), toolCount: admitted.length };
}

/** Every tool page that the caller may see, admitted or not. */
export function candidatesOf({ reader, wholeBrain }: Snapshot): Candidate[] {
  return linkTools([...admit(wholeBrain.toolPages())].filter(({ page }) => reader.page(page.path)));
}

/** The admitted tool of this name, with or without `tool_`. For any other, a refusal that says why. */
export function findTool(snapshot: Snapshot, typed: string): Tool {
  const names = namesFor(typed);
  const { tools } = toolboxOf(snapshot);
  const [tool] = names.flatMap((name) => tools.filter((admitted) => admitted.name === name));
  if (tool) return tool;

  const candidate = candidatesOf(snapshot).find(({ name }) => names.includes(name));
  if (candidate)
    throw new RequestError(`\`${candidate.name}\` cannot be called.\n${describeErrors(candidate, snapshot)}`);
  const hint = didYouMean(
    typed.startsWith(TOOL_PREFIX) ? typed : TOOL_PREFIX + typed,
    tools.map(({ name }) => name),
  );
  const missing = `There is no tool ${quote(typed)}`;
  throw new RequestError(
    `${missing}${endWith(hint ?? "run_tool with no name lists the page tools.")}`,
    `${missing}.`,
  );
}

export function describeErrors(candidate: Candidate, { reader }: Snapshot): string {
  const errors = diagnosticsOf(candidate, reader).filter(isError).slice(0, MAX_SHOWN_ERRORS);
  return errors.map((error) => describeDiagnostic(inPage(candidate.page.path, error))).join("\n");
}
