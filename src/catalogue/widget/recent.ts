import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Snapshot } from "../../brain/brain.js";
import type { Result } from "../../results/result.js";
import type { ToolRun } from "../../tools/run-tool.js";

interface Call {
  readonly tool: string;
  readonly given: object;
  /** What the model got. */
  readonly text: string | undefined;
}

const MINUTE = 60_000;

/**
 * Keys include the caller and their access, so no one gets a result that was made for another, or under an
 * older policy.
 */
function keyOf({ caller, access }: Snapshot, ...rest: unknown[]): string {
  return createHash("sha256")
    .update(JSON.stringify([caller, access.key, access.readsHistory, ...rest]))
    .digest("base64url");
}

/** A host may reorder the arguments, and trim the text. */
function callKey(snapshot: Snapshot, { tool, given, text }: Call): string {
  const args = Object.entries(given).sort(([a], [b]) => (a < b ? -1 : 1));
  return keyOf(snapshot, tool, args, text?.trim());
}

/** A short-lived cache for widgets: the results that the model got, and screens that take several calls to fetch. */
export class Recent {
  readonly #results = new LRUCache<string, ToolRun | Result>({
    max: 64,
    ttl: 10 * MINUTE,
    ttlAutopurge: true,
  });
  readonly #screens = new LRUCache<string, string>({
    max: 64,
    maxSize: 40_000_000,
    sizeCalculation: (json) => json.length,
    ttl: MINUTE,
    ttlAutopurge: true,
  });

  keepResult(snapshot: Snapshot, call: Call, result: ToolRun | Result): void {
    this.#results.set(callKey(snapshot, call), result);
    this.#results.set(callKey(snapshot, { ...call, text: undefined }), result);
  }

  /** The result that gave this text or, with no text, the last one for these arguments. */
  result(snapshot: Snapshot, call: Call): ToolRun | Result | undefined {
    return this.#results.get(callKey(snapshot, call));
  }

  keepScreen(snapshot: Snapshot, digest: string, json: string): void {
    this.#screens.set(keyOf(snapshot, digest), json);
  }

  screen(snapshot: Snapshot, digest: string): string | undefined {
    return this.#screens.get(keyOf(snapshot, digest));
  }
}
