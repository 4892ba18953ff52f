import { subtle } from "node:crypto";
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { brainId, readCache, writeCache } from "../platform/cache.js";
import { userFolder } from "../platform/user-folders.js";
import type { DocumentKind } from "./kinds.js";
import type { Packed } from "./packed.js";

/** By path, the signature that a file had and the key of its content then. */
type Index = Map<string, { readonly signature: string | undefined; readonly key: string }>;

interface Stored {
  readonly extraction: Packed;
  readonly storedAt: number;
}

const INDEX_FILE = "index";
/** A file may have been slow only because the machine was busy. */
const RETRY_MILLISECONDS = 24 * 60 * 60 * 1000;

export async function contentKey(kind: DocumentKind, bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  return `${kind}-${Buffer.from(await subtle.digest("SHA-256", bytes)).toString("hex")}`;
}

/** A file for each content, so a copy, a move or a checkout extracts nothing. The index spares reading it. */
export class DocumentCache {
  readonly #folder: string;
  readonly #saves: boolean;
  readonly #index: Index;
  readonly #unwritten = new Map<string, Stored>();
  #writing = Promise.resolve();
  #isIndexSaved = true;

  constructor(root: string, saves: boolean) {
    this.#folder = join(userFolder("cache"), brainId(root), "documents");
    this.#saves = saves;
    this.#index = readCache(join(this.#folder, INDEX_FILE)) ?? new Map();
  }

  bySignature(path: string, signature: string | undefined): Packed | undefined {
    const known = this.#index.get(path);
    return signature !== undefined && known?.signature === signature ? this.byKey(known.key) : undefined;
  }

  byKey(key: string): Packed | undefined {
    const stored = this.#unwritten.get(key) ?? readCache<Stored>(join(this.#folder, key));
    if (!stored) return undefined;
    const { extraction, storedAt } = stored;
    const wasSlow = extraction.kind === "unread" && extraction.problem === "too-slow";
    return wasSlow && Date.now() - storedAt > RETRY_MILLISECONDS ? undefined : extraction;
  }

  /** The file is written while the next document is read. */
  store(key: string, extraction: Packed): void {
    const stored: Stored = { extraction, storedAt: Date.now() };
    if (!this.#saves) return;
    this.#unwritten.set(key, stored);
    this.#writing = this.#writing.then(async () => {
      await writeCache(join(this.#folder, key), stored);
      this.#unwritten.delete(key);
    });
  }

  link(path: string, signature: string | undefined, key: string): void {
    this.#index.set(path, { signature, key });
    this.#isIndexSaved = false;
  }

  async save(): Promise<void> {
    await this.#writing;
    if (this.#isIndexSaved || !this.#saves) return;
    this.#isIndexSaved = true;
    await writeCache(join(this.#folder, INDEX_FILE), this.#index);
  }

  async keepOnly(paths: ReadonlySet<string>): Promise<void> {
    if (!this.#saves) return;
    const names = await readdir(this.#folder).catch(() => []);
    for (const path of this.#index.keys()) {
      if (paths.has(path)) continue;
      this.#index.delete(path);
      this.#isIndexSaved = false;
    }
    const kept = new Set([INDEX_FILE, ...Array.from(this.#index.values(), ({ key }) => key)]);
    const stale = names.filter((name) => !kept.has(name));
    await Promise.allSettled([this.save(), ...stale.map((name) => rm(join(this.#folder, name)))]);
  }
}
