import { LRUCache } from "lru-cache";
import { type Diagnostic, diagnose, PAGE_START } from "../parser/diagnostic.js";
import type { Dialect } from "../parser/dialects/dialect.js";
import { type PageFacts, tasksAmong } from "../parser/page.js";
import type { Fields, Quoted } from "../parser/yaml-fields.js";
import { LIMITS } from "../platform/limits.js";
import { isMdxName } from "../platform/paths.js";
import { cleanText, decodeText } from "../platform/text.js";
import { type Lists, listIn, packPage, summaryIn } from "./packed-page.js";
import type { PageNames } from "./page-names.js";
import type { Area } from "./settings.js";

interface PageSource {
  readonly path: string;
  readonly area: Area;
  /** For a symbolic link, the path of the page that it stands for. */
  readonly linkTarget?: string | undefined;
  readonly modifiedAt: number;
  readonly createdAt?: number;
}

export const PAGE_TOO_LARGE = diagnose(
  "too-large",
  PAGE_START,
  `The page is over the limit of ${LIMITS.pageBytes / 1024 / 1024} MB, so it is not read.`,
  "split it, or list it under `ignore` in pagetools.json",
);

const NONE: readonly never[] = [];

/** The texts that were last asked for. Callers go through pages one at a time, so a few are enough. */
const recentTexts = new LRUCache<Page, { readonly stored: string; readonly text: string }>({
  max: 4,
  memoMethod: (page) => {
    const stored = decodeText(page.bytes);
    return { stored, text: page.isClean ? stored : cleanText(stored) };
  },
});

/**
 * A page at one moment. An edit makes a new one, so anything derived from it can be kept with it.
 * Its lists are unpacked when first wanted, and its text whenever it is.
 */
export class Page implements PageFacts, PageNames, PageSource {
  readonly path: string;
  readonly area: Area;
  readonly linkTarget?: string | undefined;
  readonly modifiedAt: number;
  readonly createdAt: number;
  readonly title: string;
  readonly aliases: readonly string[];
  readonly otherNames: readonly string[];
  readonly dialect: Dialect;
  readonly fields: Fields;
  readonly quoted: Quoted;
  readonly tags: readonly string[];
  readonly bodyOffset: number;
  readonly bodyLine: number;
  /** The git blob id of the file's bytes. */
  readonly hash: string;
  readonly size: number;
  readonly isClean: boolean;
  /** Why the page has no text. */
  readonly unreadable: Diagnostic | undefined;
  readonly packed: Buffer<ArrayBuffer>;
  #lists: Partial<Lists> | undefined;
  #tasks: PageFacts["tasks"] | undefined;

  constructor(source: PageSource, packed: Uint8Array<ArrayBuffer>, unreadable?: Diagnostic) {
    this.packed = Buffer.from(packed.buffer, packed.byteOffset, packed.length);
    const summary = summaryIn(this.packed);
    this.path = source.path;
    this.area = source.area;
    this.linkTarget = source.linkTarget;
    this.modifiedAt = source.modifiedAt;
    this.createdAt = source.createdAt ?? source.modifiedAt;
    this.title = summary.title;
    this.aliases = summary.aliases.length > 0 ? summary.aliases : NONE;
    this.otherNames = summary.otherNames.length > 0 ? summary.otherNames : NONE;
    this.dialect = summary.dialect;
    this.fields = summary.fields;
    this.quoted = summary.quoted;
    this.tags = summary.tags.length > 0 ? summary.tags : NONE;
    this.bodyOffset = summary.bodyOffset;
    this.bodyLine = summary.bodyLine;
    this.hash = summary.hash;
    this.size = summary.size;
    this.isClean = summary.isClean;
    this.unreadable = unreadable;
    this.#tasks = summary.hasTasks ? undefined : NONE;
  }

  /** The file's content. */
  get bytes(): Buffer<ArrayBuffer> {
    return this.packed.subarray(this.packed.length - this.size);
  }

  /** The text exactly as it is in the file, less any byte-order mark. */
  get stored(): string {
    return recentTexts.memo(this).stored;
  }

  /** Clean text: LF line ends, NFC, no blanks at the ends of lines. */
  get text(): string {
    return recentTexts.memo(this).text;
  }

  get diagnostics(): PageFacts["diagnostics"] {
    return this.unreadable ? [this.unreadable] : this.#list("diagnostics");
  }

  get storedViews(): PageFacts["storedViews"] {
    return this.#list("storedViews");
  }

  get fences(): PageFacts["fences"] {
    return this.#list("fences");
  }

  get snippets(): PageFacts["snippets"] {
    return this.#list("snippets");
  }

  get definitions(): PageFacts["definitions"] {
    return this.#list("definitions");
  }

  get blocks(): PageFacts["blocks"] {
    return this.#list("blocks");
  }

  get inlineFields(): PageFacts["inlineFields"] {
    return this.#list("inlineFields");
  }

  get anchors(): PageFacts["anchors"] {
    return this.#list("anchors");
  }

  get headings(): PageFacts["headings"] {
    return this.#list("headings");
  }

  get links(): PageFacts["links"] {
    return this.#list("links");
  }

  get items(): PageFacts["items"] {
    return this.#list("items");
  }

  get tasks(): PageFacts["tasks"] {
    this.#tasks ??= tasksAmong(this.items);
    return this.#tasks;
  }

  /** The same as `links`, but the list is not kept. For a pass over all pages, which would fill the heap. */
  linksInPassing(): PageFacts["links"] {
    return this.#lists?.links ?? listIn(this.packed, "links");
  }

  #list<Name extends keyof Lists>(name: Name): Lists[Name] {
    this.#lists ??= {};
    this.#lists[name] ??= listIn(this.packed, name);
    return this.#lists[name] as Lists[Name];
  }
}

/** What a writer must show to replace a page. */
export function versionOf(hash: string): string {
  return hash.slice(0, 16);
}

export function dialectOf({ path, area }: Pick<PageSource, "path" | "area">): Dialect {
  return isMdxName(path) ? "mdx" : (area.dialect ?? "markdown");
}

export function makePage(source: PageSource, bytes: Uint8Array<ArrayBuffer>): Page {
  return new Page(source, packPage(source.path, dialectOf(source), bytes));
}

export function unreadablePage(source: PageSource, reason: Diagnostic): Page {
  return new Page(source, packPage(source.path, dialectOf(source), new Uint8Array()), reason);
}
