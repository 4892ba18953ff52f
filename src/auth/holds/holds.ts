import { join } from "node:path";
import { difference, groupBy, isEqual, Mutex } from "es-toolkit";
import type { FileTree } from "../../brain/folder/file-tree.js";
import type { Layout } from "../../brain/layout.js";
import type { Hold, PolicyFile } from "../../brain/policy.js";
import type { Warn } from "../../platform/errors.js";
import { StateFile } from "../../platform/state-file.js";
import { formatNumber, messageOf, quote, quoteAll } from "../../platform/text.js";
import { hashesOf, type Inventory, takeInventory } from "./inventory.js";
import { Repositories } from "./repositories.js";
import { advance, firstState, type State, stateSchema } from "./state.js";

const PATHS_IN_A_WARNING = 20;

/** Keeps guarded files under their rules wherever they go, from one look at the brain to the next and across restarts. */
export class Holds {
  readonly #file: StateFile<State>;
  readonly #warn: Warn;
  readonly #turn = new Mutex();
  #state: State;
  #inventory: Inventory;
  #repositories: Repositories | undefined;
  #last: { policy: PolicyFile; layout: Layout; version: number } | undefined;
  #lostRules: readonly string[] = [];
  #saveFailure = "";

  /** Throws a `SetupError` if the stored holds cannot be read. */
  constructor(stateFolder: string, warn: Warn) {
    this.#file = new StateFile(join(stateFolder, "holds.json"), stateSchema);
    this.#warn = warn;
    this.#state = this.#file.read();
    this.#inventory = new Map(this.#state.seen?.files.map(({ path, ...fingerprint }) => [path, fingerprint]));
  }

  /** The holds for the brain as it is now. They are on disk before anyone is answered by them. */
  async at(tree: FileTree, policy: PolicyFile): Promise<readonly Hold[]> {
    await this.#turn.acquire();
    try {
      await this.#look(tree, policy);
      return this.#state.holds;
    } finally {
      this.#turn.release();
    }
  }

  async #look(tree: FileTree, policy: PolicyFile): Promise<void> {
    const { layout, version, root } = tree;
    const [last, earlier] = [this.#last, this.#inventory];
    const inventory = version === last?.version ? earlier : takeInventory(tree, earlier);
    if (this.#repositories?.root !== root) this.#repositories = new Repositories(root, this.#warn);
    const repositories = this.#repositories;
    if (inventory !== earlier) repositories.findAround(inventory.keys());
    const git = await repositories.since(this.#state.seen?.heads);
    const isSameDisk = inventory === earlier || isEqual(hashesOf(earlier), hashesOf(inventory));
    if (git || !isSameDisk || policy !== last?.policy || layout !== last.layout) {
      const look = { ...git, inventory, policy, layout };
      const { holds, seen } = this.#state;
      const { lostRules, ...state } = await advance(
        seen ? { holds, seen } : await firstState(holds, look, repositories),
        look,
        repositories,
      );
      this.#report(state.holds, last ? this.#state.holds : [], lostRules);
      if (!isEqual(state, this.#state)) await this.#save(state);
      this.#state = state;
    }
    this.#inventory = inventory;
    this.#last = { policy, layout, version };
  }

  #report(holds: readonly Hold[], known: readonly Hold[], lostRules: readonly string[]): void {
    const knownKeys = new Set(known.map(keyOf));
    const fresh = holds.filter((hold) => !knownKeys.has(keyOf(hold)));
    for (const own of Object.values(groupBy(fresh, ({ rule }) => quote(rule))))
      this.#warn(describe(own, this.#file.path));
    for (const rule of difference(lostRules, this.#lostRules))
      this.#warn(
        `The policy's rule for ${quote(rule)} has lost all its files, so every new file is held under it. Give the rule their new path, or remove it.`,
      );
    this.#lostRules = lostRules;
  }

  async #save(state: State): Promise<void> {
    const failure = await this.#file.overwrite(state).then(() => "", messageOf);
    if (failure && !this.#saveFailure)
      this.#warn(
        `${this.#file.path} cannot be written, so a restart may open guarded files that have moved: ${failure}`,
      );
    this.#saveFailure = failure;
  }
}

/** Takes the holds of one rule. */
function describe(holds: readonly Hold[], file: string): string {
  const { rule, allow } = holds[0] as Hold;
  const shown = quoteAll(holds.slice(0, PATHS_IN_A_WARNING).map(({ path }) => path));
  const more = holds.length - PATHS_IN_A_WARNING;
  const paths = more > 0 ? `${shown} and ${formatNumber(more)} more, listed in ${file}` : shown;
  const advice = "To lift a hold, list its path in the policy's `neverHeld`.";
  return allow
    ? `Held for the last readers of the former rule for ${quote(rule)}, which guarded deleted files: ${paths}. ${advice}`
    : `Held under the policy's rule for ${quote(rule)}: ${paths}. ${advice} Changing the rule's path lifts them all, so give a rule to each that must stay closed.`;
}

function keyOf({ rule, path, allow }: Hold): string {
  return JSON.stringify([rule, path, allow]);
}
