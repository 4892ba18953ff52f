import { LIMITS } from "../parser/limits.js";
import { shorten } from "../parser/text.js";

/** A request that cannot be met. The message is written for the caller, and the server goes on. */
export class Refusal extends Error {
  override readonly name: string = "Refusal";

  constructor(message: string) {
    // A refusal is a result too, and a character can take three of its bytes.
    super(shorten(message, Math.floor(LIMITS.resultBytes / 3)));
  }
}

/** The brain, its settings or the flags are unusable, so the command cannot run at all. */
export class SetupError extends Error {
  override readonly name: string = "SetupError";
}

/** The `ENOENT` of a system error. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

/** The result of a file-system call, or nothing if the system refuses it. Bugs still throw. */
export function unlessRefused<T>(call: () => T): T | undefined {
  try {
    return call();
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    return undefined;
  }
}

/** Takes a sentence for the operator about something that does not stop the work. */
export type Warn = (message: string) => void;
