/** Some models read a query differently from a passage. */
export type TextKind = "query" | "passage";

/** A model that turns texts into vectors, here or behind a URL. */
export interface Embedder {
  /** How many passages are worth one call. */
  readonly batchSize: number;
  /** Gets the model ready, and returns what tells it from every other. */
  open(): Promise<string>;
  /** One vector for each text, in order. */
  embed(texts: readonly string[], kind: TextKind): Promise<Float32Array[]>;
  close(): Promise<void>;
}

interface Failure {
  /** For the operator alone: it may name a path, or repeat a hidden page's text. */
  readonly detail?: string;
  /** Whether it may pass with no one's help. */
  readonly isTransient?: boolean;
  /** In milliseconds. */
  readonly retryAfter?: number | undefined;
}

export class EmbeddingError extends Error {
  override readonly name: string = "EmbeddingError";
  /** A clause that any caller may read. */
  readonly reason: string;
  readonly isTransient: boolean;
  readonly retryAfter: number | undefined;

  constructor(reason: string, { detail, isTransient = false, retryAfter }: Failure = {}) {
    super([`Search by meaning failed: ${reason}.`, detail].filter(Boolean).join(" "));
    this.reason = reason;
    this.isTransient = isTransient;
    this.retryAfter = retryAfter;
  }
}

/** `fetch` and threads put what went wrong in an error's cause. */
export function rootCauseOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return (error.cause instanceof Error && rootCauseOf(error.cause)) || error.message;
}
