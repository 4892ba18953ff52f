import { sum } from "es-toolkit";
import MiniSearch from "minisearch";
import type SearchableMap from "minisearch/SearchableMap";
import { isWorthSaving } from "../platform/cache.js";
import { emptyList, type PostingList, Postings, type PostingVisitor } from "./postings.js";
import { runsOf, termsOf } from "./terms.js";
import { Vocabulary } from "./vocabulary.js";

export const FIELDS = ["title", "about", "body"] as const;

export interface SearchDocument extends Readonly<Record<(typeof FIELDS)[number], string>> {
  /** Changes whenever any of the fields does. */
  readonly id: string;
}

export interface SavedIndex {
  readonly ids: readonly string[];
  /** For each id, its slot and the length of each field. */
  readonly documents: Uint32Array;
  /** One to a line, in the order of their postings. */
  readonly terms: string;
  /** For each term, the end of its postings and its last slot. */
  readonly lists: Uint32Array;
  readonly postings: Uint8Array;
}

const MAX_KNOWN_RUNS = 50_000;
/** The share of the indexed words that may belong to discarded documents. */
const MAX_DIRT = 0.1;

/**
 * MiniSearch's documents and term tree, with the postings packed. A slot is its short id for a document.
 * Its own `search` is not used: it takes statistics from every document, hidden from the caller or not.
 */
export class PageIndex extends MiniSearch<SearchDocument> {
  readonly terms = new Vocabulary(this._index as unknown as SearchableMap<Map<string, PostingList>>);
  /** Saves stemming a run and walking the tree each time that it is met. */
  readonly #listsByRun = new Map<string, PostingList[]>();
  #postings = new Postings();
  #words = 0;
  #discardedWords = 0;
  #unsavedWords = 0;

  constructor() {
    super({ fields: [...FIELDS], autoVacuum: false });
  }

  get slotCount(): number {
    return this._nextId;
  }

  slots(): Map<string, number> {
    return this._idToShortId;
  }

  fieldLengths(slot: number): readonly number[] {
    return this._fieldLength.get(slot) ?? [];
  }

  /** Visits the postings of discarded documents too, until they are cleared. */
  forEachPosting(term: string, visit: PostingVisitor): void {
    const list = this.terms.get(term);
    if (list) this.#postings.forEach(list, visit);
  }

  /** Returns the slots of the added documents. */
  update(removed: readonly string[], added: readonly SearchDocument[]): number[] {
    this.#discard(removed);
    if (this.#discardedWords > MAX_DIRT * this.#words) this.#compact();
    return added.map((document) => this.#addDocument(document));
  }

  get isWorthSaving(): boolean {
    return isWorthSaving(this.#unsavedWords, this.#words);
  }

  toSaved(): SavedIndex {
    this.#compact();
    this.#unsavedWords = 0;
    const documents = [...this._documentIds.keys()].flatMap((slot) => [slot, ...this.fieldLengths(slot)]);
    const terms: string[] = [];
    const lists: number[] = [];
    for (const [term, { end, lastSlot }] of this.terms.entries()) {
      lists.push(end, lastSlot);
      terms.push(term);
    }
    return {
      ids: [...this._documentIds.values()],
      documents: new Uint32Array(documents),
      terms: terms.join("\n"),
      lists: new Uint32Array(lists),
      postings: this.#postings.bytes,
    };
  }

  /** Fills an empty index. A term that only unwanted documents have never enters the tree. */
  restore({ ids, documents, terms, lists, postings }: SavedIndex, isWanted: (id: string) => boolean): void {
    const width = 1 + FIELDS.length;
    for (const [index, id] of ids.entries()) {
      const [slot = 0, ...lengths] = documents.subarray(index * width, (index + 1) * width);
      this._nextId = slot;
      this.#register(id, lengths);
    }
    this.#unsavedWords = 0;
    this.#discard(ids.filter((id) => !isWanted(id)));
    this.#postings = new Postings(postings);
    const isKept = this.#keptSlots();
    let index = 0;
    for (const [term] of terms.matchAll(/[^\n]+/g)) {
      const [start, end, lastSlot] = [lists[index - 2] ?? 0, lists[index] ?? 0, lists[index + 1] ?? 0];
      const list = { start, end, limit: end, lastSlot };
      if (isKept[lastSlot] || this.#postings.hasAny(list, isKept)) this.terms.add(term, list);
      index += 2;
    }
  }

  #addDocument(document: SearchDocument): number {
    const slot = this._nextId;
    const lengths = FIELDS.map((name, field) => this.#addField(slot, field, document[name]));
    this.#register(document.id, lengths);
    return slot;
  }

  /** Gives the document the next slot. MiniSearch is not given its words, which it would keep in maps. */
  #register(id: string, lengths: number[]): void {
    this.add({ id } as SearchDocument);
    this._fieldLength.set(this._nextId - 1, lengths);
    this.#words += sum(lengths);
    this.#unsavedWords += sum(lengths);
  }

  #discard(ids: readonly string[]): void {
    const words = sum(ids.flatMap((id) => this.fieldLengths(this._idToShortId.get(id) ?? -1)));
    this.discardAll(ids);
    this.#words -= words;
    this.#discardedWords += words;
    this.#unsavedWords += words;
  }

  #keptSlots(): Uint8Array {
    const isKept = new Uint8Array(this._nextId);
    for (const slot of this._documentIds.keys()) isKept[slot] = 1;
    return isKept;
  }

  /** Returns the field's length. */
  #addField(slot: number, field: number, text: string): number {
    const counts = new Map<PostingList, number>();
    let length = 0;
    for (const run of runsOf(text)) {
      const lists = this.#listsByRun.get(run) ?? this.#learn(run);
      for (const list of lists) counts.set(list, (counts.get(list) ?? 0) + 1);
      length += lists.length;
    }
    for (const [list, count] of counts) this.#postings.append(list, slot, field, count);
    return length;
  }

  #learn(run: string): PostingList[] {
    if (this.#listsByRun.size === MAX_KNOWN_RUNS) this.#listsByRun.clear();
    // V8 holds a long match as a slice, which would keep the whole of its page alive.
    const copy = Buffer.from(run).toString();
    const lists = termsOf(copy).map((term) => this.terms.get(term) ?? this.terms.add(term, emptyList()));
    this.#listsByRun.set(copy, lists);
    return lists;
  }

  /** Frees the postings of discarded documents, and the terms that only they had. */
  #compact(): void {
    this.#postings = this.#postings.packed(this.terms.entries(), this.#keptSlots());
    const unused: string[] = [];
    for (const [term, { start, end }] of this.terms.entries()) if (start === end) unused.push(term);
    for (const term of unused) this.terms.delete(term);
    this.#listsByRun.clear();
    this.#discardedWords = 0;
  }
}
