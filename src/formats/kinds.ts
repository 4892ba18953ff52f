/** By extension. These are read wherever they lie in a content root. */
const ALWAYS_READ = ["pdf", "docx", "pptx", "xlsx", "ipynb", "canvas"] as const;
/** Most such files are a program's, so they are read only where the settings name them. */
const READ_IF_NAMED = ["txt", "html"] as const;
const KINDS = [...ALWAYS_READ, ...READ_IF_NAMED];

export type DocumentKind = (typeof KINDS)[number];

/** Word keeps `~$report.docx` beside an open file, and macOS `._report.docx` on a foreign disk. */
const COMPANION = /(?:^|[/\\])(?:~\$|\._)[^/\\]*$/;

export function documentKindOf(path: string): DocumentKind | undefined {
  const extension = /\.(\w+)$/.exec(path)?.[1]?.toLowerCase();
  const kind = KINDS.find((one) => one === (extension === "htm" ? "html" : extension));
  return kind && !COMPANION.test(path) ? kind : undefined;
}

export function isReadByDefault(kind: DocumentKind): boolean {
  return ALWAYS_READ.some((one) => one === kind);
}

const PART = /^(page|slide)=0*(\d+)(?:&|$)/i;

/** The heading that a link's `#page=3` or `#slide=3` stands for. Any other fragment names a heading itself. */
export function headingOfFragment(fragment: string): string {
  const [, part, number] = PART.exec(fragment) ?? [];
  return part ? `${part.toLowerCase() === "page" ? "Page" : "Slide"} ${number}` : fragment;
}

/** Whether a heading is one that stands for a PDF's page or a slide. */
export function isPartHeading(text: string): boolean {
  return /^(?:Page|Slide) \d+$/.test(text);
}
