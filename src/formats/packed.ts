import { deserialize, serialize } from "node:v8";
import { once } from "es-toolkit";
import type { Extraction, Sheet } from "./document.js";

/** An extraction as it crosses threads and is cached. As objects, a large workbook's cells would hold up every call. */
export type Packed = Extraction & { readonly packedSheets?: Uint8Array };

export function pack(extraction: Extraction): Packed {
  if (extraction.kind === "unread" || !extraction.sheets) return extraction;
  const { sheets, ...rest } = extraction;
  return { ...rest, packedSheets: serialize(sheets) };
}

/** The cells are unpacked when they are first wanted. */
export function unpack(packed: Packed): Extraction {
  if (packed.kind === "unread" || !packed.packedSheets) return packed;
  const { packedSheets, ...rest } = packed;
  const sheets = once((): Sheet[] => deserialize(packedSheets));
  return {
    ...rest,
    get sheets() {
      return sheets();
    },
  };
}
