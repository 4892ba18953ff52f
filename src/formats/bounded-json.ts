import { decodeText, formatNumber } from "../platform/text.js";
import { tooLarge, Unreadable } from "./document.js";
import { DOCUMENT_LIMITS } from "./limits.js";

const BEFORE_A_VALUE = Buffer.from("[{,");

/** Values are counted first. `JSON.parse` cannot be interrupted, so a heap that it fills ends the whole process. */
export function parseBoundedJson<T>(bytes: Uint8Array<ArrayBuffer>): T {
  const { jsonValues } = DOCUMENT_LIMITS;
  let count = 0;
  for (const sign of BEFORE_A_VALUE)
    for (let at = bytes.indexOf(sign); at >= 0; at = bytes.indexOf(sign, at + 1))
      if (++count > jsonValues)
        throw new Unreadable(tooLarge(`it has over ${formatNumber(jsonValues)} values`));
  return JSON.parse(decodeText(bytes).trim() || "{}");
}
