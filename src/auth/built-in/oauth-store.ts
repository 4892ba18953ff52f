import { generateKeyPairSync } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import { type Adapter, type AdapterPayload, errors } from "oidc-provider";
import * as z from "zod";
import { StateFile } from "../../platform/state-file.js";
import { hashToken, randomSecret } from "./secrets.js";

const KINDS = ["Client", "Grant", "AccessToken", "RefreshToken"] as const;
type Kind = (typeof KINDS)[number];

const recordSchema = z.object({
  kind: z.enum(KINDS),
  /** The hash of the record's id, since a token's id is the token. */
  key: z.string(),
  payload: z.custom<AdapterPayload>((value) => typeof value === "object" && value !== null),
});

const contentSchema = z.object({
  keys: z.object({ cookies: z.string(), signing: z.record(z.string(), z.unknown()) }).prefault(newKeys),
  /** Oldest first. */
  records: z.array(recordSchema).default(() => []),
});

type Stored = z.infer<typeof recordSchema>;
type Content = z.infer<typeof contentSchema>;

/** The newest are kept. Spent refresh tokens are kept to notice a stolen one. */
const MAX = {
  unusedClients: 500,
  grantsOfAccount: 100,
  tokensOfGrant: 100,
  spentTokensOfGrant: 4,
  signInsInProgress: 2_000,
};

/** When an access token expires, concurrent calls each refresh it with the same refresh token. */
const GRACE_SECONDS = 30;

/** What the authorization server remembers. Only the server writes it, so reads come from memory. */
export class OAuthStore {
  readonly keys: Content["keys"];
  readonly #file: StateFile<Content>;
  #records: ReadonlyMap<string, Stored>;

  static async open(stateFolder: string): Promise<OAuthStore> {
    const file = new StateFile(join(stateFolder, "oauth.json"), contentSchema);
    return new OAuthStore(file, await file.update(() => undefined));
  }

  private constructor(file: StateFile<Content>, { keys, records }: Content) {
    this.keys = keys;
    this.#file = file;
    this.#records = indexed(records);
  }

  find(kind: Kind, id: string): AdapterPayload | undefined {
    return this.#records.get(kind + hashToken(id))?.payload;
  }

  /** The storage that oidc-provider asks for, for each of its models. */
  adapterFor(model: string): Adapter {
    const kind = KINDS.find((known) => known === model);
    // No browser stays signed in: each new connection asks for the password.
    return kind ? this.#onDisk(kind) : inMemory({ forgets: model === "Session" });
  }

  #onDisk(kind: Kind): Adapter {
    const is = (id: string): ((record: Stored) => boolean) => {
      const key = hashToken(id);
      return (record) => record.kind === kind && record.key === key;
    };
    const drop = (matches: (record: Stored) => boolean): Promise<void> =>
      this.#change((records) => records.filter((record) => !matches(record)));
    return {
      ...NO_OTHER_LOOKUPS,
      find: async (id) => {
        const payload = structuredClone(this.find(kind, id));
        if (!payload || kind === "Client") return payload;
        return { ...payload, jti: id, consumed: isSpent(payload) ? payload.consumed : undefined };
      },
      upsert: (id, { jti: _id, client_secret: secret, ...rest }) => {
        const payload = { ...rest, ...(secret && { client_secret: hashToken(secret) }) };
        const isOld = is(id);
        const record = { kind, key: hashToken(id), payload };
        return this.#change((records) => [...records.filter((other) => !isOld(other)), record]);
      },
      consume: (id) =>
        this.#change((records) => {
          useRefreshToken(records.find(is(id))?.payload, records);
          return records;
        }),
      destroy: (id) => drop(is(id)),
      revokeByGrantId: (id) => drop((record) => record.kind === kind && record.payload.grantId === id),
    };
  }

  async #change(change: (records: Stored[]) => Stored[]): Promise<void> {
    const { records } = await this.#file.update((content) => {
      // A restore takes the file away for a moment, and that must sign nobody out.
      if (!existsSync(this.#file.path))
        Object.assign(content, { keys: this.keys, records: [...this.#records.values()] });
      content.records = pruned(change(content.records));
    });
    this.#records = indexed(records);
  }
}

const NO_OTHER_LOOKUPS = { findByUid: async () => undefined, findByUserCode: async () => undefined };

/** For the steps of a sign-in, which lasts minutes. oidc-provider checks their expiry itself. */
function inMemory({ forgets }: { readonly forgets: boolean }): Adapter {
  const payloads = new LRUCache<string, AdapterPayload>({ max: MAX.signInsInProgress });
  return {
    ...NO_OTHER_LOOKUPS,
    find: async (id) => payloads.get(id),
    upsert: async (id, payload) => void (forgets || payloads.set(id, payload)),
    consume: async (id) => useCode(payloads.get(id)),
    destroy: async (id) => void payloads.delete(id),
    // A code is of no use without its grant.
    revokeByGrantId: async () => undefined,
  };
}

/** Of two requests that race with one code, only the first gets through. */
function useCode(code: AdapterPayload | undefined): void {
  if (!code || code.consumed) throw new errors.InvalidGrant("already used");
  code.consumed = nowInSeconds();
}

/** Using a refresh token also spends those issued beside it in a grace period, so that a stolen one is noticed. */
function useRefreshToken(token: AdapterPayload | undefined, records: readonly Stored[]): void {
  if (!token) throw new errors.InvalidGrant("withdrawn");
  for (const { kind, payload } of records) {
    const isNoNewer = payload.grantId === token.grantId && (payload.rotations ?? 0) <= (token.rotations ?? 0);
    if (kind === "RefreshToken" && isNoNewer) payload.consumed ??= nowInSeconds();
  }
}

function isSpent({ consumed }: AdapterPayload): boolean {
  return consumed !== undefined && nowInSeconds() > consumed + GRACE_SECONDS;
}

function nowInSeconds(): number {
  return Math.floor(Date.now() / 1_000);
}

/**
 * Without what has expired or is over a limit. The records of an account that is gone open nothing, and are left to
 * expire in case it comes back.
 */
function pruned(records: readonly Stored[]): Stored[] {
  const live = records.filter(({ kind, payload: { exp = 0 } }) => kind === "Client" || exp > nowInSeconds());
  const usedClients = new Set(live.map(({ payload }) => payload.clientId));
  const counts = new Map<string, number>();
  const fits = (group: string, max: number): boolean => {
    const count = (counts.get(group) ?? 0) + 1;
    counts.set(group, count);
    return count <= max;
  };
  const isKept = ({ kind, payload }: Stored): boolean => {
    if (kind === "Client") return usedClients.has(payload.client_id) || fits(kind, MAX.unusedClients);
    if (kind === "Grant") return fits(kind + payload.accountId, MAX.grantsOfAccount);
    if (isSpent(payload)) return fits(`spent${payload.grantId}`, MAX.spentTokensOfGrant);
    return fits(kind + payload.grantId, MAX.tokensOfGrant);
  };
  return live.reverse().filter(isKept).reverse();
}

function indexed(records: readonly Stored[]): Map<string, Stored> {
  return new Map(records.map((record) => [record.kind + record.key, record]));
}

function newKeys(): { cookies: string; signing: Record<string, unknown> } {
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  return { cookies: randomSecret(), signing: privateKey.export({ format: "jwk" }) };
}
