import type { Heading } from "../parser/headings.js";
import { LIST_MARKER } from "../parser/markdown/markers.js";
import type { SearchDocument } from "./document.js";

/** A few sentences, a list item, a table's row or a heading: the unit in which a document is scored and shown. */
export interface Passage {
  readonly kind: "field" | "heading" | "prose" | "row";
  readonly line: number;
  readonly start: number;
  end: number;
  /** What it is read under: its table's header, the sentence that leads into its list, or a heading. */
  readonly parent: Passage | undefined;
  /** The heading of its section, which for a heading is itself. */
  readonly heading: Heading | undefined;
}

export const AVERAGE_LENGTH = 200;
const MAX_LENGTH = 360;
const PIECE_LENGTH = 300;
const MIN_LENGTH = 60;
const LAST_SENTENCE_END = /^.*(?:[.!?] |[。！？])/s;
const LIST_ITEM = new RegExp(String.raw`^[\s>]*${LIST_MARKER}`);
/** A blank line, a rule, or the line under a table's header. */
const WORDLESS = /^[\s|:*_=+>-]*$/;

/** Cuts a document's plain text into passages, in order. */
export function passagesOf({ headings, bodyLine }: SearchDocument, text: string): Passage[] {
  const cutter = new PassageCutter(text);
  const lines = text.split("\n");
  let nextHeading = 0;
  let start = 0;
  for (let index = 0; index < lines.length; index++) {
    const content = lines[index] as string;
    const line = { number: index + 1, start, end: start + content.length };
    const heading = headings[nextHeading];
    if (heading && heading.line <= line.number) {
      cutter.addHeading(line, heading);
      nextHeading++;
    } else if (WORDLESS.test(content)) cutter.pause(content);
    else if (line.number < bodyLine) cutter.addField(line);
    else if (cutter.isInTable || isHeader(content, lines[index + 1] ?? "")) cutter.addRow(line);
    else cutter.addProse(line, content);
    start = line.end + 1;
  }
  return cutter.passages;
}

function isHeader(line: string, next: string): boolean {
  return line.includes("|") && next.includes("|") && next.includes("-") && WORDLESS.test(next);
}

interface Line {
  readonly number: number;
  readonly start: number;
  readonly end: number;
}

class PassageCutter {
  readonly passages: Passage[] = [];
  readonly #text: string;
  #section: Passage | undefined;
  #tableHeader: Passage | undefined;
  #listLead: Passage | undefined;
  /** The prose that the next line would go on with. */
  #open: Passage | undefined;

  constructor(text: string) {
    this.#text = text;
  }

  get isInTable(): boolean {
    return this.#tableHeader !== undefined;
  }

  addHeading({ number, start, end }: Line, heading: Heading): void {
    let parent = this.#section;
    while (parent?.heading && parent.heading.lastLine < number) parent = parent.parent;
    this.#section = { kind: "heading", line: number, start, end, parent, heading };
    this.passages.push(this.#section);
    this.#open = this.#tableHeader = this.#listLead = undefined;
  }

  pause(content: string): void {
    this.#open = undefined;
    if (!content.includes("|")) this.#tableHeader = undefined;
  }

  addField(line: Line): void {
    this.#add("field", line, undefined);
  }

  addRow(line: Line): void {
    const first = this.passages.length;
    this.#add("row", line, this.#tableHeader);
    this.#tableHeader ??= this.passages[first];
  }

  addProse(line: Line, content: string): void {
    const isItem = LIST_ITEM.test(content);
    if (this.#open && !isItem && line.end - this.#open.start <= MAX_LENGTH) {
      this.#open.end = line.end;
      return;
    }
    const last = this.passages.at(-1);
    if (!isItem && !/^\s/.test(content)) this.#listLead = undefined;
    if (isItem && last?.kind === "prose" && this.#text[last.end - 1] === ":") this.#listLead ??= last;
    this.#add("prose", line, this.#listLead);
    this.#open = this.passages.at(-1);
  }

  /** Adds a line, in pieces if it is long. The rest of a row is read under its first piece. */
  #add(kind: Passage["kind"], line: Line, lead: Passage | undefined): void {
    // A heading in a quote or a list has a section that ends with them.
    while (this.#section?.heading && this.#section.heading.lastLine < line.number)
      this.#section = this.#section.parent;
    let parent = lead ?? this.#section;
    for (let { start } = line; start < line.end; ) {
      const end =
        line.end - start > MAX_LENGTH
          ? start + cutOf(this.#text.slice(start, start + PIECE_LENGTH))
          : line.end;
      const piece = { kind, line: line.number, start, end, parent, heading: this.#section?.heading };
      this.passages.push(piece);
      if (kind === "row" && start === line.start) parent = piece;
      start = end;
    }
  }
}

/** Where to end a piece: after the last sentence, or else between words or characters. */
function cutOf(text: string): number {
  const afterSentence = LAST_SENTENCE_END.exec(text)?.[0].length ?? 0;
  if (afterSentence >= MIN_LENGTH) return afterSentence;
  const afterWord = text.lastIndexOf(" ") + 1;
  if (afterWord >= MIN_LENGTH) return afterWord;
  return text.isWellFormed() ? text.length : text.length - 1;
}
