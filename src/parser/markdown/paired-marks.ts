/**
 * Puts a text together without its emphasis and its `%%` comments. Only marks that pair up are markup,
 * unlike the signs in `*.md`, `_id`, `2*3` and `100%%`.
 */
export class PairedMarks {
  readonly #pieces: string[] = [];
  /** The text since the last mark. */
  #rest = "";
  /** By sign, the pieces that opened emphasis in this paragraph and are not closed yet. */
  readonly #open = new Map<string, number[]>();
  #commentStart: number | undefined;

  get text(): string {
    return this.#pieces.join("") + this.#rest;
  }

  addText(text: string): void {
    if (this.#open.size > 0 && text.includes("\n\n")) this.#open.clear();
    this.#rest += text;
  }

  /** A run of one sign, with the characters on either side of it. */
  addMark(mark: string, before = " ", after = " "): void {
    this.#pieces.push(this.#rest);
    this.#rest = "";
    if (mark === "%%") this.#addCommentMark();
    else this.#addEmphasis(mark, before, after);
  }

  #addCommentMark(): void {
    this.#pieces.push("%%");
    if (this.#commentStart === undefined) this.#commentStart = this.#pieces.length - 1;
    else {
      this.#pieces.push(lineEndsOf(this.#pieces.splice(this.#commentStart).join("")));
      this.#commentStart = undefined;
      this.#open.clear();
    }
  }

  #addEmphasis(mark: string, before: string, after: string): void {
    const sign = mark.charAt(0);
    const open = this.#open.get(sign) ?? [];
    const opens = !/[^\W_]/.test(before) && /\S/.test(after);
    // Bold is often closed inside a word, or after a blank.
    const endsBold = mark === "**" && this.#pieces[open.at(-1) ?? -1] === mark;
    const closes = endsBold || (/\S/.test(before) && !/[^\W_]/.test(after));
    let left = mark;
    for (let last = open.at(-1); closes && left && last !== undefined; last = open.at(-1)) {
      const opening = this.#pieces[last] ?? "";
      this.#pieces[last] = opening.slice(left.length);
      if (opening.length <= left.length) open.pop();
      left = left.slice(opening.length);
    }
    if (opens && left) {
      open.push(this.#pieces.length);
      this.#open.set(sign, open);
    }
    this.#pieces.push(left);
  }
}

export function lineEndsOf(text: string): string {
  return text.replace(/[^\n]+/g, "");
}
