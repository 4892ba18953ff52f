import { plural, shorten } from "../platform/text.js";
import { checkCharacters } from "./check-limits.js";
import {
  type Convert,
  damaged,
  NEEDS_PASSWORD,
  NO_TEXT,
  type OnProgress,
  Unreadable,
  unread,
} from "./document.js";
import { blocks } from "./markdown.js";
import { annotationsOf } from "./pdf/annotations.js";
import { pageBlocks, typographyOf } from "./pdf/layout.js";
import { type Line, linesOf } from "./pdf/lines.js";
import { type Pdfium, withBytes, withPdfium } from "./pdf/pdfium.js";
import { withTextPage } from "./pdf/text-page.js";

interface PdfPage {
  readonly lines: readonly Line[];
  readonly annotations: readonly string[];
  /** Why a page that is not blank gave no text. */
  readonly problem?: "scan" | "damaged";
}

/** PDFium's codes for a missing password, and for a kind of encryption that it does not know. */
const LOCKED = [4, 5];
/** Room for an FPDF_FORMFILLINFO of version 1, with no callbacks. */
const FORM_INFO = Uint8Array.from({ length: 256 }, (_, index) => (index === 0 ? 1 : 0));
const SCAN = unread("no-text", "has no text: it is a scan or a picture, and there is no OCR");

export const convert: Convert = async (bytes, onProgress) => {
  const pages = await withPdfium((pdfium) =>
    withBytes(pdfium, bytes, (data) => {
      const document = pdfium.FPDF_LoadMemDocument(data, bytes.length, 0);
      if (document) return readPages(pdfium, document, onProgress);
      throw new Unreadable(
        LOCKED.includes(pdfium.FPDF_GetLastError()) ? NEEDS_PASSWORD : damaged("it is no valid PDF"),
      );
    }),
  );
  const typography = typographyOf(pages.flatMap(({ lines }) => lines));
  const texts = pages.map(({ lines, annotations }) =>
    blocks([...pageBlocks(lines, typography), ...annotations]),
  );
  const scans = listPages(pages, "scan");
  const broken = listPages(pages, "damaged");
  if (texts.every((text) => text === ""))
    throw new Unreadable(broken ? damaged("its pages cannot be read") : scans ? SCAN : NO_TEXT);
  return {
    markdown: blocks(texts.flatMap((text, index) => [`# Page ${index + 1}`, text])),
    notes: [
      scans && `There is only a scan or a picture on ${scans}, and no OCR.`,
      broken && `Damage hides the text of ${broken}.`,
    ].filter(Boolean),
  };
};

function readPages(pdfium: Pdfium, document: number, onProgress: OnProgress): PdfPage[] {
  return withBytes(pdfium, FORM_INFO, (info) => {
    const form = pdfium.FPDFDOC_InitFormFillEnvironment(document, info);
    const count = pdfium.FPDF_GetPageCount(document);
    let characters = 0;
    const pages = Array.from({ length: count }, (_, index): PdfPage => {
      onProgress(index / count);
      const page = pdfium.FPDF_LoadPage(document, index);
      if (!page) return { lines: [], annotations: [], problem: "damaged" };
      const lines = withTextPage(pdfium, page, linesOf);
      const annotations = annotationsOf(pdfium, page, form);
      const isScan = lines.length === 0 && pdfium.FPDFPage_CountObjects(page) > 0;
      pdfium.FPDF_ClosePage(page);
      for (const text of [...lines.map((line) => line.text), ...annotations]) characters += text.length;
      checkCharacters(characters);
      return { lines, annotations, ...(isScan && { problem: "scan" }) };
    });
    pdfium.FPDFDOC_ExitFormFillEnvironment(form);
    pdfium.FPDF_CloseDocument(document);
    return pages;
  });
}

/** Such as "2 pages (3, 7)". */
function listPages(pages: readonly PdfPage[], wanted: PdfPage["problem"]): string {
  const numbers = pages.flatMap(({ problem }, index) => (problem === wanted ? [index + 1] : []));
  return numbers.length > 0 ? `${plural(numbers.length, "page")} (${shorten(numbers.join(", "), 100)})` : "";
}
