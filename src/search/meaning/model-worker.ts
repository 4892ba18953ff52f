import { createHash } from "node:crypto";
import { createReadStream, existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import type * as Onnx from "onnxruntime-common";
import { serveCalls } from "../../platform/thread.js";
import type { TextKind } from "./embedder.js";
import { SETTINGS_FILES, weightsIn } from "./model-files.js";

const MAX_TOKENS = 512;

let embed: (text: string, kind: TextKind) => Promise<Float32Array>;

const methods = {
  /** `runtime` is the main file of onnxruntime-node. Returns a hash of the model's files. */
  async load(runtime: string, folder: string, threads: number): Promise<string> {
    const { InferenceSession, Tensor }: typeof Onnx = createRequire(import.meta.url)(runtime);
    const settings = (name: keyof typeof SETTINGS_FILES) => {
      const file = join(folder, SETTINGS_FILES[name]);
      return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
    };
    const config = settings("tokenizerConfig");
    const tokenizer = new Tokenizer(settings("tokenizer"), config);
    const maxTokens = Math.min(config.model_max_length ?? MAX_TOKENS, MAX_TOKENS);
    const takesFirstToken = settings("pooling").pooling_mode_cls_token === true;
    const { query = "", document = "", passage = document } = settings("prompts").prompts ?? {};
    const weights = weightsIn(folder) as string;
    const session = await InferenceSession.create(weights, {
      intraOpNumThreads: threads,
      // Threads that spin while they wait would take the processor from calls.
      extra: { session: { intra_op: { allow_spinning: "0" } } },
      // Plans of memory are kept for each length of input, and nearly every text has another.
      enableMemPattern: false,
      logSeverityLevel: 4,
    });

    embed = async (text, kind) => {
      const all = tokenizer.encode({ query, passage }[kind] + text).ids;
      // The last token marks the end, and stays.
      const ids = all.length > maxTokens ? all.toSpliced(maxTokens - 1, all.length - maxTokens) : all;
      const inputs: Record<string, number[]> = { input_ids: ids, attention_mask: ids.map(() => 1) };
      const feeds = session.inputNames.map((name) => {
        const values = BigInt64Array.from(inputs[name] ?? ids.map(() => 0), BigInt);
        return [name, new Tensor("int64", values, [1, ids.length])];
      });
      const outputs = await session.run(Object.fromEntries(feeds));
      const { data, dims } = (outputs.sentence_embedding ?? Object.values(outputs)[0]) as Onnx.Tensor;
      const width = dims.at(-1) ?? 0;
      return sumOfRows((data as Float32Array).subarray(0, takesFirstToken ? width : undefined), width);
    };

    const hash = createHash("sha256").update(JSON.stringify([takesFirstToken, passage]));
    for (const file of [join(folder, SETTINGS_FILES.tokenizer), weights])
      for await (const bytes of createReadStream(file)) hash.update(bytes);
    return hash.digest("hex");
  },
  /** One text at a time: a quantized model scales a batch as a whole, so its texts would change one another. */
  embed: (text: string, kind: TextKind): Promise<Float32Array> => embed(text, kind),
};

/** As good as the mean of the tokens' vectors, since only the direction counts. */
function sumOfRows(matrix: Float32Array, width: number): Float32Array {
  const sum = new Float32Array(width);
  for (let cell = 0; cell < matrix.length; cell++)
    sum[cell % width] = (sum[cell % width] ?? 0) + (matrix[cell] ?? 0);
  return sum;
}

export type ModelMethods = typeof methods;

serveCalls(methods);
