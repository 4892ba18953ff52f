import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, resolve } from "node:path";
import type { Command } from "commander";
import { clamp, debounce } from "es-toolkit";
import { type Brain, rootOf } from "../brain/brain.js";
import { cacheFile } from "../platform/cache.js";
import { SetupError, type Warn } from "../platform/errors.js";
import { quote } from "../platform/text.js";
import type { Embedder } from "../search/meaning/embedder.js";
import type { MeaningIndex } from "../search/meaning/meaning-index.js";
import { MODEL_LAYOUT, weightsIn } from "../search/meaning/model-files.js";
import { commandLine } from "./command-line.js";
import { apiUrl } from "./options.js";
import { progressBar } from "./progress.js";
import { warn as warnOnTerminal } from "./terminal.js";

export interface EmbeddingFlags {
  /** True for the flag alone. */
  readonly embeddings?: string | true;
  readonly embeddingsUrl?: URL;
}

const DEFAULT_MODELS = { local: "Xenova/all-MiniLM-L6-v2", endpoint: "text-embedding-3-small" };
const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;
/** The model takes half of the cores, within these bounds. */
const THREADS = { least: 2, most: 4 };
const EDIT_SETTLE_MILLISECONDS = 500;

export function addEmbeddingFlags(command: Command): Command {
  return command
    .option(
      "--embeddings [model]",
      `search by meaning too, with a local model: a name on Hugging Face or a folder (default: ${DEFAULT_MODELS.local})`,
    )
    .option(
      "--embeddings-url <url>",
      "send pages and searches to this OpenAI-compatible API instead, for the model that --embeddings names",
      (typed) => apiUrl(typed, "https://api.openai.com/v1", "PAGETOOLS_EMBEDDINGS_KEY"),
    );
}

/** The name of the model, or the absolute path of its folder. Nothing without the flags. */
function modelOf({ embeddings, embeddingsUrl }: EmbeddingFlags): string | undefined {
  if (embeddings === undefined && !embeddingsUrl) return undefined;
  if (typeof embeddings !== "string") return DEFAULT_MODELS[embeddingsUrl ? "endpoint" : "local"];
  if (!embeddingsUrl && weightsIn(embeddings)) return resolve(embeddings);
  // A folder that exists is refused, since it was probably meant as the brain, and the flag took it.
  if (!existsSync(embeddings) && (embeddingsUrl ? embeddings !== "" : HUB_NAME.test(embeddings)))
    return embeddings;
  const wanted = embeddingsUrl
    ? "the name of one of the endpoint's models"
    : `a name such as ${DEFAULT_MODELS.local}, or a folder with ${MODEL_LAYOUT}`;
  throw new SetupError(
    `${quote(embeddings)} is no model. --embeddings takes ${wanted}. For the default model, put the flag last.`,
  );
}

/** The index for search by meaning. Its code is loaded only if the flags ask for it. */
export async function openMeaning(
  folder: string,
  flags: EmbeddingFlags,
  {
    isOneOff = false,
    warn = warnOnTerminal,
  }: { readonly isOneOff?: boolean; readonly warn?: Warn | undefined },
): Promise<MeaningIndex | undefined> {
  const model = modelOf(flags);
  if (model === undefined) return undefined;
  const caches = dirname(cacheFile(rootOf(folder), "search"));
  const { MeaningIndex } = await import("../search/meaning/meaning-index.js");
  return new MeaningIndex(await embedderFor(model, flags), { folder: caches, isOneOff, warn });
}

async function embedderFor(model: string, flags: EmbeddingFlags): Promise<Embedder> {
  if (flags.embeddingsUrl) {
    const { Endpoint } = await import("../search/meaning/endpoint.js");
    return new Endpoint({
      url: flags.embeddingsUrl,
      model,
      key: process.env.PAGETOOLS_EMBEDDINGS_KEY?.trim(),
    });
  }
  const { LocalModel } = await import("../search/meaning/local-model.js");
  const cores = availableParallelism();
  const threads = Math.min(cores, clamp(Math.floor(cores / 2), THREADS.least, THREADS.most));
  return new LocalModel({ model, threads, commandLine, onDownload: progressBar(`Downloading ${model}`) });
}

/** Words are indexed when a search wants them. Embedding takes longer, so it starts as soon as a file is saved. */
export function followEdits(brain: Brain, meaning: MeaningIndex): void {
  // A failure here shows in the next search.
  const follow = (): Promise<unknown> => brain.buildIndexes().catch(() => undefined);
  brain.onWarm(() => {
    brain.onChange(debounce(follow, EDIT_SETTLE_MILLISECONDS));
    brain.buildIndexes().then(
      () => meaning.complete(),
      () => undefined,
    );
  });
}

/** The same flags for a command that runs in another folder. */
export function embeddingArguments(flags: EmbeddingFlags): string[] {
  const model = typeof flags.embeddings === "string" ? [modelOf(flags) as string] : [];
  return [
    ...(flags.embeddingsUrl ? ["--embeddings-url", flags.embeddingsUrl.href] : []),
    ...(flags.embeddings ? ["--embeddings", ...model] : []),
  ];
}

/** What the user should know before a client starts the server, whose own messages the client would hide. */
export async function embeddingAdvice(folder: string, flags: EmbeddingFlags): Promise<string[]> {
  if (modelOf(flags) === undefined) return [];
  const ahead = `To embed the pages ahead: ${commandLine(["pagetools", "index", folder, ...embeddingArguments(flags)])}`;
  if (flags.embeddingsUrl)
    return [
      `Pages and searches are sent to ${flags.embeddingsUrl.origin}. If it needs a key, set PAGETOOLS_EMBEDDINGS_KEY in the client's environment for this server.`,
      ahead,
    ];
  const { findRuntime, runtimeAdvice } = await import("../search/meaning/local-model.js");
  return findRuntime() ? [ahead] : [runtimeAdvice(commandLine), ahead];
}
