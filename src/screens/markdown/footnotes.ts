import type { ElementContent } from "hast";
import type { Token } from "../../parser/markdown/syntax.js";
import type { Slots } from "./to-markup.js";
import { html, type Node, text } from "./tree.js";

/** The blocks of each footnote that is defined among these, by its mark in lower case. The first of a mark counts. */
export function footnotesIn(
  blocks: readonly Node<Token>[],
  found = new Map<string, Node<Token>[]>(),
): Map<string, Node<Token>[]> {
  for (const { token, children } of blocks) {
    const mark = footnoteMarkOf(token);
    if (mark && !found.has(mark)) found.set(mark, children);
    footnotesIn(children, found);
  }
  return found;
}

export function footnoteMarkOf({ type, markup }: Token): string | undefined {
  return type === "indented_open" && markup.startsWith("[^")
    ? markup.slice(0, markup.lastIndexOf(":")).toLowerCase()
    : undefined;
}

interface Footnote {
  readonly number: number;
  readonly render: () => ElementContent[];
  references: number;
}

/** Numbers the footnotes of one text in the order in which they are first referred to. */
export class Footnotes {
  readonly #notes = new Map<unknown, Footnote>();
  readonly #slots: Slots;

  constructor(slots: Slots) {
    this.#slots = slots;
  }

  /** A raised number that leads to the note. References with the same `key` share one. */
  reference(key: unknown, render: Footnote["render"]): ElementContent {
    const note = this.#notes.get(key) ?? { number: this.#notes.size + 1, render, references: 0 };
    this.#notes.set(key, note);
    const link = this.#jump(`fn-${note.number}`, String(note.number));
    return html("sup", [link], { id: `fnref-${note.number}-${++note.references}` });
  }

  /** The list of notes, if there are any. */
  section(): ElementContent[] {
    // A note may refer to others, which join the map during this loop.
    const rendered = Array.from(this.#notes.values(), (note) => ({ note, blocks: note.render() }));
    const items = rendered.map(({ note, blocks }) => {
      const last = blocks.at(-1);
      const end = last?.type === "element" && last.tagName === "p" ? last.children : blocks;
      for (let count = 1; count <= note.references; count++) {
        const label = `Back to reference ${note.number}${count > 1 ? `-${count}` : ""}`;
        end.push(text(" "), this.#jump(`fnref-${note.number}-${count}`, "↩", label));
      }
      return html("li", blocks, { id: `fn-${note.number}` });
    });
    return items.length > 0 ? [html("section", [html("h2", [text("Notes")]), html("ol", items)])] : [];
  }

  #jump(anchor: string, sign: string, label?: string): ElementContent {
    return this.#slots.add({ kind: "jump", anchor, label, children: [sign] });
  }
}
