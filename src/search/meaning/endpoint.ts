import { EnvHttpProxyAgent, fetch, type Response } from "undici";
import * as z from "zod";
import { oneLine, shorten } from "../../platform/text.js";
import { type Embedder, EmbeddingError, rootCauseOf, type TextKind } from "./embedder.js";

interface EndpointOptions {
  /** The API's base, such as `https://api.openai.com/v1`, or the whole address. */
  readonly url: URL;
  readonly model: string;
  readonly key: string | undefined;
}

/** A model on a laptop's processor may take a minute for a batch. */
const TIMEOUT_MILLISECONDS = { query: 30_000, passage: 300_000 };
/** What servers answer to too many texts, or to one that is too long. */
const TOO_LARGE = [400, 413, 422];
const TRANSIENT = [408, 409, 429];
/** A text this short is not refused for its length. */
const SHORT_TEXT = 200;

const replySchema = z.object({
  data: z.array(z.object({ index: z.number().default(0), embedding: z.array(z.number()).min(1) })),
});

/** A server that speaks OpenAI's embeddings API. */
export class Endpoint implements Embedder {
  /** Far below OpenAI's 2,048 texts and 300,000 tokens, as some compatible servers take no more. */
  readonly batchSize: number = 32;
  readonly #url: URL;
  readonly #options: EndpointOptions;
  /** A plain HTTP server is on this machine or its network, so only HTTPS goes through a proxy. */
  readonly #dispatcher = new EnvHttpProxyAgent({ httpProxy: "" });

  constructor(options: EndpointOptions) {
    this.#options = options;
    this.#url = new URL(options.url);
    const base = this.#url.pathname.replace(/\/+$/, "") || "/v1";
    this.#url.pathname = base.endsWith("/embeddings") ? base : `${base}/embeddings`;
  }

  async open(): Promise<string> {
    return `${this.#url} ${this.#options.model}`;
  }

  async embed(texts: readonly string[], kind: TextKind): Promise<Float32Array[]> {
    const { response, body } = await this.#post(texts, kind);
    if (response.ok) return vectorsIn(body, texts.length);
    const smaller = TOO_LARGE.includes(response.status) ? halvesOf(texts) : [];
    if (smaller.length === 0) throw this.#refusal(response, body);
    const vectors: Float32Array[] = [];
    for (const half of smaller) vectors.push(...(await this.embed(half, kind)));
    return vectors;
  }

  close(): Promise<void> {
    return this.#dispatcher.destroy();
  }

  async #post(input: readonly string[], kind: TextKind): Promise<{ response: Response; body: string }> {
    const { model, key } = this.#options;
    try {
      const response = await fetch(this.#url, {
        method: "POST",
        headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
        body: JSON.stringify({ model, input, encoding_format: "float" }),
        // Pages go to the address that the operator gave, and nowhere else.
        redirect: "manual",
        dispatcher: this.#dispatcher,
        signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS[kind]),
      });
      return { response, body: await response.text() };
    } catch (error) {
      const detail = this.#describe(rootCauseOf(error));
      throw new EmbeddingError("the endpoint cannot be reached", { detail, isTransient: true });
    }
  }

  #refusal({ status, headers }: Response, body: string): EmbeddingError {
    const advice = status === 401 ? "Its key is taken from PAGETOOLS_EMBEDDINGS_KEY. " : "";
    return new EmbeddingError(`the endpoint answered ${status}`, {
      detail: advice + this.#describe(body),
      isTransient: (status >= 500 || TRANSIENT.includes(status)) && !body.includes("insufficient_quota"),
      retryAfter: millisecondsIn(headers.get("retry-after") ?? ""),
    });
  }

  #describe(problem: string): string {
    const { model, key } = this.#options;
    const shown = shorten(oneLine(key ? problem.replaceAll(key, "…") : problem), 300);
    return `${this.#url.origin}${this.#url.pathname}, model ${model}: ${shown}`;
  }
}

/** The texts in two batches, or the first half of a single text. */
function halvesOf(texts: readonly string[]): string[][] {
  const [text = ""] = texts;
  if (texts.length > 1) return [texts.slice(0, texts.length / 2), texts.slice(texts.length / 2)];
  return text.length > SHORT_TEXT ? [[text.slice(0, text.length / 2).toWellFormed()]] : [];
}

/** `Retry-After` is a number of seconds, or a date. */
function millisecondsIn(retryAfter: string): number | undefined {
  return Number(retryAfter) * 1_000 || Date.parse(retryAfter) - Date.now() || undefined;
}

function vectorsIn(body: string, count: number): Float32Array[] {
  let data: z.output<typeof replySchema>["data"] = [];
  try {
    data = replySchema.parse(JSON.parse(body)).data;
  } catch {
    // Reported below.
  }
  if (data.length !== count || data.some(({ embedding }) => embedding.length !== data[0]?.embedding.length))
    throw new EmbeddingError("the endpoint did not answer with one vector for each text", {
      detail: "--embeddings-url takes the base of an OpenAI-compatible API, which mostly ends in /v1.",
    });
  return data.sort((a, b) => a.index - b.index).map(({ embedding }) => Float32Array.from(embedding));
}
