import type { Page } from "../brain/page.js";
import { type Day, dayOf } from "../parser/dates.js";
import { withoutWikiLinks } from "../parser/links.js";
import { fieldAt, textAt, textsOf } from "../parser/yaml-fields.js";
import { foldAccents, nameKey } from "../platform/text.js";
import { blobId } from "./blob-id.js";
import type { Checkout, Committed } from "./repository.js";
import { SYMBOLIC_LINK } from "./tree-diff.js";

export interface Change {
  readonly day: Day;
  /** Orders the changes of one day. */
  readonly time: number;
  readonly authors: readonly string[];
  readonly isUncommitted: boolean;
}

export function newestFirst(a: Change, b: Change): number {
  if (a.day !== b.day) return a.day < b.day ? 1 : -1;
  return b.time - a.time;
}

/** By whole words, so that `ada` finds Ada Lovelace and not Adam. */
export function isSamePerson(author: string, typed: string): boolean {
  const words = (name: string): string => ` ${foldAccents(nameKey(name))} `;
  return words(author).includes(words(typed));
}

/** Who changed each page, and when. */
export class History {
  readonly committed: Committed;
  readonly dayAt: (time: number) => Day;
  readonly #lastChanges = new WeakMap<Page, Change>();

  constructor(committed: Committed, dayAt: (time: number) => Day) {
    this.committed = committed;
    this.dayAt = dayAt;
  }

  /** The repository that has this page at its `HEAD`. */
  checkoutOf(path: string): Checkout | undefined {
    return this.committed.checkouts.find(({ blobIds }) => blobIds.has(path));
  }

  /** The commits to a page under its present name, the newest first. */
  commitsTo({ path }: Page): { readonly time: number; readonly author: string }[] {
    const checkout = this.checkoutOf(path);
    return (checkout?.byPath.get(path)?.edits ?? [])
      .filter(({ before, after }) => (after ?? before[0])?.path === path)
      .map(({ commit }) => ({ time: commit.time, author: checkout?.authors.get(commit.identity) ?? "" }));
  }

  lastChange(page: Page): Change {
    let change = this.#lastChanges.get(page);
    if (!change) {
      change = this.committed.checkouts.length > 0 ? this.#fromGit(page) : this.#fromFrontMatter(page);
      this.#lastChanges.set(page, change);
    }
    return change;
  }

  /** The last change from `first` on, and up to `last` if given, naming everyone who changed the page then. */
  changeSince(page: Page, first: Day, last: Day = ""): Change | undefined {
    const isInWindow = (day: Day): boolean => day >= first && (!last || day <= last);
    const latest = this.lastChange(page);
    const commits = this.commitsTo(page).filter(({ time }) => isInWindow(this.dayAt(time)));
    if (!commits[0]) return isInWindow(latest.day) ? latest : undefined;
    const { time } = commits[0];
    const shown = last && latest.day > last ? { day: this.dayAt(time), time, isUncommitted: false } : latest;
    return { ...shown, authors: [...new Set(commits.map(({ author }) => author))] };
  }

  #fromGit(page: Page): Change {
    const [commit] = this.commitsTo(page);
    if (commit && holdsBlob(page, this.checkoutOf(page.path)?.blobIds.get(page.path) ?? "")) {
      return {
        day: this.dayAt(commit.time),
        time: commit.time,
        authors: [commit.author],
        isUncommitted: false,
      };
    }
    return { day: this.dayAt(page.modifiedAt), time: page.modifiedAt, authors: [], isUncommitted: true };
  }

  #fromFrontMatter({ fields, modifiedAt }: Page): Change {
    const stated = ["updated", "generated.at"].map((key) => textAt(fields, key) ?? "").find(dayOf) ?? "";
    const author = textsOf(fieldAt(fields, "author") || fieldAt(fields, "generated.by"));
    const day = dayOf(stated);
    return {
      day: day ?? this.dayAt(modifiedAt),
      time: day ? Date.parse(stated) || 0 : modifiedAt,
      authors: author.map((name) => withoutWikiLinks(name)),
      isUncommitted: false,
    };
  }
}

/** Compares blob ids ourselves, since `git status` would run the repository's filters. */
function holdsBlob(page: Page, id: string): boolean {
  return id === page.hash || id === SYMBOLIC_LINK || !!page.unreadable || blobIdsOf(page, id).includes(id);
}

/** The ids that the page may have in the repository that `sample` is from. */
export function blobIdsOf({ hash, stored }: Page, sample: string): string[] {
  const algorithm = sample.length > hash.length ? "sha256" : "sha1";
  // Git may have turned the committed line ends into CRLF on checkout.
  const texts = [stored, stored.replaceAll("\r\n", "\n")].flatMap((text) => [text, `\uFEFF${text}`]);
  return [hash, ...texts.map((text) => blobId(Buffer.from(text), algorithm))];
}
