import SearchableMap from "minisearch/SearchableMap";

/** For one term: by field, and then by slot, how often it occurs. */
export type Postings = Map<number, Map<number, number>>;

/** MiniSearch walks its radix tree for every word that it adds, which is half of a build's time. */
export class TermTree extends SearchableMap<Postings> {
  readonly #shortcuts = new Map<string, Postings>();

  override fetch(term: string, initial: () => Postings): Postings {
    let postings = this.#shortcuts.get(term);
    if (!postings) {
      postings = super.fetch(term, initial);
      this.#shortcuts.set(term, postings);
    }
    return postings;
  }

  override delete(term: string): void {
    this.#shortcuts.delete(term);
    super.delete(term);
  }

  /** Frees the memory that only a big build needs. */
  dropShortcuts(): void {
    this.#shortcuts.clear();
  }
}
