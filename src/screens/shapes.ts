// What the server tells the browser. Types only, since this is all of the server that app/ may import.
import type { Change } from "../history/change.js";
import type { InputType } from "../parser/tool/input.js";
import type { ChangeEntry, Note, ViewResult, ViewStyle } from "../results/result.js";

export type { Change };

export type Arguments = Readonly<Record<string, unknown>>;

/** A spot in a page. With neither key, its top. */
export interface Place {
  readonly line?: number | undefined;
  /** The id of a block, a footnote or an HTML tag. */
  readonly anchor?: string | undefined;
}

export interface Destination extends Place {
  readonly path: string;
  /** A base's view, or a part of a file that has not been read yet: a sheet, a heading, `page=3`. */
  readonly part?: string | undefined;
  /** A line of a data file as it is stored, or a row of the sheet. */
  readonly row?: number | undefined;
}

export type TaskState = "open" | "started" | "done" | "cancelled";

interface Parent<Kind> {
  readonly kind: Kind;
  readonly children: readonly Markup[];
}

interface Block {
  /** Where it starts, if a whole page is shown. */
  readonly line?: number | undefined;
}

export interface Callout extends Parent<"callout">, Block {
  readonly type: string;
  readonly title: readonly Markup[];
  readonly fold: "open" | "closed" | undefined;
}

/** Formatted text, ready to draw: sanitized, and with every link resolved. */
export type Markup =
  | string
  | (Parent<"element"> &
      Block & { readonly tag: string; readonly attributes?: Readonly<Record<string, string>> })
  | (Parent<"link"> & { readonly to: Destination })
  | (Parent<"web"> & { readonly url: string })
  /** Between a footnote and its mark. */
  | (Parent<"jump"> & { readonly anchor: string; readonly label: string | undefined })
  | (Parent<"embed"> & { readonly to: Destination; readonly title: string })
  | Callout
  | (Block & { readonly kind: "code"; readonly text: string; readonly isAsTyped: boolean })
  | { readonly kind: "task"; readonly state: TaskState }
  | Note
  | ShownView;

export interface ShownProse {
  readonly kind: "prose";
  readonly parts: readonly Markup[];
  /** The page's path, if this is all of its text. */
  readonly wholePage?: string;
  readonly isCut: boolean;
}

export interface ShownPage {
  readonly kind: "page";
  readonly path: string;
  readonly title: string;
  readonly change: Change;
  readonly fields: readonly {
    readonly name: string;
    readonly label: string;
    readonly value: readonly Markup[];
  }[];
  readonly body: ShownProse;
  readonly note: string | undefined;
}

/** Lines of a page that show why it is listed. */
export interface ShownExcerpt {
  readonly section?: { readonly name: string; readonly to: Destination } | undefined;
  readonly lines: readonly (readonly Markup[])[];
}

export interface ShownEntry {
  readonly path: string;
  readonly title: string;
  readonly change: Change | undefined;
  readonly excerpts: readonly ShownExcerpt[];
  readonly linesLeft: number;
  readonly labels: readonly string[] | undefined;
  /** Whether the title does not tell which page this is, or why it is listed. */
  readonly needsPath: boolean;
}

export interface ShownListing {
  readonly kind: "listing";
  readonly summary: string;
  readonly entries: readonly ShownEntry[];
  readonly total: number;
}

/** One order is not the other's reverse, since currencies keep their places in both. */
export type Ranks = readonly [ascending: number, descending: number];

export interface ShownRow {
  /** A row that is in several groups has the same one in each. */
  readonly id: number;
  readonly title: string;
  /** In a table it is empty, unless no cell can lead to the row. */
  readonly name: readonly Markup[];
  /** How many rows it is nested in. */
  readonly depth: number;
  /** The words of each cell, and its markup where it is more than those. */
  readonly cells: readonly string[];
  readonly markup: readonly (readonly Markup[] | null)[];
  /** Each cell's positions when its column is sorted as a view sorts it. An empty cell has none. */
  readonly ranks: readonly (Ranks | null)[];
  readonly task?: ShownItem;
  /** Set for `as: text`, with its words. */
  readonly description?: string;
  readonly body?: ShownProse;
}

