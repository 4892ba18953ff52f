import { EventEmitter, once } from "node:events";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { clamp } from "es-toolkit";
import type { Warn } from "../../platform/errors.js";
import { formatNumber, messageOf } from "../../platform/text.js";
import type { SearchDocument } from "../document.js";
import { Backlog } from "./backlog.js";
import { type Embedder, EmbeddingError } from "./embedder.js";
import { Embeddings } from "./embeddings.js";
import { type MeaningRanker, type Similarities, similaritiesOf } from "./similarity.js";
import { centroidOf, type Vector } from "./vector.js";

interface MeaningOptions {
  /** Where the brain's caches are. */
  readonly folder: string;
  /** A command that answers once has no background, so its search gives the embedding a few seconds. */
  readonly isOneOff: boolean;
  readonly warn: Warn;
}

const WAIT_MILLISECONDS = { query: 1_500, oneOff: 3_000 };
const RETRY_MILLISECONDS = { first: 500, longest: 60_000, longestAskedFor: 3_600_000 };
/** After this many in a row, a failure is no longer expected to pass. */
const MAX_FAILURES = 5;
const TOO_SLOW = new EmbeddingError("the model is slow to answer");

/** Keeps a brain's documents embedded, in the background, and compares searches with those that are. */
export class MeaningIndex implements MeaningRanker {
  readonly #embedder: Embedder;
  readonly #options: MeaningOptions;
  readonly #events = new EventEmitter<{ settled: [] }>().setMaxListeners(0);
  readonly #closed = new AbortController();
  #documents: readonly SearchDocument[] = [];
  #opening: Promise<unknown> | undefined;
  #opened: { readonly embeddings: Embeddings; readonly backlog: Backlog } | undefined;
  #working: Promise<void> | undefined;
  /** What has stopped the embedding, which is still tried again now and then. */
  #failure: EmbeddingError | undefined;
  #lastWarning: string | undefined;
  #overdueQueries = 0;

  constructor(embedder: Embedder, options: MeaningOptions) {
    this.#embedder = embedder;
    this.#options = options;
  }

  /** The size of the documents that are yet to be embedded, once that is known. */
  get bytesLeft(): number | undefined {
    return this.#opened?.backlog.bytes;
  }

