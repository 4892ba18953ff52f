import { calendarOf } from "../platform/calendar.js";
import type { Change } from "./change.js";
import { History } from "./history.js";
import type { PresentFiles } from "./other-files.js";
import type { Viewer } from "./visibility.js";
import { type Checkout, type PageOnDisk, type Present, WorkTree } from "./work-tree.js";

/** What git has of a brain, for as long as no `HEAD` moves. */
export class Committed {
  /** The brain's repository and its submodules, as far as they track any of its pages. */
  readonly checkouts: readonly Checkout[];
  readonly hasFailed: boolean;
  /** By what a caller sees, and the time zone. */
  readonly #lastChanges = new Map<string, WeakMap<PageOnDisk, Change>>();
  /** By the brain's state. Each holds for as long as git's indexes have that signature. */
  readonly #workTrees = new WeakMap<object, { readonly signature: string; readonly tree: WorkTree }>();

  constructor(checkouts: readonly Checkout[], hasFailed: boolean) {
    this.checkouts = checkouts;
    this.hasFailed = hasFailed;
  }

  /** For one call. */
  async seenBy(
    viewer: Viewer,
    present: Present,
    files: PresentFiles,
    timeZone: string | undefined,
  ): Promise<History> {
    const signature = this.checkouts.map(({ index }) => index.signature()).join();
    const known = this.#workTrees.get(present.state);
    const tree = known?.signature === signature ? known.tree : await WorkTree.read(this.checkouts, present);
    this.#workTrees.set(present.state, { signature, tree });
    const key = `${timeZone} ${viewer.key}`;
    const lastChanges = this.#lastChanges.get(key) ?? new WeakMap();
    this.#lastChanges.set(key, lastChanges);
    const source = { tree, present, viewer, hasFailed: this.hasFailed, dayAt: calendarOf(timeZone) };
    return new History(source, files, lastChanges);
  }
}
