import MiniSearch, { type Options } from "minisearch";

export const NAME_FIELDS = ["title", "about"] as const;

/** The fields hold stems, one to a line. */
type Names = { readonly id: number } & Record<(typeof NAME_FIELDS)[number], string>;

const OPTIONS: Options<Names> = {
  fields: [...NAME_FIELDS],
  tokenize: (stems) => stems.split("\n"),
  processTerm: (stem) => stem,
  autoVacuum: false,
};

/** The words of what names a document: its title and aliases, and its path, tags and description. */
export class NameFields {
  #index = new MiniSearch(OPTIONS);

  add(docId: number, title: readonly string[], about: readonly string[]): void {
    this.#index.add({ id: docId, title: title.join("\n"), about: about.join("\n") });
  }

  remove(docId: number): void {
    this.#index.discard(docId);
  }

  /** Visits a document once for each of the stems that it has in the field. */
  forEachMatch(stems: readonly string[], field: keyof Names, visit: (docId: number) => void): void {
    this.#index.search(stems.join("\n"), {
      fields: [field],
      // MiniSearch's score would count documents that the caller may not see. With no boost it makes none.
      boostDocument: (docId) => {
        visit(docId);
        return 0;
      },
    });
  }

  compact(): void {
    // As one batch it is done before it returns, so nothing changes the tree under it.
    if (this.#index.dirtCount > 0) void this.#index.vacuum({ batchSize: Number.POSITIVE_INFINITY });
  }

  toSaved(): string {
    return JSON.stringify(this.#index);
  }

  restore(saved: string): void {
    this.#index = MiniSearch.loadJSON(saved, OPTIONS);
  }
}
