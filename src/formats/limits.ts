/** What one document may cost. docs/limits.md lists these for users. */
export const DOCUMENT_LIMITS = {
  fileMegabytes: 100,
  htmlMegabytes: 20,
  /** Of the XML in an office file. Its pictures are never unpacked. */
  unpackedMegabytes: 200,
  seconds: 60,
  heapMegabytes: 1_024,
  /** WebAssembly's memory lies outside the heap. */
  pdfMegabytes: 512,
  // The rest stop a file well before the heap is full.
  xmlElements: 2_000_000,
  htmlTags: 1_000_000,
  jsonValues: 5_000_000,
  cells: 2_000_000,
  characters: 50_000_000,
  paragraphCharacters: 10_000_000,
  nesting: 200,
} as const;

export const MEGABYTE = 1024 * 1024;