/** A list item, which is a task if it has a state. */
export interface ShownItem {
  readonly text: string;
  readonly markup: readonly Markup[];
  readonly state: TaskState | undefined;
  readonly done: boolean;
  readonly due: string | undefined;
  readonly isOverdue: boolean;
}

export interface ShownFigure {
  readonly label: string;
  readonly text: string;
  /** Set if it can be drawn as a bar. */
  readonly amount: number | undefined;
}

export interface ShownGroup {
  readonly id: number;
  /** Absent where the view is not grouped. */
  readonly name: string | undefined;
  readonly count: number;
  readonly figures: readonly ShownFigure[];
  /** Fewer than `count` where the view is a count, has a limit, or is too large to send whole. */
  readonly rows: readonly ShownRow[];
}

export interface ShownView {
  readonly kind: "view";
  readonly style: ViewStyle;
  readonly noun: string;
  readonly label: string | undefined;
  readonly columns: readonly string[];
  /** Each column's name for people, and how much room it needs. */
  readonly headings: readonly string[];
  readonly layouts: readonly ("number" | "short" | "long")[];
  readonly groups: readonly ShownGroup[];
  readonly figures: readonly ShownFigure[];
  /** How many rows the figures cover, and the key under which to ask for those of fewer. */
  readonly summary: { readonly key: string; readonly covers: number } | undefined;
  readonly base: ViewResult["base"];
  /** How many rows and groups there are without the limit. */
  readonly total: number;
  readonly groupTotal: number;
  readonly notes: readonly string[];
  readonly isCut: boolean;
}

export interface SubtotalsRequest {
  /** The key of its summary. */
  readonly view: string;
  /** Lists of row ids. */
  readonly rows: readonly (readonly number[])[];
}

/** The figures for each of those lists. */
export type Subtotals = readonly (readonly ShownFigure[])[];

export type DiffLine =
  | { readonly kind: "heading" | "removed" | "added"; readonly text: readonly Markup[] }
  | {
      readonly kind: "field";
      readonly label: string;
      readonly before: string | undefined;
      readonly after: string | undefined;
    };

export interface ShownChange extends Omit<ChangeEntry, "position" | "diff" | "diffOffset" | "diffTotal"> {
  /** Nothing if a text cannot be read. */
  readonly diff: readonly DiffLine[] | undefined;
  readonly linesLeft: number;
}

export interface ShownChanges {
  readonly kind: "changes";
  readonly summary: string;
  readonly entries: readonly ShownChange[];
  /** Set if there are more. */
  readonly next: number | undefined;
}

export type ShownStep = ShownProse | ShownPage | ShownView | ShownListing | ShownChanges | Note;

export interface FormInput {
  readonly name: string;
  readonly label: string;
  readonly description: string;
  readonly type: InputType;
  readonly choices: readonly string[];
  readonly isRequired: boolean;
  readonly preset: string | undefined;
}

export interface ToolForm {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  readonly inputs: readonly FormInput[];
}

export type Outcome =
  | { readonly kind: "ran"; readonly steps: readonly ShownStep[] }
  /** `inputs` are the names of those that the message is about. */
  | { readonly kind: "refused"; readonly message: string; readonly inputs: readonly string[] };

export interface Trial {
  readonly outcome: Outcome;
  /** Exactly what the model would get. */
  readonly text: string;
}

export interface RunScreen {
  /** Absent for a query that is in no tool. */
  readonly form: ToolForm | undefined;
  readonly outcome: Outcome;
  /** Whether the model's own result was asked for and is no longer kept, and a new run gives another. */
  readonly hasChanged: boolean;
}

export interface PageScreen {
  readonly page: ShownPage;
  /** Where it opens. */
  readonly place: Place;
  /** Unset for a document, a picture and a data file. */
  readonly hasSource: boolean;
  readonly backlinks: ShownListing;
}

/** A piece of a screen's JSON. Pieces with the same digest belong together. */
export interface DataPart {
  readonly digest: string;
  readonly parts: number;
  readonly json: string;
}
