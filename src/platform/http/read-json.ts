import type { IncomingMessage } from "node:http";
import readBody from "raw-body";
import { decodeText } from "../text.js";
import { HttpError } from "./replies.js";

/** Room for the largest page, as JSON. */
const MAX_BODY_MEGABYTES = 8;

export class InvalidJson extends HttpError {
  constructor() {
    super(400, "The body is not valid JSON.");
  }
}

export async function readJson(request: IncomingMessage): Promise<unknown> {
  const limits = { limit: MAX_BODY_MEGABYTES * 2 ** 20, length: request.headers["content-length"] ?? null };
  try {
    return JSON.parse(decodeText((await readBody(request, limits)) as Buffer<ArrayBuffer>));
  } catch (error) {
    // A client that is still sending reads the refusal only after the rest of its body has been read.
    request.resume();
    throw (error as readBody.RawBodyError).status === 413
      ? new HttpError(413, `A request may hold at most ${MAX_BODY_MEGABYTES} MB.`)
      : new InvalidJson();
  }
}
