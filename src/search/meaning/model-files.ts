import { existsSync } from "node:fs";
import { join } from "node:path";

/** Of a model's folder, as it is laid out on the hub. The last two are there for some models only. */
export const SETTINGS_FILES = {
  tokenizer: "tokenizer.json",
  tokenizerConfig: "tokenizer_config.json",
  pooling: "1_Pooling/config.json",
  prompts: "config_sentence_transformers.json",
};

/** The first that a model has is used. */
export const WEIGHTS_FILES: readonly string[] = [
  "onnx/model_quantized.onnx",
  "onnx/model.onnx",
  "model.onnx",
];

export const MODEL_LAYOUT = `${SETTINGS_FILES.tokenizer} and one of ${WEIGHTS_FILES.join(", ")}`;

/** Nothing if the folder holds no whole model. */
export function weightsIn(folder: string): string | undefined {
  if (!existsSync(join(folder, SETTINGS_FILES.tokenizer))) return undefined;
  return WEIGHTS_FILES.map((name) => join(folder, name)).find(existsSync);
}
