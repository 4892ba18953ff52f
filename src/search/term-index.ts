import { memoize, sum } from "es-toolkit";
import { isWorthSaving } from "../platform/cache.js";
import type { IndexInput } from "./document.js";
import { type Language, languagesOf, Stemmers } from "./languages.js";
import { NameFields } from "./name-fields.js";
import { type PostingList, Postings, type PostingVisitor } from "./postings.js";
import { stemOf } from "./stem.js";
import { flagsIn, termsOf, tokenize, wordsOf } from "./tokenize.js";
import { Vocabulary } from "./vocabulary.js";
import { WordCounter } from "./word-counter.js";

/** One of the terms that share a stem, with its postings. */
export interface WordForm extends PostingList {
  readonly stem: string;
  readonly term: string;
  /** In the document that is being added. */
  frequency: number;
}

interface IndexedDocument {
  readonly docId: number;
  /** In terms: of its title, of what it is about, and of its text. */
  readonly lengths: readonly [number, number, number];
}

export interface SavedIndex {
  readonly documents: Map<string, IndexedDocument>;
  readonly names: string;
  readonly languages: readonly Language[];
  /** A stem and a term to a line, in the order of their postings. */
  readonly terms: string;
  /** For each term, the end of its postings and its last document. */
  readonly lists: Uint32Array;
  readonly postings: Uint8Array;
}

/** Every word is indexed as English, whatever else it is. */
const ENGLISH: Language = "en";
/** Compacting is worth its time once this many terms, and this share of all, have come or gone. */
const COMPACT_AFTER = { terms: 100_000, share: 0.1 };

/** The inverted index: MiniSearch for what names a document, and packed postings for its text. */
export class TermIndex {
  readonly names = new NameFields();
  readonly stems = new Vocabulary<WordForm[]>();
  readonly stemmers = new Stemmers();
  /** By key. */
  readonly documents = new Map<string, IndexedDocument>();
  readonly #counterFor = memoize(
    (language: Language) => new WordCounter((word) => this.#formsIn(word, language)),
  );
  #postings = new Postings();
  #nextDocId = 0;
  #liveTerms = 0;
  #uncompactedTerms = 0;
  #unsavedTerms = 0;

  get docIdLimit(): number {
    return this.#nextDocId;
  }

  /** Visits removed documents too, until the index is compacted. */
  forEachPosting(form: WordForm, visit: PostingVisitor): void {
    this.#postings.forEach(form, visit);
  }

