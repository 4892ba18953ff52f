import { isEqual, memoize } from "es-toolkit";
import type { Caller } from "../brain/access.js";
import type { Snapshot } from "../brain/brain.js";
import type { Catalogue } from "./catalogue.js";
import type { Connection } from "./catalogue-tool.js";
import { listPrompts } from "./prompts.js";
import { skillResources } from "./skills.js";

const LIST_NAMES = ["tools", "prompts", "resources"] as const;

export type ListName = (typeof LIST_NAMES)[number];

/** For each list, a value that differs whenever the list does. */
type Lists = Readonly<Record<ListName, unknown>>;

interface Listener {
  readonly connection: Connection;
  readonly notify: (list: ListName) => Promise<void>;
  readonly onReady: (() => void) | undefined;
  /** What it was last offered. */
  lists?: Lists;
}

/** Listeners who are offered the same. `caller` stands for them all. */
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
  /** Those whose audience is not known, since they are new or their access may have changed. */
  readonly #unsorted = new Set<Listener>();
  /** Those that are being sorted, or could not be, as while the brain's folder is gone. A change has them tried again. */
  readonly #unplaced = new Set<Listener>();
  #stopWatching: (() => void) | undefined;
  #hasChanged = false;
  #isWorking = false;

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
      if (one) this.#unsort([...this.#listeners].filter((other) => other.connection === one));
      else this.#hasChanged = true;
      void this.#work();
    });
    this.#unsorted.add(listener);
    void this.#work();
    return () => {
      this.#listeners.delete(listener);
      this.#unsort([listener]);
      if (this.#listeners.size > 0) return;
      this.#stopWatching?.();
      this.#stopWatching = undefined;
    };
  }

  /** To be called when the policy or someone's groups have changed. */
  accessChanged(): void {
    this.#unsort([...this.#listeners]);
    void this.#work();
  }

  #unsort(listeners: readonly Listener[]): void {
    for (const [key, audience] of this.#audiences) {
      for (const listener of listeners) audience.listeners.delete(listener);
      if (audience.listeners.size === 0) this.#audiences.delete(key);
    }
    for (const listener of listeners) {
      this.#unplaced.delete(listener);
      if (this.#listeners.has(listener)) this.#unsorted.add(listener);
      else this.#unsorted.delete(listener);
    }
  }

  /** One round at a time, and whatever happens meanwhile shares the next. */
  async #work(): Promise<void> {
    if (this.#isWorking) return;
    this.#isWorking = true;
    while (this.#hasChanged || this.#unsorted.size > 0) {
      if (this.#hasChanged) this.#unsort([...this.#unplaced]);
      const unsorted = [...this.#unsorted];
      // A notice is a courtesy. What keeps the lists from being made shows when a client asks for one.
      if (this.#hasChanged) await this.#refresh().catch(() => undefined);
      await this.#sort(unsorted).catch(() => undefined);
      for (const listener of unsorted) {
        listener.lists ??= NO_LISTS;
        listener.onReady?.();
      }
    }
    this.#isWorking = false;
  }

  async #refresh(): Promise<void> {
    this.#hasChanged = false;
    const refreshOne = async ([key, audience]: [string, Audience]): Promise<void> => {
      const snapshot = await this.#catalogue.brain.snapshotForLists(audience.caller);
      const [first] = audience.listeners;
      if (!first) return;
      if (this.#keyOf(first, snapshot) !== key) return this.#unsort([...audience.listeners]);
      const lists = await this.#listsOf(first, snapshot);
      if (isEqual(lists, audience.lists)) return;
      audience.lists = lists;
      this.#offer(audience.listeners, lists);
    };
    await Promise.all([...this.#audiences].map(refreshOne));
  }

  async #sort(unsorted: readonly Listener[]): Promise<void> {
    for (const listener of unsorted) if (this.#unsorted.delete(listener)) this.#unplaced.add(listener);
    // Snapshots that are asked for together share one look at the disk. One fails for a user who is gone.
    const looks = await Promise.allSettled(
      unsorted.map(async (listener) => ({
        listener,
        snapshot: await this.#catalogue.brain.snapshotForLists(listener.connection.caller),
      })),
    );
    const joined = new Map<Audience, Listener[]>();
    for (const look of looks) {
      if (look.status === "rejected") continue;
      const { listener, snapshot } = look.value;
      const key = this.#keyOf(listener, snapshot);
      const audience = this.#audiences.get(key) ?? {
        caller: snapshot.caller,
        listeners: new Set(),
        lists: await this.#listsOf(listener, snapshot),
      };
      if (!joined.has(audience)) joined.set(audience, []);
      joined.get(audience)?.push(listener);
      if (!this.#unplaced.delete(listener)) continue;
      audience.listeners.add(listener);
      this.#audiences.set(key, audience);
    }
    for (const [{ lists }, listeners] of joined) this.#offer(listeners, lists);
  }

  #offer(listeners: Iterable<Listener>, lists: Lists): void {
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
    return {
      tools: JSON.stringify(await this.#catalogue.listTools(connection, snapshot)),
      prompts: JSON.stringify(await listPrompts(snapshot)),
      resources: [snapshot.reader.paths(), await skillResources(snapshot)],
    };
  }
}
