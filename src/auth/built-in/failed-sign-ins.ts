import { RateLimit } from "../rate-limit.js";
import { networkOf } from "./peer-address.js";
import { hashToken } from "./secrets.js";

const MILLISECONDS = 5 * 60_000;

/**
 * Slows the guessing of passwords. An account's own limit refills ten times as fast as one address can
 * drain it, so that a stranger who knows a name cannot keep its owner out.
 */
export class FailedSignIns {
  readonly #byAddress = new RateLimit(50, MILLISECONDS);
  readonly #byAccountAtAddress = new RateLimit(5, MILLISECONDS);
  readonly #byAccount = new RateLimit(50, MILLISECONDS);

  /** Counts a try before it is checked, so that parallel tries all count. Returns the seconds to wait, or 0. */
  count(account: string, address: string): number {
    for (const [limit, key] of this.#limitsOn(account, address)) {
      const seconds = limit.take(key);
      if (seconds > 0) return seconds;
    }
    return 0;
  }

  /** For a try that turned out to be right. */
  uncount(account: string, address: string): void {
    for (const [limit, key] of this.#limitsOn(account, address)) limit.giveBack(key);
  }

  #limitsOn(account: string, address: string): [RateLimit, string][] {
    const [who, where] = [hashToken(account), networkOf(address)];
    return [
      [this.#byAddress, where],
      [this.#byAccountAtAddress, who + where],
      [this.#byAccount, who],
    ];
  }
}
