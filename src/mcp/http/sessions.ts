import { randomUUID } from "node:crypto";
import type { Identity } from "../../auth/identity.js";

/** What stays open for a client between its calls: a legacy session, or a modern subscription. */
export interface Session {
  /** Undefined for the brain's owner. */
  readonly user: string | undefined;
  readonly identity: Identity;
  readonly isInUse: boolean;
  /** Ends the stream that waits for notices. */
  stopListening(): void;
  close(): Promise<void>;
}

interface SessionLimits {
  readonly total: number;
  readonly perUser: number;
  readonly idleMilliseconds: number;
}

const LIMITS: SessionLimits = { total: 1_000, perUser: 100, idleMilliseconds: 60 * 60_000 };

interface Entry {
  readonly session: Session;
  lastUsed: number;
  /** The caller as JSON, kept to notice when their groups change. */
  caller: string;
}

/** The open sessions. Many clients never end theirs, so at the limit a new one evicts the least recently used. */
export class Sessions {
  readonly #limits: SessionLimits;
  readonly #entries = new Map<string, Entry>();

  constructor(limits: SessionLimits = LIMITS) {
    this.#limits = limits;
  }

  all(): Session[] {
    return [...this.#entries.values()].map(({ session }) => session);
  }

  /** Returns the session's id. */
  add(session: Session): string {
    const { user, identity } = session;
    const all = [...this.#entries];
    const own = all.filter(([, entry]) => entry.session.user === user);
    if (user !== undefined && own.length >= this.#limits.perUser) this.#endLeastUsed(own);
    else if (all.length >= this.#limits.total) this.#endLeastUsed(all);
    const id = randomUUID();
    this.#entries.set(id, { session, lastUsed: Date.now(), caller: JSON.stringify(identity.current()) });
    return id;
  }

  /** Another user's session is not found. */
  find(id: string, user: string | undefined): Session | undefined {
    const entry = this.#entries.get(id);
    if (!entry || entry.session.user !== user) return undefined;
    entry.lastUsed = Date.now();
    return entry.session;
  }

  end(id: string): void {
    void this.#entries.get(id)?.session.close();
    this.#entries.delete(id);
  }

  /**
   * Ends the sessions and streams that have expired or lost their access. Returns whether some caller's groups
   * have changed.
   */
  review(): boolean {
    const now = Date.now();
    let hasChanged = false;
    for (const [id, entry] of this.#entries) {
      const { session } = entry;
      if (session.identity.expiresAt <= now) session.stopListening();
      if (session.isInUse) entry.lastUsed = now;
      const caller = session.identity.current();
      if (!caller || now - entry.lastUsed > this.#limits.idleMilliseconds) this.end(id);
      else if (entry.caller !== JSON.stringify(caller)) {
        entry.caller = JSON.stringify(caller);
        hasChanged = true;
      }
    }
    return hasChanged;
  }

  #endLeastUsed(entries: [string, Entry][]): void {
    const inUse = ({ session }: Entry): number => Number(session.isInUse);
    const [least] = entries.sort(([, a], [, b]) => inUse(a) - inUse(b) || a.lastUsed - b.lastUsed);
    if (least) this.end(least[0]);
  }
}
