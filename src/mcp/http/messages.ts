import type { IncomingMessage, ServerResponse } from "node:http";
import { InvalidJson, readJson } from "../../platform/http/read-json.js";
import { HttpError, sendJson } from "../../platform/http/replies.js";
import { ERROR_CODES } from "../protocol-error.js";

const MAX_BATCH = 100;

/** A body that is JSON, but not an acceptable JSON-RPC message. */
class InvalidRequest extends HttpError {
  constructor(message: string) {
    super(400, message);
  }
}

/** The body of a POST to `/mcp`: a message or, as revision 2025-03-26 allows, a list of them. */
export async function readMessages(request: IncomingMessage): Promise<unknown> {
  if (!/^application\/json\s*(;|$)/i.test(request.headers["content-type"] ?? ""))
    throw new HttpError(415, "The Content-Type header must be application/json.");
  const body = await readJson(request);
  if (Array.isArray(body) && (body.length === 0 || body.length > MAX_BATCH))
    throw new InvalidRequest(`A batch holds from 1 to ${MAX_BATCH} messages.`);
  return body;
}

export function sendError(response: ServerResponse, refusal: HttpError): void {
  const error = { code: codeOf(refusal), message: refusal.message };
  if (response.headersSent) response.destroy();
  else sendJson(response, refusal.status, { jsonrpc: "2.0", id: null, error }, refusal.headers);
}

function codeOf(refusal: HttpError): number {
  if (refusal instanceof InvalidJson) return ERROR_CODES.parse;
  return refusal instanceof InvalidRequest ? ERROR_CODES.invalidRequest : ERROR_CODES.server;
}
