import type { IncomingMessage } from "node:http";
import readBody from "raw-body";
import { ERROR_CODES } from "../../catalogue/protocol-error.js";
import { decodeText } from "../../platform/text.js";
import { HttpError } from "./replies.js";

/** Room for the largest page, as JSON. */
const MAX_BODY_MEGABYTES = 8;
const MAX_BATCH = 100;

/** The body of a POST to `/mcp`: a message or, as revision 2025-03-26 allows, a list of them. */
export async function readMessages(request: IncomingMessage): Promise<unknown> {
  if (!/^application\/json\s*(;|$)/i.test(request.headers["content-type"] ?? ""))
    throw new HttpError(415, "The Content-Type header must be application/json.");
  const body = await readJson(request);
  if (Array.isArray(body) && (body.length === 0 || body.length > MAX_BATCH))
    throw invalidRequest(`A batch holds from 1 to ${MAX_BATCH} messages.`);
  return body;
}

export function invalidRequest(message: string): HttpError {
  return new HttpError(400, message, { code: ERROR_CODES.invalidRequest });
}

export async function readJson(request: IncomingMessage): Promise<unknown> {
  const limits = { limit: MAX_BODY_MEGABYTES * 2 ** 20, length: request.headers["content-length"] ?? null };
  try {
    return JSON.parse(decodeText((await readBody(request, limits)) as Buffer<ArrayBuffer>));
  } catch (error) {
    // A client that is still sending reads the refusal only if the rest is taken off its hands.
    request.resume();
    throw (error as readBody.RawBodyError).status === 413
      ? new HttpError(413, `A request may hold at most ${MAX_BODY_MEGABYTES} MB.`)
      : new HttpError(400, "The body is not valid JSON.", { code: ERROR_CODES.parse });
  }
}
