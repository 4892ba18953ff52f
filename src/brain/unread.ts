import { extname } from "node:path";
import { listUpTo, plural, quote } from "../platform/text.js";
import type { Page } from "./page.js";

/** Kinds of file that hold words, which a search may be expected to cover. */
const DOCUMENT_KINDS = {
  PDF: "pdf",
  Word: "doc docx",
  Excel: "xls xlsx",
  PowerPoint: "ppt pptx",
  OpenDocument: "odt ods odp",
  iWork: "pages numbers key",
  "Google Docs": "gdoc gsheet gslides",
  text: "txt text",
  "rich text": "rtf",
  HTML: "html htm",
  CSV: "csv tsv",
  Org: "org",
  reStructuredText: "rst",
  AsciiDoc: "adoc asciidoc",
  LaTeX: "tex",
  "R Markdown": "rmd",
  Quarto: "qmd",
  notebook: "ipynb",
  canvas: "canvas",
  "e-book": "epub",
  email: "eml msg",
};

const MEDIA_KINDS = {
  image: "png jpg jpeg gif webp avif svg bmp heic tif tiff",
  audio: "mp3 m4a wav ogg flac",
  video: "mp4 mov webm mkv",
};

const [documentKinds, mediaKinds] = [byExtension(DOCUMENT_KINDS), byExtension(MEDIA_KINDS)];

const MANY_FILES = 5;
const MAX_NAMED = 3;

function byExtension(kinds: Record<string, string>): Map<string, string> {
  return new Map(
    Object.entries(kinds).flatMap(([kind, extensions]) =>
      extensions.split(" ").map((name) => [name, kind] as const),
    ),
  );
}

function extensionOf(path: string): string {
  return extname(path).slice(1).toLowerCase();
}

/** Whether the name ends as a picture's, a recording's or a document's does. */
export function isAttachmentName(name: string): boolean {
  return mediaKinds.has(extensionOf(name)) || documentKinds.has(extensionOf(name));
}

/** Such as "a PDF file". */
export function kindOfFile(path: string): string {
  const extension = extensionOf(path);
  const kind = documentKinds.get(extension) ?? mediaKinds.get(extension);
  if (kind) return `${/^([aeiou]|HTML|R )/i.test(kind) ? "an" : "a"} ${kind} file`;
  return extension ? `a file of type ${quote(extension)}` : "a file with no extension";
}

/** Counts the documents among these files, of each kind that there are many of. */
export function otherFilesNote(paths: readonly string[], readsFiles: boolean): string | undefined {
  const counts = new Map<string, number>();
  for (const kind of paths.map((path) => documentKinds.get(extensionOf(path)))) {
    if (kind) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  }
  const many = [...counts]
    .filter(([, count]) => count >= MANY_FILES)
    .sort(([a, ofA], [b, ofB]) => ofB - ofA || a.localeCompare(b, "en"))
    .map(([kind, count]) => plural(count, `${kind} file`));
  if (many.length === 0) return undefined;
  return `${readsFiles ? "" : "Only Markdown pages are searched. "}Not read: ${many.join(", ")}.`;
}

/** Names these folders, and those of the pages that have no text, since a result that draws on them may lack something. */
export function unreadableNote(pages: readonly Page[], folders: readonly string[] = []): string | undefined {
  const unread = pages.filter((page) => page.unreadable).map(({ path }) => path);
  const paths = [...folders.map((folder) => `${folder || "."}/`), ...unread];
  if (paths.length === 0) return undefined;
  const counts = [
    folders.length > 0 && plural(folders.length, "folder"),
    unread.length > 0 && plural(unread.length, "page"),
  ];
  return `${counts.filter(Boolean).join(" and ")} could not be read, so this may be incomplete: ${listUpTo(MAX_NAMED, paths.map(quote))}.`;
}

export function isPartlyRead({ unreadable, diagnostics }: Page): boolean {
  return !!unreadable || diagnostics.some(({ code }) => code === "too-complex" || code === "too-large");
}
