import type { Page } from "../brain/page.js";
import type { Change, Outcome } from "../history/change.js";
import type { Diff } from "../history/diff/page-diff.js";
import type { Day } from "../parser/dates.js";
import type { Heading } from "../parser/headings.js";
import type { Row } from "../query/rows/row.js";
import type { Value } from "../query/value.js";
import type { Excerpt } from "../search/best-line.js";

// What a call found, with every link resolved and every value computed. The model's text and the app are both made from it.

export type Result = Listing | ChangesResult | PageResult | PagesResult | ViewResult;

export interface ListedPage {
  readonly path: string;
  readonly title: string;
  readonly change?: Change;
  /** What sets it apart from the others in its list, such as "tool". */
  readonly labels?: readonly string[];
  /** What shows why it is listed, in the page's order. */
  readonly excerpts?: readonly Excerpt[];
  /** For a backlink, how many more lines link. */
  readonly linesLeft?: number;
}

/** A stretch of a list of pages. */
export interface Listing {
  readonly kind: "listing";
  /** Says what is listed, or that nothing is. */
  readonly summary: string;
  /** Sentences on what could not be read or compared. */
  readonly notes: readonly string[];
  readonly entries: readonly ListedPage[];
  readonly offset: number;
  readonly total: number;
}

/** A page, or a section of one. */
export interface PageResult {
  readonly kind: "page";
  readonly page: Page;
  readonly change: Change;
  readonly content: Prose;
  /** Where the model's text starts. */
  readonly offset: number;
  readonly outline: readonly Heading[];
  /** Set for a raw read from the start, and shown only if all of the text is. */
  readonly version: string | undefined;
  /** A sentence that names the other sections of the same name. */
  readonly note?: string | undefined;
  /** Set if the file is a picture. `data` is in base64. */
  readonly picture?: { readonly mimeType: string; readonly data: string };
}

/** Several pages that were read at once. A note stands for one that could not be. */
export interface PagesResult {
  readonly kind: "pages";
  readonly reads: readonly (PageResult | Note)[];
}

/** A page's own Markdown, and what takes the place of parts of it. */
export interface Prose {
  readonly kind: "prose";
  /** Where its links start from. */
  readonly page: Page;
  readonly markdown: string;
  /** In order, and apart from each other. */
  readonly insertions: readonly Insertion[];
  /** Set if the insertions drop any comment. */
  readonly dropsComments?: boolean;
}

export interface Insertion {
  /** Offsets in the Markdown. They are equal where nothing is replaced. */
  readonly start: number;
  readonly end: number;
  /** Nothing, where the stretch is only dropped. */
  readonly content: Computed | undefined;
}

export type Computed = ViewResult | InlineValue | Embed | Note;

/** Another page without its front matter, or a section or block of it. */
export interface Embed {
  readonly kind: "embed";
  /** As typed: a heading, `A#B` or `^id`. Empty for the whole page. */
  readonly anchor: string;
  readonly content: Prose;
}

/** The value of an expression in running text. */
export interface InlineValue {
  readonly kind: "value";
  readonly value: Value;
  readonly notes: readonly string[];
}

/** Our own words, such as why a block is not computed. */
export interface Note {
  readonly kind: "note";
  readonly text: string;
  /** The Markdown that it is about, which stays in front of it. */
  readonly source?: string;
}

export type ViewStyle = "list" | "table" | "count" | "text";

/** What a view, a base or a Dataview query selects. */
export interface ViewResult {
  readonly kind: "view";
  readonly style: ViewStyle;
  /** What a row is, in the singular. */
  readonly noun: string;
  /** The words after a count. */
  readonly label: string | undefined;
  /** The names of a row's cells. */
  readonly columns: readonly string[];
  /** Whether a link that a page typed is shown with its path. One that a query makes always is. */
  readonly showsPaths: boolean;
  /** Just one, with no key, where the rows are not grouped. */
  readonly groups: readonly Group[];
  readonly figures: readonly Figure[];
  /** How many rows match, and how many of them the limit keeps. */
  readonly total: number;
  readonly kept: number;
  /** The same for groups. */
  readonly groupTotal: number;
  readonly keptGroups: number;
  /** How many rows, or for a count groups, are skipped at the start, and how many more did not fit at the end. */
  readonly offset: number;
  readonly left: number;
  /** Sentences on what could not be read, compared or computed. */
  readonly notes: readonly string[];
  /** Set if there are figures: how many rows they cover, and the same figures for some of the shown rows, by id. */
  readonly summary?: {
    readonly covers: number;
    figuresOf(ids: readonly number[]): Promise<readonly Figure[]>;
  };
  /** Set for a base. `path` is absent for a fence, and `otherViews` is empty where a link chose the view. */
  readonly base?: {
    readonly path: string | undefined;
    readonly view: string;
    readonly otherViews: readonly string[];
  };
}

export interface Group {
  readonly key: Value | undefined;
  /** Different for each group, also where two pages have one name. */
  readonly name: string;
  /** Over all of the group's rows, whatever the limit. */
  readonly count: number;
  readonly figures: readonly Figure[];
  readonly rows: readonly ViewRow[];
}

export interface Figure {
  readonly label: string;
  readonly value: Value;
}

export interface ViewRow {
  /** A row that is in several groups has the same one in each. */
  readonly id: number;
  /** What a list or a text names it by: mostly a link to its page. */
  readonly name: Value;
  /** The page that it is, or is part of. The links in its text start from there. */
  readonly page: Page | undefined;
  readonly line: Row["line"];
  readonly item: Row["item"];
  /** In how many rows above it a list nests it. */
  readonly depth: number;
  readonly cells: readonly Value[];
  /** Set for `as: text`. */
  readonly markdown: string | undefined;
}

/** A stretch of what changed: an entry for each page, or for each commit to one page. */
export interface ChangesResult {
  readonly kind: "changes";
  readonly summary: string;
  readonly notes: readonly string[];
  readonly entries: readonly ChangeEntry[];
  /** The position of the next entry, if there is one. */
  readonly next: number | undefined;
}

export interface ChangeEntry extends Outcome {
  /** In the whole list. */
  readonly position: number;
  /** The page as it is now. Nothing if it is deleted. */
  readonly current: { readonly path: string; readonly title: string } | undefined;
  /** The newest edit, naming the authors of all. */
  readonly last: Change;
  /** The newest few. A message is empty where it is withheld. */
  readonly commits: readonly {
    readonly id: string;
    readonly day: Day;
    readonly author: string;
    readonly message: string;
  }[];
  readonly commitTotal: number;
  /** A stretch of the net change. Nothing if a text cannot be read. */
  readonly diff: Diff | undefined;
  readonly diffOffset: number;
  readonly diffTotal: number;
}
