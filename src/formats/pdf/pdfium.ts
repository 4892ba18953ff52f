import { readFileSync } from "node:fs";
import { PDFiumModule } from "@hyzyla/pdfium";
import { noop } from "es-toolkit";
import { builtFile } from "../../platform/build-info.js";
import { tooLarge, Unreadable } from "../document.js";
import { DOCUMENT_LIMITS, MEGABYTE } from "../limits.js";

type FunctionName =
  | "malloc"
  | "free"
  | `FPDF_${"InitLibrary" | "LoadMemDocument" | "GetLastError" | "CloseDocument"}`
  | `FPDF_${"GetPageCount" | "LoadPage" | "ClosePage"}`
  | `FPDFDOC_${"Init" | "Exit"}FormFillEnvironment`
  | `FPDFPage_${"CountObjects" | "GetAnnotCount" | "GetAnnot" | "CloseAnnot"}`
  | `FPDFAnnot_Get${"Subtype" | "StringValue" | "FormFieldName" | "FormFieldAlternateName" | "FormFieldValue"}`
  | `FPDFText_${"LoadPage" | "ClosePage" | "CountChars" | "GetUnicode"}`
  | `FPDFText_Get${"FontSize" | "FontInfo" | "Matrix" | "LooseCharBox"}`;

interface Memory {
  readonly buffer: ArrayBuffer;
  grow(pages: number): number;
}

/** PDFium's C functions, as the package's own classes give no positions, comments or forms. This build runs no script. */
export type Pdfium = Readonly<Record<FunctionName, (...args: number[]) => number>> & {
  readonly memory: Memory;
};

const PAGE_BYTES = 65_536;

let idle: Pdfium | undefined;

/** An instance is used again only after a success, as a failure may leave its memory in any state. */
export async function withPdfium<T>(work: (pdfium: Pdfium) => T): Promise<T> {
  const pdfium = idle ?? (await start());
  idle = undefined;
  const { memory } = pdfium;
  const { pdfMegabytes } = DOCUMENT_LIMITS;
  let isFull = false;
  // The module states no maximum of its own, and grows its memory through this method.
  memory.grow = (pages) => {
    isFull = memory.buffer.byteLength + pages * PAGE_BYTES > pdfMegabytes * MEGABYTE;
    if (isFull) throw new RangeError("The memory is at its limit.");
    return Object.getPrototypeOf(memory).grow.call(memory, pages);
  };
  try {
    const result = work(pdfium);
    // PDFium may go on without what it had no room for.
    if (!isFull) {
      idle = pdfium;
      return result;
    }
  } catch (error) {
    if (!isFull) throw error;
  }
  throw new Unreadable(tooLarge(`it needs over ${pdfMegabytes} MB of memory`));
}

async function start(): Promise<Pdfium> {
  const wasmBinary = new Uint8Array(readFileSync(builtFile("pdfium.wasm"))).buffer;
  // What it prints would go to the server's stdout.
  const options = { wasmBinary, locateFile: () => "", print: noop, printErr: noop };
  const pdfium = (await PDFiumModule(options)).wasmExports as unknown as Pdfium;
  pdfium.FPDF_InitLibrary();
  return pdfium;
}

/** Lends `work` a copy of the bytes in PDFium's memory. */
export function withBytes<T>(pdfium: Pdfium, bytes: Uint8Array, work: (pointer: number) => T): T {
  const pointer = pdfium.malloc(bytes.length);
  if (!pointer) throw new RangeError("PDFium has no memory left.");
  new Uint8Array(pdfium.memory.buffer).set(bytes, pointer);
  const result = work(pointer);
  pdfium.free(pointer);
  return result;
}

/** For a function that fills a buffer with UTF-16, and returns the size that it needs. */
export function readString(pdfium: Pdfium, fill: (pointer: number, size: number) => number): string {
  const size = fill(0, 0);
  if (size <= 2) return "";
  return withBytes(pdfium, new Uint8Array(size), (pointer) => {
    fill(pointer, size);
    return Buffer.from(pdfium.memory.buffer, pointer, size - 2).toString("utf16le");
  });
}
