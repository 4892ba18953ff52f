import { join } from "node:path";
import { difference, groupBy, isEqual, Mutex } from "es-toolkit";
import type { FileTree } from "../../brain/folder/file-tree.js";
import type { Layout } from "../../brain/layout.js";
import type { Hold, Policy, PolicyFile } from "../../brain/policy.js";
import type { Warn } from "../../platform/errors.js";
import { StateFile } from "../../platform/state-file.js";
import { formatNumber, messageOf, quote, quoteAll } from "../../platform/text.js";
import { haveSameFiles, type Inventory, takeInventory } from "./inventory.js";
import { Repositories } from "./repositories.js";
import { advance, firstState, type Look, type State, stateSchema } from "./state.js";

const PATHS_IN_A_WARNING = 20;

interface LastLook {
  readonly policy: PolicyFile;
  readonly layout: Layout;
  /** The file tree's. */
  readonly version: number;
  readonly withHolds: Policy;
}

/** Keeps guarded files under their rules wherever they go, from one look at the brain to the next and across restarts. */
export class Holds {
  readonly #file: StateFile<State>;
  readonly #warn: Warn;
  readonly #turn = new Mutex();
  #state: State;
  #inventory: Inventory;
  #repositories: Repositories | undefined;
  #last: LastLook | undefined;
  #lostRules: readonly string[] = [];
  #saveFailure = "";

  /** Throws a `SetupError` if the stored holds cannot be read. */
  constructor(stateFolder: string, warn: Warn) {
    this.#file = new StateFile(join(stateFolder, "holds.json"), stateSchema);
    this.#warn = warn;
    this.#state = this.#file.read();
    this.#inventory = new Map(this.#state.seen?.files.map(({ path, ...fingerprint }) => [path, fingerprint]));
  }

  /** The policy with the holds for the brain as it is now. They are on disk before anyone is answered by them. */
  async addedTo(policy: PolicyFile, tree: FileTree): Promise<Policy> {
    await this.#turn.acquire();
    try {
      this.#last = await this.#look(policy, tree);
      return this.#last.withHolds;
    } finally {
      this.#turn.release();
    }
  }

  /** While no file changes and git does nothing, this reads only git's `HEAD`. */
  async #look(policy: PolicyFile, tree: FileTree): Promise<LastLook> {
    const { layout, version, root } = tree;
    const [last, earlier] = [this.#last, this.#inventory];
    const inventory = version === last?.version ? earlier : takeInventory(tree, earlier);
    if (this.#repositories?.root !== root) this.#repositories = new Repositories(root, this.#warn);
    if (inventory !== earlier) this.#repositories.findAround(inventory.keys());
    const git = await this.#repositories.since(this.#state.seen?.heads);
    const isAsBefore =
      !git && policy === last?.policy && layout === last.layout && haveSameFiles(earlier, inventory);
    if (!isAsBefore) await this.#advance({ ...git, inventory, policy, layout }, this.#repositories);
    this.#inventory = inventory;
    return {
      policy,
      layout,
      version,
      withHolds: isAsBefore ? last.withHolds : { ...policy, holds: this.#state.holds },
    };
  }

  async #advance(look: Look, repositories: Repositories): Promise<void> {
    const { holds, seen } = this.#state;
    const start = seen ? { holds, seen } : await firstState(holds, look, repositories);
    const { lostRules, ...state } = await advance(start, look, repositories);
    // A start reports the stored holds too.
    this.#report(state.holds, this.#last ? holds : [], lostRules);
    if (!isEqual(state, this.#state)) await this.#save(state);
    this.#state = state;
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
