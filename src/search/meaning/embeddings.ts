import { createHash } from "node:crypto";
import { join } from "node:path";
import { uniqBy } from "es-toolkit";
import { isWorthSaving, readCache, writeCache } from "../../platform/cache.js";
import type { SearchDocument } from "../document.js";
import { keyOf } from "../document-key.js";
import { chunksOf, type Span } from "./chunks.js";
import type { Embedder, TextKind } from "./embedder.js";
import { DECOYS, type EmbeddedChunk } from "./similarity.js";
import { quantize, type Vector } from "./vector.js";
import { digestOf, VectorStore } from "./vector-store.js";

export interface DigestedText {
  readonly digest: string;
  readonly text: string;
}

/** How one version of a document was cut. It is cached, so that a start need not cut them all again. */
interface Outline {
  readonly key: string;
  readonly chunks: readonly (Span & { readonly digest: string })[];
}

const DIGESTED_DECOYS = DECOYS.map((text) => ({ text, digest: digestOf(text) }));

/** The vectors that one model has made of a brain's documents. */
export class Embeddings {
  readonly #embedder: Embedder;
  readonly #store: VectorStore;
  readonly #outlinesFile: string;
  /** By path. */
  readonly #outlines: Map<string, Outline>;
  #unsavedOutlines = 0;
  #embedded = new WeakMap<SearchDocument, readonly EmbeddedChunk[]>();

  /** `folder` holds the brain's caches. */
  static async open(embedder: Embedder, folder: string): Promise<Embeddings> {
    const model = createHash("sha256").update(await embedder.open());
    const store = new VectorStore(join(folder, `vectors-${model.digest("hex").slice(0, 16)}`));
    await store.load();
    return new Embeddings(embedder, store, join(folder, "chunks"));
  }

  private constructor(embedder: Embedder, store: VectorStore, outlinesFile: string) {
    this.#embedder = embedder;
    this.#store = store;
    this.#outlinesFile = outlinesFile;
    this.#outlines = readCache(outlinesFile) ?? new Map();
  }

  /** Nothing until all of this very version is embedded. */
  of(document: SearchDocument): readonly EmbeddedChunk[] | undefined {
    const known = this.#embedded.get(document);
    if (known) return known;
    const outline = this.#outlines.get(document.path);
    if (outline?.key !== keyOf(document)) return undefined;
    const chunks: EmbeddedChunk[] = [];
    for (const { start, end, digest } of outline.chunks) {
      const vector = this.#store.get(digest);
      if (!vector) return undefined;
      chunks.push({ start, end, vector });
    }
    this.#embedded.set(document, chunks);
    return chunks;
  }

  get decoys(): Vector[] {
    return DIGESTED_DECOYS.flatMap(({ digest }) => this.#store.get(digest) ?? []);
  }

  /** Cuts a document, and returns the texts that are yet to be embedded. */
  missingIn(document: SearchDocument): DigestedText[] {
    const chunks = chunksOf(document).map((chunk) => ({ ...chunk, digest: digestOf(chunk.text) }));
    this.#outlines.set(document.path, {
      key: keyOf(document),
      chunks: chunks.map(({ start, end, digest }) => ({ start, end, digest })),
    });
    this.#unsavedOutlines++;
    return this.#missingAmong(chunks);
  }

  addDecoys(): Promise<void> {
    return this.add(DIGESTED_DECOYS);
  }

  async add(texts: readonly DigestedText[]): Promise<void> {
    const missing = this.#missingAmong(texts);
    if (missing.length === 0) return;
    const vectors = await this.embed(
      missing.map(({ text }) => text),
      "passage",
    );
    await this.#store.add(missing.map(({ digest }, index) => [digest, vectors[index] as Vector]));
  }

  async embed(texts: readonly string[], kind: TextKind): Promise<Vector[]> {
    const vectors = await this.#embedder.embed(texts, kind);
    const { dimensions } = this.#store;
    // An endpoint has put another model under the same name.
    if (dimensions !== undefined && vectors[0]?.length !== dimensions) {
      this.#embedded = new WeakMap();
      await this.#store.clear();
    }
    return vectors.map(quantize);
  }

  /** Lets go of what none of the documents uses. */
  async keepOnly(documents: readonly SearchDocument[]): Promise<void> {
    const paths = new Set(documents.map(({ path }) => path));
    for (const path of this.#outlines.keys()) if (!paths.has(path)) this.#outlines.delete(path);
    const used = [...this.#outlines.values()].flatMap(({ chunks }) => chunks);
    await this.#store.prune(new Set([...used, ...DIGESTED_DECOYS].map(({ digest }) => digest)));
  }

  async saveOutlines(): Promise<void> {
    if (!isWorthSaving(this.#unsavedOutlines, this.#outlines.size)) return;
    this.#unsavedOutlines = 0;
    await writeCache(this.#outlinesFile, this.#outlines);
  }

  #missingAmong(texts: readonly DigestedText[]): DigestedText[] {
    return uniqBy(texts, ({ digest }) => digest).filter(({ digest }) => !this.#store.get(digest));
  }
}
