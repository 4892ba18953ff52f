import { setImmediate as nextTurn } from "node:timers/promises";
import { sumBy } from "es-toolkit";
import type { Reader } from "../brain/reader.js";
import { RequestError } from "../platform/errors.js";
import { LIMITS } from "../platform/limits.js";
import { formatNumber } from "../platform/text.js";
import type { Value } from "./value.js";

const STEPS_IN_A_TURN = 300_000;
const CHARACTERS_IN_A_STEP = 32;

/** The work that one call may do, however many views it runs. A step is a node, a row or a comparison. */
export class Budget {
  #spent = 0;
  #spentBeforeRow = 0;
  #depth = 0;
  #nextPause = STEPS_IN_A_TURN;

  spend(steps: number): void {
    this.#spent += steps;
    if (this.#spent <= LIMITS.callSteps) return;
    throw new RequestError(
      `This call needs more than ${formatNumber(LIMITS.callSteps)} steps, which is the limit. Use fewer views or simpler formulas, or narrow the rows with a folder.`,
    );
  }

  /** A formula that another one uses is part of the same row's work. */
  startRow(): void {
    if (this.#depth === 0) this.#spentBeforeRow = this.#spent;
  }

  /** Nothing else is answered while one row is worked out, so it has a limit of its own. */
  checkRow(): void {
    if (this.#spent - this.#spentBeforeRow <= LIMITS.rowSteps) return;
    throw new RequestError(
      `One row needs more than ${formatNumber(LIMITS.rowSteps)} steps, which is the limit. Use a simpler formula.`,
    );
  }

  /** Pays for a text or a list of this length. Call it before making one that can outgrow its inputs. */
  spendOn(type: "text" | "list", length: number): void {
    this.checkLength(type, length);
    this.spend(type === "text" ? length / CHARACTERS_IN_A_STEP : length);
  }

  /** For one that grows piece by piece, and is paid for when it is whole. */
  checkLength(type: "text" | "list", length: number): void {
    const [limit, unit] =
      type === "text" ? [LIMITS.textCharacters, "characters"] : [LIMITS.listItems, "items"];
    if (length > limit)
      throw new RequestError(
        `A formula or a path makes a ${type} of more than ${formatNumber(limit)} ${unit}, which is the limit.`,
      );
  }

  spendOnReading({ length }: string): void {
    this.spend(length / CHARACTERS_IN_A_STEP);
  }

  spendOnValue(value: Value): void {
    if (value.type === "text") this.spendOn("text", value.value.length);
    if (value.type !== "list" && value.type !== "map") return;
    const { size, depth } = bulkOf(value);
    if (depth > LIMITS.nesting)
      throw new RequestError(`A formula nests lists more than ${LIMITS.nesting} deep, which is the limit.`);
    this.spendOn("list", size);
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

interface Bulk {
  readonly size: number;
  readonly depth: number;
}

const bulks = new WeakMap<Value, Bulk>();

/** A list may hold another many times over, and is as large as it would be if written out. */
function bulkOf(value: Value): Bulk {
  const parts =
    value.type === "list"
      ? value.items
      : value.type === "map" && value.entries instanceof Map && value.entries.values();
  if (!parts) return { size: 1 + lengthOf(value) / CHARACTERS_IN_A_STEP, depth: 0 };
  let bulk = bulks.get(value);
  if (!bulk) {
    let [size, depth] = [1 + lengthOf(value) / CHARACTERS_IN_A_STEP, 0];
    for (const part of parts) {
      const inner = bulkOf(part);
      size += inner.size;
      depth = Math.max(depth, inner.depth);
    }
    bulk = { size, depth: depth + 1 };
    bulks.set(value, bulk);
  }
  return bulk;
}

/** The characters that a value holds itself. */
function lengthOf(value: Value): number {
  switch (value.type) {
    case "text":
      return value.value.length;
    case "link":
      return Math.max(value.label.length, value.target.length + value.anchor.length);
    case "pattern":
      return value.source.length;
    case "map":
      return value.entries instanceof Map ? sumBy([...value.entries.keys()], (key) => key.length) : 0;
    default:
      return 0;
  }
}

const budgets = new WeakMap<Reader, Budget>();

/** Each call has a reader of its own. */
export function budgetOf(reader: Reader): Budget {
  const budget = budgets.get(reader) ?? new Budget();
  budgets.set(reader, budget);
  return budget;
}
