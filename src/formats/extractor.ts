import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { errorCode } from "../platform/errors.js";
import { signatureOf, statOf } from "../platform/reloading.js";
import { Thread } from "../platform/thread.js";
import { type Extraction, tooLarge, type Unread, Unreadable, unread } from "./document.js";
import { contentKey, DocumentCache } from "./document-cache.js";
import { type DocumentKind, documentKindOf } from "./kinds.js";
import { DOCUMENT_LIMITS, MEGABYTE } from "./limits.js";
import { type Packed, unpack } from "./packed.js";
import { readWhole } from "./read-bytes.js";
import type { DocumentMethods } from "./worker.js";

export interface ExtractorOptions {
  readonly savesCaches: boolean;
  readonly limits?: { readonly seconds: number; readonly heapMegabytes: number };
}

interface Job {
  readonly result: Promise<Extraction>;
  readonly finish: (extraction: Extraction) => void;
}

const CLOSED = unread("unavailable", "was not read before the brain was closed");

/** Turns the documents under a folder into Markdown, one at a time, on a thread that lives while there is work. */
export class Extractor {
  readonly #root: string;
  readonly #options: ExtractorOptions;
  /** Files not yet looked for in the cache. They have their own queue, so that they never wait for a slow file. */
  readonly #toLookUp = new Map<string, Job>();
  readonly #toRead = new Map<string, Job>();
  readonly #wanted = new Set<string>();
  /** The thread writes here how much of its file is done. */
  readonly #fraction = new Float32Array(new SharedArrayBuffer(Float32Array.BYTES_PER_ELEMENT));
  #openCache: DocumentCache | undefined;
  #thread: Thread<DocumentMethods> | undefined;
  #lookingUp: Promise<void> | undefined;
  #reading: Promise<void> | undefined;
  #isClosed = false;
  #asked = 0;
  #finished = 0;
  /** How many files went to the thread, and so were not in the cache. */
  extractions = 0;

  constructor(root: string, options: ExtractorOptions) {
    this.#root = root;
    this.#options = options;
  }

  /** In files, since the extractor was made. `done` has the finished share of the file under way. */
  get progress(): { readonly done: number; readonly total: number } {
    return { done: this.#finished + (this.#fraction[0] ?? 0), total: this.#asked };
  }

  /** The file as it is when its turn comes. It never rejects. */
  extract(path: string): Promise<Extraction> {
    const waiting = this.#toLookUp.get(path) ?? this.#toRead.get(path);
    if (waiting) return waiting.result;
    let finish: Job["finish"] = () => undefined;
    const result = new Promise<Extraction>((resolve) => {
      finish = resolve;
    });
    this.#asked++;
    this.#toLookUp.set(path, { result, finish });
    this.#lookingUp ??= this.#lookUpAll();
    return result;
  }

  /** Moves a file that is waiting to the front. */
  hurry(path: string): void {
    if (this.#toLookUp.has(path) || this.#toRead.has(path)) this.#wanted.add(path);
  }

  /** Once the queue is empty, removes from the cache the text of all other files, and of earlier versions. */
  async keepOnly(paths: ReadonlySet<string>): Promise<void> {
    await this.#idle();
    if (!this.#isClosed) await this.#cache.keepOnly(paths);
  }

  /** What is waiting or under way ends as `unavailable`. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#stopThread();
    await this.#idle();
  }

  get #cache(): DocumentCache {
    this.#openCache ??= new DocumentCache(this.#root, this.#options.savesCaches);
    return this.#openCache;
  }

  async #idle(): Promise<void> {
    while (this.#lookingUp ?? this.#reading) await (this.#lookingUp ?? this.#reading);
  }

  /** Empties a queue, the wanted files first. */
  *#take(queue: Map<string, Job>): Generator<[string, Job]> {
    for (const [oldest] of queue) {
      while (queue.has(oldest)) {
        const path = [...this.#wanted].find((wanted) => queue.has(wanted)) ?? oldest;
        const job = queue.get(path) as Job;
        queue.delete(path);
        yield [path, job];
      }
    }
  }

  #finish(path: string, job: Job, extraction: Packed): void {
    this.#wanted.delete(path);
    this.#finished++;
    job.finish(unpack(extraction));
  }

  async #lookUpAll(): Promise<void> {
    await setImmediate();
    for (const [path, job] of this.#take(this.#toLookUp)) {
      const signature = signatureOf(statOf(join(this.#root, path)));
      const known = this.#isClosed ? CLOSED : this.#cache.bySignature(path, signature);
      if (known) this.#finish(path, job, known);
      else {
        this.#toRead.set(path, job);
        this.#reading ??= this.#readAll();
      }
      await setImmediate();
    }
    this.#lookingUp = undefined;
  }

  async #readAll(): Promise<void> {
    do {
      for (const [path, job] of this.#take(this.#toRead)) {
        const extraction = await this.#read(path).catch(unavailable);
        this.#fraction[0] = 0;
        this.#finish(path, job, extraction);
      }
      // WebAssembly gives its memory back only when its thread ends.
      await Promise.all([this.#stopThread(), this.#cache.save()]);
    } while (this.#toRead.size > 0);
    this.#reading = undefined;
  }

  async #read(path: string): Promise<Packed> {
    if (this.#isClosed) return CLOSED;
    const kind = documentKindOf(path);
    if (!kind) return unread("unavailable", "is no document");
    const { bytes, stats } = await readWhole(
      join(this.#root, path),
      DOCUMENT_LIMITS.fileMegabytes * MEGABYTE,
    );
    // Taken now: while the file is converted, an unsettled time would come to look settled.
    const signature = signatureOf(stats);
    const key = await contentKey(kind, bytes);
    const known = this.#cache.byKey(key);
    const extraction = known ?? (await this.#convert(kind, bytes));
    if (extraction === CLOSED) return CLOSED;
    if (!known) this.#cache.store(key, extraction);
    this.#cache.link(path, signature, key);
    return extraction;
  }

  async #convert(kind: DocumentKind, bytes: Uint8Array<ArrayBuffer>): Promise<Packed> {
    if (this.#isClosed) return CLOSED;
    const { seconds, heapMegabytes } = this.#options.limits ?? DOCUMENT_LIMITS;
    this.#thread ??= new Thread("document-worker.js", { maxOldGenerationSizeMb: heapMegabytes });
    this.extractions++;
    let isLate = false;
    const timer = setTimeout(() => {
      isLate = true;
      void this.#stopThread();
    }, seconds * 1000);
    try {
      return await this.#thread.call("convert", kind, bytes, this.#fraction);
    } catch (error) {
      await this.#stopThread();
      if (this.#isClosed) return CLOSED;
      if (isLate) return unread("too-slow", `takes over ${seconds} seconds to read`);
      if (errorCode((error as Error).cause) !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
      return tooLarge(`it needs over ${heapMegabytes} MB of memory`);
    } finally {
      clearTimeout(timer);
    }
  }

  async #stopThread(): Promise<void> {
    const thread = this.#thread;
    this.#thread = undefined;
    await thread?.stop();
  }
}

/** Gives the code alone, as a system error's message holds a path of the server's machine. */
function unavailable(error: unknown): Unread {
  if (error instanceof Unreadable) return error.outcome;
  return unread("unavailable", `could not be read (${errorCode(error) ?? "unknown error"})`);
}
