import { serveCalls } from "../platform/thread.js";
import { convert } from "./convert.js";
import type { Extraction } from "./document.js";
import type { DocumentKind } from "./kinds.js";

const methods = {
  convert: (
    kind: DocumentKind,
    bytes: Uint8Array<ArrayBuffer>,
    progress: Float32Array,
  ): Promise<Extraction> => convert(kind, bytes, (fraction) => progress.fill(fraction)),
};

export type DocumentMethods = typeof methods;

serveCalls(methods);
