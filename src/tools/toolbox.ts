import type { Visit } from "../brain/brain.js";
import { Refusal } from "../brain/errors.js";
import { describeDiagnostic, inPage, isError } from "../parser/diagnostic.js";
import { LIMITS } from "../parser/limits.js";
import { didYouMean } from "../parser/suggest.js";
import { quote } from "../parser/text.js";
import { admit, type Candidate, problemsOf } from "./admit.js";
import type { Tool } from "./tool.js";
import { TOOL_PREFIX } from "./tool-name.js";

export interface Toolbox {
  /** The admitted tools that the caller may see. */
  readonly tools: readonly Tool[];
  /** Counted over the whole brain. */
  readonly placesUsed: number;
}

const MAX_SHOWN_ERRORS = 20;

export function toolboxOf({ reader, wholeBrain }: Visit): Toolbox {
  const admitted: Tool[] = [];
  for (const { tool, verdict } of admit(wholeBrain.toolPages())) {
    if (tool && verdict.kind === "admitted") admitted.push(tool);
    if (admitted.length === LIMITS.tools) break;
  }
  return { tools: admitted.filter(({ path }) => reader.page(path)), placesUsed: admitted.length };
}

/** Every tool page that the caller may see, admitted or not. */
export function candidatesOf({ reader, wholeBrain }: Visit): Candidate[] {
  return [...admit(wholeBrain.toolPages())].filter(({ page }) => reader.page(page.path));
}

/** The admitted tool of this name, with or without `tool_`. For any other, a refusal that says why. */
export function findTool(visit: Visit, typed: string): Tool {
  const names = [typed, TOOL_PREFIX + typed];
  const { tools } = toolboxOf(visit);
  const [tool] = names.flatMap((name) => tools.filter((admitted) => admitted.name === name));
  if (tool) return tool;

  const candidate = candidatesOf(visit).find(({ name }) => names.includes(name));
  if (candidate)
    throw new Refusal(`\`${candidate.name}\` cannot be called.\n${describeErrors(candidate, visit)}`);
  const hint = didYouMean(
    typed.startsWith(TOOL_PREFIX) ? typed : TOOL_PREFIX + typed,
    tools.map(({ name }) => name),
  );
  throw new Refusal(
    `There is no tool ${quote(typed)}; ${hint ?? "run_tool with no name lists the page tools."}`,
  );
}

export function describeErrors(candidate: Candidate, { reader }: Visit): string {
  const errors = problemsOf(candidate, reader).filter(isError).slice(0, MAX_SHOWN_ERRORS);
  return errors.map((error) => describeDiagnostic(inPage(candidate.page.path, error))).join("\n");
}
