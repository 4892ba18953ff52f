import { LIMITS } from "../platform/limits.js";
import { formatNumber } from "../platform/text.js";
import { bytesOf, NOTE_BYTES, startWithin } from "../results/text/budget.js";
import type { Arguments, Outcome } from "./runner.js";

/** Fills the placeholders in one of a manifest's `display` messages. A value's own braces stay as they are. */
export function fillMessage(template: string, input: Arguments, outcome?: Outcome): string {
  const data: Arguments = Object(outcome?.data);
  const counted = outcome?.created ?? data.results;
  const values: Arguments = {
    count: Array.isArray(counted) ? counted.length : 0,
    query: input.query ?? data.query,
    name: input.name ?? data.name,
    title: input.title ?? data.title,
    message: outcome?.message,
    error: outcome?.success === false ? outcome.message : "",
  };
  return template.replace(/\{(count|query|name|title|message|error)\}/g, (_, key: string) => {
    const value = values[key] ?? "";
    return typeof value === "string" ? value : JSON.stringify(value);
  });
}

/** What the model gets: the message, then the data. */
export function describeOutcome({ success, message, data }: Outcome): string {
  const lead =
    message || (success ? "The tool finished and said nothing." : "The tool failed and gave no reason.");
  if (data === undefined || data === null) return lead;
  return success && !message ? JSON.stringify(data) : `${lead}\n\n${JSON.stringify(data)}`;
}

export function withinResultLimit(text: string): string {
  const bytes = bytesOf(text);
  if (bytes <= LIMITS.resultBytes) return text;
  const kept = startWithin(text, LIMITS.resultBytes - NOTE_BYTES);
  const left = formatNumber(bytes - bytesOf(kept));
  return `${kept}\n\n(Cut here: ${left} more bytes are left out. Ask the tool for less.)`;
}
