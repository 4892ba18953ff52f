import { setImmediate as nextTurn } from "node:timers/promises";
import { groupBy, isEqual, memoize, partition } from "es-toolkit";
import type { Snapshot } from "../brain/brain.js";
import type { Catalogue } from "./catalogue.js";
import type { Connection } from "./catalogue-tool.js";
import { listPrompts } from "./prompts.js";
import { skillResources } from "./skills.js";

const LIST_NAMES = ["tools", "prompts", "resources"] as const;

type ListName = (typeof LIST_NAMES)[number];

/** For each list, a value that differs whenever the list does. */
type Lists = Readonly<Record<ListName, unknown>>;

interface Listener {
  readonly connection: Connection;
  readonly notify: (list: ListName) => Promise<void>;
  readonly onReady: (() => void) | undefined;
  /** Its lists when it was last checked. */
  lists?: Lists;
  /** Stands for its access and its choices. Listeners with one key have the same lists. Unset while unknown. */
  key?: string | undefined;
}

const NO_LISTS: Lists = { tools: "", prompts: "", resources: "" };

/** Tells clients when their lists change. A change is worked out once for each distinct access. */
export class Notices {
  readonly #catalogue: Catalogue;
  readonly #listeners = new Set<Listener>();
  /** Those that are new, or whose access or choices may have changed. */
  readonly #needKeys = new Set<Listener>();
  /** Emptied at each change. */
  readonly #listsByKey = new Map<string, Promise<Lists>>();
  #stopWatching: (() => void) | undefined;
  #hasChanged = false;
  #isUpdating = false;

  constructor(catalogue: Catalogue) {
    this.#catalogue = catalogue;
  }

  /**
   * Calls `notify` when a list that this client would get has changed, and `onReady` once its lists are known,
   * so that no later change is missed. Returns a way to stop.
   */
  listen(connection: Connection, notify: Listener["notify"], onReady?: () => void): () => void {
    const listener = { connection, notify, onReady };
    this.#listeners.add(listener);
    this.#stopWatching ??= this.#catalogue.onChange((one) => {
      if (!one) this.#hasChanged = true;
      this.#update([...this.#listeners].filter((other) => other.connection === one));
    });
    this.#update([listener]);
    return () => {
      this.#listeners.delete(listener);
      if (this.#listeners.size > 0) return;
      this.#stopWatching?.();
      this.#stopWatching = undefined;
      // Until the next listener comes, changes go unseen.
      this.#hasChanged = true;
    };
  }

  /** To be called when the policy or someone's groups have changed. */
  accessChanged(): void {
    this.#update(this.#listeners);
  }

  #update(needKeys: Iterable<Listener>): void {
    for (const listener of needKeys) this.#needKeys.add(listener);
    if (!this.#isUpdating) void this.#checkUntilCurrent();
  }

  /** Changes that arrive during one round are handled together in the next. */
  async #checkUntilCurrent(): Promise<void> {
    this.#isUpdating = true;
    while (this.#hasChanged || this.#needKeys.size > 0) {
      for (const listener of this.#needKeys) listener.key = undefined;
      if (this.#hasChanged) this.#listsByKey.clear();
      const due = [...this.#listeners].filter((listener) => this.#hasChanged || this.#needKeys.has(listener));
      this.#hasChanged = false;
      this.#needKeys.clear();
      const [keyed, unknown] = partition(due, ({ key }) => key !== undefined);
      const groups = Object.values(groupBy(keyed, ({ key = "" }) => key));
      // Snapshots that are asked for together share one scan of the disk.
      await Promise.all([...groups, ...unknown.map((one) => [one])].map((group) => this.#check(group)));
      for (const listener of unknown) {
        listener.lists ??= NO_LISTS;
        listener.onReady?.();
      }
    }
    this.#isUpdating = false;
  }

  /** Takes listeners with one key, for all of whom the first is looked at. */
  async #check(group: readonly Listener[]): Promise<void> {
    // It fails if the user has been removed or the brain's folder is gone. The next change tries again.
    const now = await this.#lookAt(group[0] as Listener).catch(() => undefined);
    if (group.length > 1 && now?.key !== group[0]?.key) return this.#update(group);
    if (!now) return;
    const changedSince = memoize((before: Lists) =>
      LIST_NAMES.filter((name) => !isEqual(before[name], now.lists[name])),
    );
    for (const listener of group) {
      for (const name of changedSince(listener.lists ?? now.lists))
        listener.notify(name).catch(() => undefined);
      Object.assign(listener, now);
    }
  }

  async #lookAt({ connection }: Listener): Promise<{ key: string; lists: Lists }> {
    const snapshot = await this.#catalogue.brain.snapshotForLists(connection.caller);
    const key = JSON.stringify([snapshot.access, this.#catalogue.choicesOf(connection)]);
    const lists = this.#listsByKey.get(key) ?? this.#listsOf(connection, snapshot);
    this.#listsByKey.set(key, lists);
    return { key, lists: await lists };
  }

  async #listsOf(connection: Connection, snapshot: Snapshot): Promise<Lists> {
    const tools = JSON.stringify(await this.#catalogue.listTools(connection, snapshot));
    // Lets a new client's request for its tools be answered before the skills are read.
    await nextTurn();
    return {
      tools,
      prompts: JSON.stringify(await listPrompts(snapshot)),
      resources: [snapshot.reader.paths(), await skillResources(snapshot)],
    };
  }
}
