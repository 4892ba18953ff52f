import { type Pdfium, withBytes } from "./pdfium.js";

export interface Box {
  readonly left: number;
  readonly right: number;
  readonly bottom: number;
}

/** The characters of a page, each by its index. */
export interface TextPage {
  readonly length: number;
  codeAt(index: number): number;
  boxAt(index: number): Box;
  /** In points as drawn, to the nearest half. */
  sizeAt(index: number): number;
  isBoldAt(index: number): boolean;
}

/** Room for a box, a matrix or a font's name. */
const ANSWER = new Uint8Array(256);
/** `CMBX` and `SFBX` are TeX's bold fonts. */
const BOLD_FONT = /bold|black|heavy|demi|-medi(?!um)|(?:cm|sf)bx/i;

export function withTextPage<T>(pdfium: Pdfium, page: number, work: (text: TextPage) => T): T {
  const handle = pdfium.FPDFText_LoadPage(page);
  const result = withBytes(pdfium, ANSWER, (answer) => {
    let floats = new Float32Array();
    const floatAt = (position: number): number => {
      // A view is emptied when the memory grows.
      if (floats.length === 0) floats = new Float32Array(pdfium.memory.buffer, answer, 6);
      return floats[position] ?? 0;
    };
    return work({
      length: Math.max(pdfium.FPDFText_CountChars(handle), 0),
      codeAt: (index) => pdfium.FPDFText_GetUnicode(handle, index),
      boxAt(index) {
        pdfium.FPDFText_GetLooseCharBox(handle, index, answer);
        return { left: floatAt(0), right: floatAt(2), bottom: floatAt(3) };
      },
      sizeAt(index) {
        pdfium.FPDFText_GetMatrix(handle, index, answer);
        const size = pdfium.FPDFText_GetFontSize(handle, index) * Math.hypot(floatAt(2), floatAt(3));
        return Math.round(Math.abs(size) * 2) / 2;
      },
      isBoldAt(index) {
        const length = pdfium.FPDFText_GetFontInfo(handle, index, answer, ANSWER.length, 0);
        return (
          length <= ANSWER.length &&
          BOLD_FONT.test(Buffer.from(pdfium.memory.buffer, answer, length).toString())
        );
      },
    });
  });
  pdfium.FPDFText_ClosePage(handle);
  return result;
}
