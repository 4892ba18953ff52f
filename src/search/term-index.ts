import { sum } from "es-toolkit";
import { isWorthSaving } from "../platform/cache.js";
import type { IndexInput } from "./document.js";
import { type Language, languagesOf, Stemmers } from "./languages.js";
import { NameFields } from "./name-fields.js";
import { type PostingList, Postings, type PostingVisitor } from "./postings.js";
import { stemOf } from "./stem.js";
import { flagsIn, termsOf, tokenize, wordsOf } from "./tokenize.js";
import { Vocabulary } from "./vocabulary.js";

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

const MAX_KNOWN_TOKENS = 50_000;
/** The share of the indexed terms that may belong to removed documents. */
const MAX_DEAD_SHARE = 0.1;

/** The inverted index: MiniSearch for what names a document, and packed postings for its text. */
export class TermIndex {
  readonly names = new NameFields();
  readonly stems = new Vocabulary<WordForm[]>();
  readonly stemmers = new Stemmers();
  /** By key. */
  readonly documents = new Map<string, IndexedDocument>();
  /** Saves splitting, stemming and looking up a token each time that it is met. */
  readonly #formsByToken = new Map<string, WordForm[]>();
  #postings = new Postings();
  #nextDocId = 0;
  #liveTerms = 0;
  #deadTerms = 0;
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
    if (this.#deadTerms > MAX_DEAD_SHARE * this.#liveTerms) this.#compact();
    return added.map((document, index) => this.#add(document, languages[index] ?? []));
  }

  get isWorthSaving(): boolean {
    return isWorthSaving(this.#unsavedTerms, this.#liveTerms);
  }

  toSaved(): SavedIndex {
    this.#compact();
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

  /** Fills an empty index. A term that only unwanted documents have never enters the tree. */
  async restore(saved: SavedIndex, isWanted: (key: string) => boolean): Promise<void> {
    const { documents, names, languages, terms, lists, postings } = saved;
    await this.stemmers.load(languages);
    this.names.restore(names);
    for (const [key, document] of documents) this.#register(key, document);
    this.#unsavedTerms = 0;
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
    let length = 0;
    const count = (form: WordForm): void => {
      if (form.frequency++ === 0) forms.push(form);
    };
    const tokens = tokenize(text);
    for (const token of tokens) {
      for (const form of this.#formsOf(token)) {
        count(form);
        length++;
      }
    }
    for (const language of languages)
      for (const token of tokens) this.#foreignFormsOf(token, language).forEach(count);
    for (const flag of flagsIn(text)) count(this.#formOf(detached(flag)));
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
    const forms = tokenize(text).flatMap((token) => [
      ...this.#formsOf(token),
      ...languages.flatMap((language) => this.#foreignFormsOf(token, language)),
    ]);
    return forms.map(({ stem }) => stem);
  }

  #register(key: string, document: IndexedDocument): void {
    this.documents.set(key, document);
    this.#nextDocId = document.docId + 1;
    this.#liveTerms += sum(document.lengths);
    this.#unsavedTerms += sum(document.lengths);
  }

  #remove(key: string): void {
    const { docId, lengths } = this.documents.get(key) as IndexedDocument;
    this.documents.delete(key);
    this.names.remove(docId);
    this.#liveTerms -= sum(lengths);
    this.#deadTerms += sum(lengths);
    this.#unsavedTerms += sum(lengths);
  }

  #formsOf(token: string): WordForm[] {
    const known = this.#formsByToken.get(token);
    if (known) return known;
    const copy = detached(token);
    return this.#remember(
      copy,
      termsOf(copy).map((term) => this.#formOf(term)),
    );
  }

  /** A word of another language is indexed once more, under its stem in that language. */
  #foreignFormsOf(token: string, language: Language): WordForm[] {
    const key = `${language}:${token}`;
    const known = this.#formsByToken.get(key);
    if (known) return known;
    const forms = wordsOf(detached(token)).flatMap((word) =>
      this.stemmers.stemsOf(word, [language]).map((stem) => this.#formOf(word.term, stem)),
    );
    return this.#remember(detached(key), forms);
  }

  #remember(token: string, forms: WordForm[]): WordForm[] {
    if (this.#formsByToken.size === MAX_KNOWN_TOKENS) this.#formsByToken.clear();
    this.#formsByToken.set(token, forms);
    return forms;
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

  /** Frees the postings of removed documents, and the terms that only they had. */
  #compact(): void {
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
    this.#formsByToken.clear();
    this.#deadTerms = 0;
  }
}

/** V8 holds a long match as a slice, which would keep the whole of its document alive. */
function detached(text: string): string {
  return Buffer.from(text).toString();
}
