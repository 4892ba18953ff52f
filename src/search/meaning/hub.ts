import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { EnvHttpProxyAgent, fetch, type Response } from "undici";
import { writeFileAtomically } from "../../platform/atomic-file.js";
import { EmbeddingError, rootCauseOf } from "./embedder.js";
import { MODEL_LAYOUT, SETTINGS_FILES, WEIGHTS_FILES, weightsIn } from "./model-files.js";

type OnProgress = (fraction: number) => void;

/** Fetches a model from Hugging Face. The weights come last, so a folder that has them is whole. */
export async function downloadModel(
  name: string,
  folder: string,
  onProgress: OnProgress,
  signal: AbortSignal,
): Promise<void> {
  const { HF_ENDPOINT, HF_TOKEN } = process.env;
  const hub = (HF_ENDPOINT || "https://huggingface.co").replace(/\/$/, "");
  const headers = HF_TOKEN ? { authorization: `Bearer ${HF_TOKEN}` } : {};
  const dispatcher = new EnvHttpProxyAgent({ httpProxy: "" });
  /** False if the model has no such file. */
  const download = async (file: string, report?: OnProgress): Promise<boolean> => {
    const response = await fetch(`${hub}/${name}/resolve/main/${file}`, { headers, dispatcher, signal });
    if (response.status === 404) return false;
    if (!response.ok) throw new Error(`${response.status} ${response.statusText}`);
    await mkdir(dirname(join(folder, file)), { recursive: true });
    await writeFileAtomically(join(folder, file), bytesOf(response, report));
    return true;
  };
  try {
    for (const file of Object.values(SETTINGS_FILES)) await download(file);
    for (const file of WEIGHTS_FILES) if (await download(file, onProgress)) break;
    if (!weightsIn(folder)) throw new Error(`it has no such model with ${MODEL_LAYOUT}`);
  } catch (error) {
    const detail = `${name} from ${hub}: ${rootCauseOf(error)}`;
    throw new EmbeddingError("the model could not be downloaded", { detail });
  } finally {
    await dispatcher.destroy();
  }
}

async function* bytesOf({ body, headers }: Response, onProgress?: OnProgress): AsyncGenerator<Uint8Array> {
  const total = Number(headers.get("content-length") ?? Number.POSITIVE_INFINITY);
  let received = 0;
  for await (const bytes of body ?? []) {
    received += bytes.length;
    onProgress?.(Math.min(1, received / total));
    yield bytes;
  }
}
