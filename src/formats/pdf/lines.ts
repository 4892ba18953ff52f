import { type Pdfium, withBytes } from "./pdfium.js";

export interface Line {
  readonly text: string;
  /** Of the font, in points. */
  readonly size: number;
  /** From the foot of the page. */
  readonly y: number;
}

/** Stands for a hyphen at the end of a line, which may or may not belong to the word. */
export const LINE_END_HYPHEN = "\ufffe";

/** In the order in which the page draws them, which is nearly always the order of reading. */
export function linesOf(pdfium: Pdfium, page: number): Line[] {
  const textPage = pdfium.FPDFText_LoadPage(page);
  const count = pdfium.FPDFText_CountChars(textPage);
  const lines: Line[] = [];
  withBytes(pdfium, new Uint8Array(24), (out) => {
    const floats = (): Float32Array => new Float32Array(pdfium.memory.buffer, out, 6);
    const sizeAt = (index: number): number => {
      pdfium.FPDFText_GetMatrix(textPage, index, out);
      const [, , c = 0, d = 1] = floats();
      return Math.round(pdfium.FPDFText_GetFontSize(textPage, index) * Math.hypot(c, d) * 2) / 2;
    };
    let text = "";
    let inked: number[] = [];
    for (let index = 0; index <= count; index++) {
      const code = index < count ? pdfium.FPDFText_GetUnicode(textPage, index) : 10;
      const isHyphen = code === 2 && pdfium.FPDFText_IsHyphen(textPage, index) === 1;
      if (isHyphen) text += LINE_END_HYPHEN;
      else if (code >= 32 && code <= 0x10ffff) text += String.fromCodePoint(code);
      else if (code === 9) text += " ";
      if (code > 32) inked.push(index);
      if (code !== 10 && !isHyphen) continue;
      const middle = inked[inked.length >> 1];
      if (middle !== undefined) {
        const size = sizeAt(middle);
        pdfium.FPDFText_GetLooseCharBox(textPage, middle, out);
        lines.push({ text: text.trim(), size, y: floats()[3] ?? 0 });
      }
      text = "";
      inked = [];
    }
  });
  pdfium.FPDFText_ClosePage(textPage);
  return lines;
}