  /** Returns the ids of the added documents. */
  async update(removedKeys: readonly string[], added: readonly IndexInput[]): Promise<number[]> {
    const languages = added.map(({ text }) => languagesOf(text));
    await this.stemmers.load(languages.flat());
    for (const key of removedKeys) this.#remove(key);
    return added.map((document, index) => this.#add(document, languages[index] ?? []));
  }

  get isWorthSaving(): boolean {
    return isWorthSaving(this.#unsavedTerms, this.#liveTerms);
  }

  get isWorthCompacting(): boolean {
    return this.#uncompactedTerms > Math.max(COMPACT_AFTER.terms, COMPACT_AFTER.share * this.#liveTerms);
  }

  toSaved(): SavedIndex {
    if (this.#uncompactedTerms > 0) this.compact();
    this.#unsavedTerms = 0;
    const terms: string[] = [];
    const lists: number[] = [];
    for (const [stem, forms] of this.stems.entries()) {
      for (const { term, end, lastDocId } of forms) {
        terms.push(term === stem ? stem : `${stem}\t${term}`);
        lists.push(end, lastDocId);
      }
    }
    return {
      documents: this.documents,
      names: this.names.toSaved(),
      languages: this.stemmers.languages,
      terms: terms.join("\n"),
      lists: new Uint32Array(lists),
      postings: this.#postings.bytes,
    };
  }

  /** Fills an empty index. A term that only unwanted documents have is left out. */
  async restore(saved: SavedIndex, isWanted: (key: string) => boolean): Promise<void> {
    const { documents, names, languages, terms, lists, postings } = saved;
    await this.stemmers.load(languages);
    this.names.restore(names);
    for (const [key, document] of documents) this.#register(key, document);
    this.#unsavedTerms = this.#uncompactedTerms = 0;
    for (const key of documents.keys()) if (!isWanted(key)) this.#remove(key);
    this.#postings = new Postings(postings);
    const isLive = this.#liveDocIds();
    let index = 0;
    for (const [, stem = "", term = stem] of terms.matchAll(/([^\t\n]+)(?:\t([^\n]+))?/g)) {
      const [start, end, lastDocId] = [lists[index - 2] ?? 0, lists[index] ?? 0, lists[index + 1] ?? 0];
      const form = { stem, term, frequency: 0, start, end, limit: end, lastDocId };
      if (isLive[lastDocId] || this.#postings.hasAny(form, isLive)) this.#addForm(form);
      index += 2;
    }
  }

  #add({ key, title, about, text }: IndexInput, languages: readonly Language[]): number {
    const docId = this.#nextDocId;
    const forms: WordForm[] = [];
    const count = (form: WordForm, times: number): void => {
      if (form.frequency === 0) forms.push(form);
      form.frequency += times;
    };
    const length = this.#countForms(text, ENGLISH, count);
    // A word of another language is indexed once more, under its stem in that language.
    for (const language of languages) this.#countForms(text, language, count);
    for (const flag of flagsIn(text)) count(this.#formOf(detached(flag)), 1);
    for (const form of forms) {
      this.#postings.append(form, docId, form.frequency);
      form.frequency = 0;
    }
    const [inTitle = [], inAbout = []] = [title, about].map((field) => this.#stemsIn(field, languages));
    this.names.add(docId, inTitle, inAbout);
    this.#register(key, { docId, lengths: [inTitle.length, inAbout.length, length] });
    return docId;
  }

  #stemsIn(text: string, languages: readonly Language[]): string[] {
    const stems: string[] = [];
    for (const language of [ENGLISH, ...languages]) {
      this.#countForms(text, language, ({ stem }, times) => {
        for (let time = 0; time < times; time++) stems.push(stem);
      });
    }
    return stems;
  }

  /** Returns the sum of the counts. */
  #countForms(text: string, language: Language, visit: (form: WordForm, times: number) => void): number {
    let total = 0;
    this.#counterFor(language).count(text, (forms, times) => {
      for (const form of forms) visit(form, times);
      total += forms.length * times;
    });
    return total;
  }

  #register(key: string, document: IndexedDocument): void {
    this.documents.set(key, document);
    this.#nextDocId = document.docId + 1;
    this.#noteChange(sum(document.lengths));
  }

  #remove(key: string): void {
    const { docId, lengths } = this.documents.get(key) as IndexedDocument;
    this.documents.delete(key);
    this.names.remove(docId);
    this.#noteChange(-sum(lengths));
  }

  #noteChange(terms: number): void {
    this.#liveTerms += terms;
    this.#uncompactedTerms += Math.abs(terms);
    this.#unsavedTerms += Math.abs(terms);
  }

  #formsIn(text: string, language: Language): WordForm[] {
    const tokens = tokenize(detached(text));
    if (language === ENGLISH) return tokens.flatMap(termsOf).map((term) => this.#formOf(term));
    return tokens
      .flatMap(wordsOf)
      .flatMap((word) => this.stemmers.stemsOf(word, [language]).map((stem) => ({ word, stem })))
      .map(({ word, stem }) => this.#formOf(word.term, stem));
  }

  #formOf(term: string, stem: string = stemOf(term)): WordForm {
    const known = this.stems.get(stem)?.find((form) => form.term === term);
    return known ?? this.#addForm({ stem, term, frequency: 0, start: 0, end: 0, limit: 0, lastDocId: 0 });
  }

  #addForm(form: WordForm): WordForm {
    // A list that is pushed to keeps room for 16 more.
    this.stems.set(form.stem, this.stems.get(form.stem)?.concat(form) ?? [form]);
    return form;
  }

  #liveDocIds(): Uint8Array {
    const isLive = new Uint8Array(this.#nextDocId);
    for (const { docId } of this.documents.values()) isLive[docId] = 1;
    return isLive;
  }

  /** Frees the spare room of the lists, the postings of removed documents, and the terms that only they had. */
  compact(): void {
    const entries = [...this.stems.entries()];
    this.#postings = this.#postings.packed(
      entries.flatMap(([, forms]) => forms),
      this.#liveDocIds(),
    );
    for (const [stem, forms] of entries) {
      const used = forms.filter(({ start, end }) => start < end);
      if (used.length === 0) this.stems.delete(stem);
      else if (used.length < forms.length) this.stems.set(stem, used);
    }
    this.names.compact();
    this.#counterFor.cache.clear();
    this.#uncompactedTerms = 0;
  }
}

/** V8 holds a long match as a slice, which would keep the whole of its document alive. */
function detached(text: string): string {
  return Buffer.from(text).toString();
}
