import { setImmediate as nextTurn } from "node:timers/promises";
import { isEqual, memoize } from "es-toolkit";
import type { Caller } from "../brain/access.js";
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
}

/** Listeners whose lists are the same. The lists are made once, as `caller`. */
interface Audience {
  readonly caller: Caller;
  readonly listeners: Set<Listener>;
  lists: Lists;
}

const NO_LISTS: Lists = { tools: "", prompts: "", resources: "" };

/** Tells clients when their lists change. A change is worked out once for each distinct access. */
export class Notices {
  readonly #catalogue: Catalogue;
  readonly #listeners = new Set<Listener>();
  readonly #audiences = new Map<string, Audience>();
  /** Listeners that need an audience, since they are new or their access may have changed. */
  readonly #toGroup = new Set<Listener>();
  /**
   * Listeners being grouped, or whose grouping failed, as when the brain's folder is gone. The next change
   * retries them.
   */
  readonly #ungrouped = new Set<Listener>();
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
      if (one) this.#regroup([...this.#listeners].filter((other) => other.connection === one));
      else this.#hasChanged = true;
      void this.#update();
    });
    this.#toGroup.add(listener);
    void this.#update();
    return () => {
      this.#listeners.delete(listener);
      this.#regroup([listener]);
      if (this.#listeners.size > 0) return;
      this.#stopWatching?.();
      this.#stopWatching = undefined;
    };
  }

  /** To be called when the policy or someone's groups have changed. */
  accessChanged(): void {
    this.#regroup([...this.#listeners]);
    void this.#update();
  }

  #regroup(listeners: readonly Listener[]): void {
    for (const [key, audience] of this.#audiences) {
      for (const listener of listeners) audience.listeners.delete(listener);
      if (audience.listeners.size === 0) this.#audiences.delete(key);
    }
    for (const listener of listeners) {
      this.#ungrouped.delete(listener);
      if (this.#listeners.has(listener)) this.#toGroup.add(listener);
      else this.#toGroup.delete(listener);
    }
  }

  /** Runs one update at a time. Changes that arrive during it are handled together in the next. */
  async #update(): Promise<void> {
    if (this.#isUpdating) return;
    this.#isUpdating = true;
    while (this.#hasChanged || this.#toGroup.size > 0) {
      if (this.#hasChanged) this.#regroup([...this.#ungrouped]);
      const toGroup = [...this.#toGroup];
      // Errors are ignored here, since the client gets the same error when it asks for the list.
      if (this.#hasChanged) await this.#refresh().catch(() => undefined);
      await this.#group(toGroup).catch(() => undefined);
      for (const listener of toGroup) {
        listener.lists ??= NO_LISTS;
        listener.onReady?.();
      }
    }
    this.#isUpdating = false;
  }

  async #refresh(): Promise<void> {
    this.#hasChanged = false;
    const refreshOne = async ([key, audience]: [string, Audience]): Promise<void> => {
      const snapshot = await this.#catalogue.brain.snapshotForLists(audience.caller);
      const [first] = audience.listeners;
      if (!first) return;
      if (this.#keyOf(first, snapshot) !== key) return this.#regroup([...audience.listeners]);
      const lists = await this.#listsOf(first, snapshot);
      if (isEqual(lists, audience.lists)) return;
      audience.lists = lists;
      this.#notifyOfChanges(audience.listeners, lists);
    };
    await Promise.all([...this.#audiences].map(refreshOne));
  }

  async #group(toGroup: readonly Listener[]): Promise<void> {
    for (const listener of toGroup) if (this.#toGroup.delete(listener)) this.#ungrouped.add(listener);
    // Snapshots that are asked for together share one scan of the disk. One fails if its user has been removed.
    const snapshots = await Promise.allSettled(
      toGroup.map(async (listener) => ({
        listener,
        snapshot: await this.#catalogue.brain.snapshotForLists(listener.connection.caller),
      })),
    );
    const joined = new Map<Audience, Listener[]>();
    for (const settled of snapshots) {
      if (settled.status === "rejected") continue;
      const { listener, snapshot } = settled.value;
      const key = this.#keyOf(listener, snapshot);
      const audience = this.#audiences.get(key) ?? {
        caller: snapshot.caller,
        listeners: new Set(),
        lists: await this.#listsOf(listener, snapshot),
      };
      if (!joined.has(audience)) joined.set(audience, []);
      joined.get(audience)?.push(listener);
      if (!this.#ungrouped.delete(listener)) continue;
      audience.listeners.add(listener);
      this.#audiences.set(key, audience);
    }
    for (const [{ lists }, listeners] of joined) this.#notifyOfChanges(listeners, lists);
  }

  #notifyOfChanges(listeners: Iterable<Listener>, lists: Lists): void {
    const changedSince = memoize((before: Lists) =>
      LIST_NAMES.filter((name) => !isEqual(before[name], lists[name])),
    );
    for (const listener of listeners) {
      for (const name of changedSince(listener.lists ?? lists)) listener.notify(name).catch(() => undefined);
      listener.lists = lists;
    }
  }

  #keyOf({ connection }: Listener, { access }: Snapshot): string {
    return JSON.stringify([access, this.#catalogue.choicesOf(connection)]);
  }

  async #listsOf({ connection }: Listener, snapshot: Snapshot): Promise<Lists> {
    const tools = JSON.stringify(await this.#catalogue.listTools(connection, snapshot));
    // A new client is asking for its tools just now, and gets them before the skills are read.
    await nextTurn();
    return {
      tools,
      prompts: JSON.stringify(await listPrompts(snapshot)),
      resources: [snapshot.reader.paths(), await skillResources(snapshot)],
    };
  }
}
