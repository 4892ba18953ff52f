import { RequestError } from "../platform/errors.js";

export const ERROR_CODES = {
  parse: -32700,
  invalidRequest: -32600,
  invalidParams: -32602,
  internal: -32603,
  server: -32000,
  /** The modern SDK sends it as `invalidParams`. */
  resourceNotFound: -32002,
} as const;

/** Both SDKs send a thrown error's `code`, `message` and `data` as the JSON-RPC error. */
export class ProtocolError extends Error {
  override readonly name: string = "ProtocolError";
  readonly code: number;
  readonly data: unknown;

  constructor(code: number, message: string, data?: unknown) {
    super(message);
    this.code = code;
    this.data = data;
  }
}

/** A `RequestError` as an error in the request's parameters. Any other error stays as it is. */
export function asInvalidParams(error: unknown): unknown {
  return error instanceof RequestError ? new ProtocolError(ERROR_CODES.invalidParams, error.message) : error;
}
