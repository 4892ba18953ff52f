import { commentBlock, plainParagraph } from "../markdown.js";
import { type Pdfium, readString, withBytes } from "./pdfium.js";

const LINK = 2;
const POPUP = 16;
const WIDGET = 20;

/** A page's comments and filled form fields, which are no part of its text. */
export function annotationsOf(pdfium: Pdfium, page: number, form: number): string[] {
  const found = Array.from({ length: pdfium.FPDFPage_GetAnnotCount(page) }, (_, index) => {
    const annotation = pdfium.FPDFPage_GetAnnot(page, index);
    const type = pdfium.FPDFAnnot_GetSubtype(annotation);
    const isComment = type !== LINK && type !== POPUP;
    const block =
      type === WIDGET ? fieldOf(pdfium, annotation, form) : isComment ? commentOf(pdfium, annotation) : "";
    pdfium.FPDFPage_CloseAnnot(annotation);
    return block;
  });
  // Each button of a group gives the group's value.
  return [...new Set(found)];
}

function fieldOf(pdfium: Pdfium, annotation: number, form: number): string {
  const read = (what: "Name" | "AlternateName" | "Value"): string =>
    readString(pdfium, (out, size) => pdfium[`FPDFAnnot_GetFormField${what}`](form, annotation, out, size));
  const value = read("Value").trim();
  return value === "" || value === "Off"
    ? ""
    : plainParagraph(`${read("AlternateName") || read("Name")}: ${value}`);
}

function commentOf(pdfium: Pdfium, annotation: number): string {
  const read = (key: string): string =>
    withBytes(pdfium, Buffer.from(`${key}\0`), (name) =>
      readString(pdfium, (out, size) => pdfium.FPDFAnnot_GetStringValue(annotation, name, out, size)),
    );
  return commentBlock({ author: read("T") }, plainParagraph(read("Contents")));
}
