import { setImmediate as nextTurn } from "node:timers/promises";
import { maxBy } from "es-toolkit";
import { RequestError } from "./errors.js";
import { LIMITS } from "./limits.js";
import { formatNumber } from "./text.js";

const STEPS_IN_A_TURN = 300_000;

/** The work that one call may do, however many views it runs. A step is about the work of one comparison. */
export class Budget {
  /** What is being worked out, as the subject of a refusal: "Sorting by `due`". */
  task = "The query";
  readonly #spentByCause = new Map<string, number>();
  #spent = 0;
  #spentBeforeRow = 0;
  #depth = 0;
  #lambdaDepth = 0;
  #nextPause = STEPS_IN_A_TURN;

  /** `cause` completes the sentence "Most of the work is …". Without one, it is the rows and their fields. */
  spend(steps: number, cause?: string): void {
    this.#spent += steps;
    if (cause) this.#spentByCause.set(cause, (this.#spentByCause.get(cause) ?? 0) + steps);
    if (this.#spent > LIMITS.callSteps)
      throw this.#refusal("this call", LIMITS.callSteps, "Narrow the rows, or ask for less in one call.");
  }

  /** A formula that another one uses is part of the same row's work. */
  startRow(): void {
    if (this.#depth === 0) this.#spentBeforeRow = this.#spent;
  }

  /** No other call is answered while one row is worked out, so a row has a limit of its own. */
  checkRow(): void {
    if (this.#spent - this.#spentBeforeRow > LIMITS.rowSteps)
      throw this.#refusal("one row", LIMITS.rowSteps, "Work on shorter texts or lists.");
  }

  #refusal(what: string, limit: number, advice: string): RequestError {
    const [cause, steps = 0] = maxBy([...this.#spentByCause], ([, spent]) => spent) ?? [];
    const work = steps > this.#spent / 4 ? cause : "reading rows and their fields";
    return new RequestError(
      `${this.task} takes ${what} past ${formatNumber(limit)} steps, which is the limit. Most of the work is ${work}. ${advice}`,
    );
  }

  /** Formulas that use each other, and the links in a path, share one stack. */
  descend<Result>(depth: number, work: () => Result): Result {
    checkDepth(this.#depth + depth);
    this.#depth += depth;
    try {
      return work();
    } finally {
      this.#depth -= depth;
    }
  }

  /** A lambda that is given itself would never end. */
  inLambda<Result>(work: () => Result): Result {
    if (this.#lambdaDepth >= LIMITS.lambdaDepth)
      throw new RequestError(
        `Lambdas call each other more than ${LIMITS.lambdaDepth} deep, which is the limit.`,
      );
    this.#lambdaDepth++;
    try {
      return work();
    } finally {
      this.#lambdaDepth--;
    }
  }

  /** For work that has a limit of its own, and must still give other calls their turn. */
  countTowardPause(steps: number): void {
    this.#nextPause -= steps;
  }

  get isPauseDue(): boolean {
    return this.#spent >= this.#nextPause;
  }

  /** Lets other calls be answered. */
  async pause(): Promise<void> {
    this.#nextPause = this.#spent + STEPS_IN_A_TURN;
    await nextTurn();
  }
}

export function checkDepth(depth: number): void {
  if (depth > LIMITS.formulaDepth)
    throw new RequestError(
      `A path, or formulas that use each other, chain more than ${LIMITS.formulaDepth} operations, which is the limit.`,
    );
}
