import type { Heading } from "../parser/headings.js";
import { blankLines, type PageFacts } from "../parser/page.js";
import { textAt, textsOf } from "../parser/yaml-fields.js";
import { withoutExtension } from "../platform/paths.js";
import { keyOf } from "./document-key.js";

/** All that search reads of a page, or of any file that can be given as Markdown. */
export interface SearchDocument
  extends Pick<
    PageFacts,
    "dialect" | "fields" | "tags" | "headings" | "storedViews" | "bodyOffset" | "bodyLine"
  > {
  readonly path: string;
  /** The folder that it is served from. */
  readonly area: { readonly path: string; readonly role: string };
  /** Changes whenever the content does. */
  readonly hash: string;
  readonly size: number;
  readonly title: string;
  readonly aliases: readonly string[];
  readonly text: string;
}

export type Search<D> =
  | {
      /** The first is the query as it was typed. */
      readonly wordings: readonly string[];
      /** Whether meaning counts too, where it is on. A filter goes by words alone. */
      readonly byMeaning?: boolean;
    }
  | { readonly like: D };

/** What one search runs on. */
export interface Corpus<D extends SearchDocument> {
  /** Hidden ones too, since all callers share the index. */
  readonly documents: readonly D[];
  /** Left out if the caller sees all. */
  readonly isVisible: ((document: D) => boolean) | undefined;
  /** Those that have the query as a name. */
  readonly named: readonly D[];
  /** Whether it goes after all others. */
  isDemoted(document: D): boolean;
  /** Those of its links that lead to a document and have a wanted label. */
  linksIn(document: D, isWanted: (label: string) => boolean): { label: string; target: D }[];
  backlinksOf(document: D): readonly D[];
  /** The heading that a reader gets who asks for a section by this name. */
  headingFor(document: D, name: string): Heading | undefined;
}

/** A document as it is sent to the index. */
export interface IndexInput {
  readonly key: string;
  readonly title: string;
  readonly about: string;
  /** Every word by which it can be found, those of the other fields too. */
  readonly text: string;
}

/** Stored copies of views are not the document's own words. */
export function searchableText({ text, storedViews }: SearchDocument): string {
  return blankLines(text, storedViews);
}

/** The path without what all documents share. */
export function searchablePath({ path, area }: SearchDocument): string {
  return withoutExtension(area.role === "content" ? path.slice(area.path.length) : path);
}

export function indexInputOf(document: SearchDocument): IndexInput {
  const { title, aliases, tags, fields, bodyOffset } = document;
  const path = searchablePath(document);
  return {
    key: keyOf(document),
    title: [title, ...aliases].join("\n"),
    about: [path, ...tags, textAt(fields, "description")].join("\n"),
    text: [path, ...textsOf(fields), searchableText(document).slice(bodyOffset)].join("\n"),
  };
}