  follow(documents: readonly SearchDocument[]): void {
    if (documents === this.#documents) return;
    this.#documents = documents;
    this.#catchUp();
  }

  /** To be called when the last documents followed are all that the brain has. False if they cannot be embedded. */
  async complete(): Promise<boolean> {
    await this.#settled();
    if (!this.#failure) await this.#opened?.embeddings.keepOnly(this.#documents);
    return !this.#failure;
  }

  async compare(
    to: readonly string[] | SearchDocument,
    documents: readonly SearchDocument[],
  ): Promise<Similarities> {
    if (this.#options.isOneOff) {
      await this.#opening?.catch(() => undefined);
      await within(WAIT_MILLISECONDS.oneOff, this.#settled());
    }
    const embeddings = this.#opened?.embeddings;
    const own = "path" in to && embeddings?.of(to);
    let queries = own ? [centroidOf(own.map(({ vector }) => vector))] : [];
    try {
      if (!("path" in to) && embeddings?.decoys.length) queries = await this.#embedQueries(embeddings, to);
    } catch (error) {
      return { ...similaritiesOf([], [], []), notes: [failureNote(this.#report(error))] };
    }
    const chunks = documents.map((document) => embeddings?.of(document));
    const unready = chunks.filter((embedded) => !embedded).length;
    // The vectors were dropped, or the search reads an older state than the last one followed.
    if (unready > 0 && !this.#working) this.#catchUp();
    const notes = unready > 0 ? [unreadyNote(unready, documents.length, this.#failure)] : [];
    return { ...similaritiesOf(queries, embeddings?.decoys ?? [], chunks), notes };
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await this.#embedder.close();
    await this.#working;
    await this.#opened?.embeddings.saveOutlines();
  }

  #catchUp(): void {
    this.#opened?.backlog.setTo(this.#documents);
    this.#working ??= this.#work().then(() => {
      this.#working = undefined;
      if (this.#opened?.backlog.isEmpty === false && !this.#closed.signal.aborted) this.#catchUp();
      else this.#events.emit("settled");
    });
  }

  async #settled(): Promise<void> {
    if (this.#working && !this.#failure) await once(this.#events, "settled");
  }

  async #work(): Promise<void> {
    const { signal } = this.#closed;
    for (let failures = 0; !signal.aborted; ) {
      try {
        const { embeddings, backlog } = this.#opened ?? (await this.#open());
        await embeddings.addDecoys();
        await backlog.step();
        failures = 0;
        this.#failure = undefined;
        if (backlog.isEmpty) return await embeddings.saveOutlines();
        await nextTurn();
      } catch (error) {
        if (signal.aborted) return;
        await sleep(this.#noteFailure(error, ++failures), undefined, { signal }).catch(() => undefined);
      }
    }
  }

  #open(): Promise<{ embeddings: Embeddings; backlog: Backlog }> {
    const opening = Embeddings.open(this.#embedder, this.#options.folder).then((embeddings) => {
      this.#opened = { embeddings, backlog: new Backlog(embeddings, this.#embedder.batchSize) };
      this.#opened.backlog.setTo(this.#documents);
      return this.#opened;
    });
    this.#opening = opening;
    return opening;
  }

  /** Returns how long to wait before the next try. */
  #noteFailure(error: unknown, failures: number): number {
    const { isTransient, retryAfter } = asEmbeddingError(error);
    const { first, longest, longestAskedFor } = RETRY_MILLISECONDS;
    if (!isTransient || failures >= MAX_FAILURES) {
      this.#failure = this.#report(error);
      this.#events.emit("settled");
    }
    return clamp(retryAfter ?? 0, Math.min(first * 2 ** (failures - 1), longest), longestAskedFor);
  }

  async #embedQueries(embeddings: Embeddings, texts: readonly string[]): Promise<Vector[]> {
    // While one goes unanswered, the next would only wait in vain too.
    if (this.#overdueQueries > 0) throw TOO_SLOW;
    const embedding = embeddings.embed(texts, "query");
    const vectors = await within(WAIT_MILLISECONDS.query, embedding);
    if (vectors) return vectors;
    this.#overdueQueries++;
    void embedding.catch(() => undefined).then(() => this.#overdueQueries--);
    throw TOO_SLOW;
  }

  #report(error: unknown): EmbeddingError {
    const failure = asEmbeddingError(error);
    if (failure.reason !== this.#lastWarning) this.#options.warn(failure.message);
    this.#lastWarning = failure.reason;
    return failure;
  }
}

function asEmbeddingError(error: unknown): EmbeddingError {
  if (error instanceof EmbeddingError) return error;
  return new EmbeddingError("the server's log says why", { detail: messageOf(error) });
}

/** Nothing if the time runs out first. */
async function within<T>(milliseconds: number, promise: Promise<T>): Promise<T | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const timeout = new Promise<undefined>((resolve) => {
    timer = setTimeout(resolve, milliseconds, undefined);
  });
  return Promise.race([promise, timeout]).finally(() => clearTimeout(timer));
}

function failureNote({ reason }: EmbeddingError): string {
  return `Search by meaning failed (${reason}), so this is by words alone.`;
}

function unreadyNote(unready: number, total: number, failure: EmbeddingError | undefined): string {
  if (failure && unready === total) return failureNote(failure);
  const count = `${formatNumber(unready)} of ${formatNumber(total)} pages`;
  return `Search by meaning is not ready yet for ${count}${failure ? ` (${failure.reason})` : ""}; words cover all.`;
}
