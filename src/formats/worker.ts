import { serveCalls } from "../platform/thread.js";
import { convert } from "./convert.js";
import type { DocumentKind } from "./kinds.js";
import { type Packed, pack } from "./packed.js";

const methods = {
  convert: (kind: DocumentKind, bytes: Uint8Array<ArrayBuffer>, progress: Float32Array): Promise<Packed> =>
    convert(kind, bytes, (fraction) => progress.fill(fraction)).then(pack),
};

export type DocumentMethods = typeof methods;

serveCalls(methods);
