import { LRUCache } from "lru-cache";

const MAX_KEYS = 100_000;

/** A token bucket for each key, of `capacity` turns, that refills evenly over `milliseconds`. */
export class RateLimit {
  readonly #capacity: number;
  readonly #turnsPerMillisecond: number;
  readonly #buckets = new LRUCache<string, { turns: number; time: number }>({
    maxSize: MAX_KEYS,
    sizeCalculation: () => 1,
  });

  constructor(capacity: number, milliseconds: number) {
    this.#capacity = capacity;
    this.#turnsPerMillisecond = capacity / milliseconds;
  }

  /** Takes the turns and returns 0, or takes none and returns the seconds until there are enough. */
  take(key: string, count = 1): number {
    const time = performance.now();
    const last = this.#buckets.get(key) ?? { turns: this.#capacity, time };
    const turns = Math.min(this.#capacity, last.turns + (time - last.time) * this.#turnsPerMillisecond);
    if (turns < count) return Math.ceil((count - turns) / this.#turnsPerMillisecond / 1_000);
    this.#buckets.set(key, { turns: turns - count, time });
    return 0;
  }

  giveBack(key: string): void {
    this.take(key, -1);
  }
}
