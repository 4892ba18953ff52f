import type { Identity } from "../../auth/identity.js";
import { type Log, logError } from "../../auth/log.js";
import { RequestError } from "../../platform/errors.js";
import { shorten } from "../../platform/text.js";
import { ERROR_CODES, ProtocolError } from "../protocol-error.js";
import type { McpRequest, Peer } from "../requests.js";
import type { Admitted } from "./service.js";

export const INTERNAL_ERROR_MESSAGE = "The server failed to answer. Its log has the cause.";
const LOGGED_METHODS = ["tools/call", "prompts/get", "resources/read"];
const RUNNERS = ["run_tool", "run_code_tool"];
const MAX_LOGGED_NAME = 80;
const MAX_LOGGED_REASON = 200;

/** Undefined for the brain's owner. */
export function userOf(identity: Identity): string | undefined {
  const caller = identity.current();
  return caller?.kind === "user" ? caller.name : undefined;
}

/** A client on HTTP. Its calls are logged, and so is an internal error, whose message may name paths on this machine. */
export function peerOf(holder: { readonly identity: Identity }, log: Log): Peer {
  const user = userOf(holder.identity);
  return {
    caller() {
      const caller = holder.identity.current();
      if (!caller) throw new RequestError("Your access has ended.");
      return caller;
    },
    async around(answer, request, signal) {
      const start = performance.now();
      let outcome = "error";
      let hits: number | undefined;
      try {
        const result = await answer((count) => {
          hits = count;
        });
        if (!result.isError) outcome = "ok";
        return result;
      } catch (error) {
        if (signal.aborted) outcome = "cancelled";
        if (signal.aborted || error instanceof ProtocolError || error instanceof RequestError) throw error;
        logError(log, error);
        throw new ProtocolError(ERROR_CODES.internal, INTERNAL_ERROR_MESSAGE);
      } finally {
        const ms = Math.round((performance.now() - start) * 10) / 10;
        if (LOGGED_METHODS.includes(request.method))
          log("call", { user, method: request.method, ...namesIn(request), outcome, hits, ms });
      }
    },
  };
}

/** For a request that an SDK has turned away. */
export function logRefusal(log: Log, { identity, response }: Admitted, failure: Error | undefined): void {
  const status = response.statusCode;
  if (status >= 500) logError(log, failure);
  else if (failure && status !== 405)
    log("refused", { user: userOf(identity), status, reason: shorten(failure.message, MAX_LOGGED_REASON) });
}

function namesIn(request: McpRequest): Record<string, string | undefined> {
  if (request.method !== "tools/call" && request.method !== "prompts/get") return {};
  const { name, arguments: given } = request.params;
  const runs = RUNNERS.includes(name) && typeof given?.name === "string" ? given.name : undefined;
  return { tool: shorten(name, MAX_LOGGED_NAME), runs: runs && shorten(runs, MAX_LOGGED_NAME) };
}
