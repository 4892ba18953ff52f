import { decodeText } from "../platform/text.js";
import { checkCount } from "./check-limits.js";
import { DOCUMENT_LIMITS } from "./limits.js";

const BEFORE_A_VALUE = Buffer.from("[{,");

/** Values are counted first. `JSON.parse` cannot be interrupted, so a heap that it fills ends the whole process. */
export function parseBoundedJson<T>(bytes: Uint8Array<ArrayBuffer>): T {
  let count = 0;
  for (const sign of BEFORE_A_VALUE)
    for (let at = bytes.indexOf(sign); at >= 0; at = bytes.indexOf(sign, at + 1))
      checkCount(++count, DOCUMENT_LIMITS.jsonValues, "values");
  return JSON.parse(decodeText(bytes).trim() || "{}");
}
