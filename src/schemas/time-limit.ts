import { createContext, Script } from "node:vm";

const MILLISECONDS = 2_000;

const sandbox = createContext({ work: undefined });
const callWork = new Script("work()");

/** Ends `work` with an error if it takes too long. A small schema can refer to its own parts a billion times over. */
export function withinTimeLimit<Result>(work: () => Result): Result {
  sandbox.work = work;
  try {
    return callWork.runInContext(sandbox, { timeout: MILLISECONDS });
  } catch (error) {
    // The error belongs to the other context, so it is no instance of ours.
    const isLate = (error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
    throw isLate ? new Error("it takes too long") : error;
  } finally {
    sandbox.work = undefined;
  }
}
