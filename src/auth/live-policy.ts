import { resolve } from "node:path";
import { difference } from "es-toolkit";
import { principalsOf } from "../brain/access.js";
import type { Brain } from "../brain/brain.js";
import type { FileTree } from "../brain/folder/file-tree.js";
import { type Policy, type PolicyFile, rulesWithoutFiles } from "../brain/policy.js";
import type { Warn } from "../platform/errors.js";
import { Reloading } from "../platform/reloading.js";
import { quote } from "../platform/text.js";
import type { Accounts } from "./built-in/accounts.js";
import { Holds } from "./holds/holds.js";
import { readPolicy } from "./policy-file.js";

const REVIEW_MILLISECONDS = 1_000;

interface WatchOptions {
  /** The built-in accounts, if people sign in with those. */
  readonly accounts?: Accounts | undefined;
  /** Called when the policy file has changed. */
  readonly onChange: () => void;
}

/** A server's policy: the file as it is now, and the holds on files that have left its rules. */
export class LivePolicy {
  readonly #file: Reloading<PolicyFile>;
  readonly #holds: Holds;
  readonly #warn: Warn;

  constructor(path: string, stateFolder: string, warn: Warn) {
    const file = resolve(path);
    this.#file = new Reloading([file], () => readPolicy(file), warn);
    this.#holds = new Holds(stateFolder, warn);
    this.#warn = warn;
  }

  /**
   * The rules for the brain as it is now, and the same object while they last. Every snapshot asks, so no call sees a
   * move before it is held.
   */
  readonly at = (tree: FileTree): Promise<Policy> => this.#holds.addedTo(this.#file.current(), tree);

  /** Follows the brain between calls, and warns of what guards or admits nothing. Gives a way to stop. */
  async watch(brain: Brain, { accounts, onChange }: WatchOptions): Promise<() => Promise<void>> {
    await brain.snapshot();
    let known = this.#file.current();
    let reviewed: readonly unknown[] = [];
    let warned: string[] = [];
    // A brain that is gone says so in the calls that need it.
    const follow = (): Promise<unknown> => brain.snapshot().catch(() => undefined);
    const review = (): void => {
      const policy = this.#file.current();
      if (policy !== known) void follow().then(onChange);
      known = policy;
      const inputs = [policy, brain.tree.listing, brain.tree.others, accounts?.all()];
      if (inputs.every((input, index) => input === reviewed[index])) return;
      reviewed = inputs;
      const warnings = [
        ...ruleWarnings(policy, brain.tree),
        ...(accounts ? nameWarnings(policy, accounts) : []),
      ];
      for (const warning of difference(warnings, warned)) this.#warn(warning);
      warned = warnings;
    };
    const stopListening = brain.onChange(follow);
    const timer = setInterval(review, REVIEW_MILLISECONDS);
    review();
    return async () => {
      clearInterval(timer);
      stopListening();
      // Waits for a look that is still being saved.
      await follow();
    };
  }
}

function ruleWarnings(policy: PolicyFile, tree: FileTree): string[] {
  return rulesWithoutFiles(policy, tree).map(
    (path) =>
      `The policy's rule for ${quote(path)} matches no file. Write its path from the brain's folder, as results show it.`,
  );
}

function nameWarnings({ access = [], neverHeld: _, ...lists }: PolicyFile, accounts: Accounts): string[] {
  const named = [...access.map(({ allow }) => allow), ...Object.values(lists)].flatMap((list) => list ?? []);
  const names = new Set(named.map((name) => name.normalize("NFC")));
  return difference([...names], accounts.all().flatMap(principalsOf)).map(
    (name) =>
      `The policy names ${quote(name)}, which no account has. \`pagetools users list\` shows the names.`,
  );
}
