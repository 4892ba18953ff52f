import { sumBy } from "es-toolkit";
import type { SearchDocument } from "../document.js";
import type { DigestedText, Embeddings } from "./embeddings.js";

interface Job {
  readonly document: SearchDocument;
  /** Known once the document has been cut. */
  missing?: DigestedText[];
}

/** Documents are cut on the main thread, so this many bytes at most in one turn. */
const BYTES_PER_STEP = 50_000;

/** The documents that are yet to be embedded, in the order in which they will be. */
export class Backlog {
  readonly #embeddings: Embeddings;
  readonly #batchSize: number;
  /** The next is the last. */
  #jobs: Job[] = [];
  /** One after a failure and then doubling, so that a document which is refused holds up no other. */
  #documentsPerStep = Number.POSITIVE_INFINITY;

  constructor(embeddings: Embeddings, batchSize: number) {
    this.#embeddings = embeddings;
    this.#batchSize = batchSize;
  }

  get isEmpty(): boolean {
    return this.#jobs.length === 0;
  }

  get bytes(): number {
    return sumBy(this.#jobs, ({ document }) => document.size);
  }

  /** Those that are new to it go first, as someone has just edited them, and short ones before long ones. */
  setTo(documents: readonly SearchDocument[]): void {
    const wanted = new Set(documents.filter((document) => !this.#embeddings.of(document)));
    const kept = this.#jobs.filter(({ document }) => wanted.delete(document));
    const added = [...wanted].sort((a, b) => b.size - a.size).map((document) => ({ document }));
    this.#jobs = [...kept, ...added];
  }

  /** Embeds one batch. If that fails, its documents go to the back. */
  async step(): Promise<void> {
    const batch: DigestedText[] = [];
    const taken = new Map<Job, DigestedText[]>();
    let bytes = 0;
    while (batch.length < this.#batchSize && taken.size < this.#documentsPerStep && bytes < BYTES_PER_STEP) {
      const job = this.#jobs.at(-1 - taken.size);
      if (!job) break;
      job.missing ??= this.#embeddings.missingIn(job.document);
      const room = this.#batchSize - batch.length;
      batch.push(...job.missing.slice(0, room));
      taken.set(job, job.missing.slice(room));
      bytes += job.document.size;
    }
    try {
      await this.#embeddings.add(batch);
    } catch (error) {
      this.#jobs.sort((a, b) => Number(taken.has(b)) - Number(taken.has(a)));
      this.#documentsPerStep = 1;
      throw error;
    }
    for (const [job, missing] of taken) {
      job.missing = missing;
      const index = missing.length === 0 ? this.#jobs.lastIndexOf(job) : -1;
      if (index >= 0) this.#jobs.splice(index, 1);
    }
    this.#documentsPerStep *= 2;
  }
}
