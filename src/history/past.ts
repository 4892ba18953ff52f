import { memoize, once } from "es-toolkit";
import { type Access, mayReadPage } from "../brain/access.js";
import type { PageFile } from "../brain/folder/scan.js";
import type { Page } from "../brain/page.js";
import { type Day, dayOf } from "../parser/dates.js";
import { textAt } from "../parser/yaml-fields.js";
import { oneLine } from "../platform/text.js";
import { arrivalOf } from "./arrivals.js";
import { FolderMoves, NOW } from "./folder-moves.js";
import { ancestry, type Commit, type PageChange, pathsIn } from "./git-log.js";
import type { History } from "./history.js";
import { type CommittedEdit, type Lineage, lastChangeAt } from "./lineage.js";
import type { Checkout } from "./repository.js";
import { SYMBOLIC_LINK, type Version } from "./tree-diff.js";
import { findUncommitted, type Uncommitted } from "./uncommitted.js";

/** What one commit, or the work since the last one, did to one page, as far as the caller may see it. */
export interface Edit extends PageChange {
  readonly subject: Subject;
  /** Nothing while it is uncommitted. */
  readonly commit: Commit | undefined;
  readonly time: number;
  readonly day: Day;
  readonly author: string;
}

/** A page that exists or once did. */
export interface Subject {
  /** Its path now, or its last one. */
  readonly path: string;
  readonly isDeleted: boolean;
  readonly checkout: Checkout;
  readonly lineage: Lineage;
}

/** The whole brain as it is now, hidden pages too. */
export interface Present {
  readonly pages: readonly Page[];
  fileAt(path: string): PageFile | undefined;
  /** Whether a file at this path would be a page, by today's settings and ignore rules. */
  isPagePath(path: string): boolean;
}

/**
 * The one place that decides what of the past exists for a caller. A version does only if they may read the page
 * both where it was and where it is. A page that came from a hidden path was added, for all they know.
 */
export class Past {
  readonly history: History;
  /** Why there are no edits to read, if so. */
  readonly obstacle: "no-git" | "git-failed" | "not-allowed" | undefined;
  readonly #present: Present;
  readonly #access: Access;
  readonly #uncommitted: () => Uncommitted;
  readonly #moves: () => FolderMoves;
  readonly #isOpen: (path: string) => boolean;
  readonly #subjects = new Map<Lineage, Subject | undefined>();

  constructor(history: History, present: Present, access: Access) {
    const { checkouts, hasFailed } = history.committed;
    this.history = history;
    if (checkouts.length === 0) this.obstacle = hasFailed ? "git-failed" : "no-git";
    else if (!access.readsHistory) this.obstacle = "not-allowed";
    this.#present = present;
    this.#access = access;
    this.#uncommitted = once(() =>
      findUncommitted(history, present.pages, (path) => !present.fileAt(path) && present.isPagePath(path)),
    );
    this.#moves = once(() => new FolderMoves(checkouts, this.#uncommitted().folderMoves));
    this.#isOpen = memoize(
      (path: string) =>
        access.canRead(path) && (present.fileAt(path) !== undefined || present.isPagePath(path)),
    );
  }

  /** The time of its first commit under any name that the caller may see. */
  firstCommitAt(page: Page): number | undefined {
    const edits = this.subjectOf(page)?.lineage.edits;
    return edits?.findLast(({ after, commit }) => this.#visible(after, commit.rank))?.commit.time;
  }

  /** The day of that commit, and without one, what the page or its file says. */
  created(page: Page): Day {
    const time = this.firstCommitAt(page);
    const stated = time === undefined ? dayOf(textAt(page.fields, "created") ?? "") : undefined;
    return stated ?? this.history.dayAt(time ?? page.createdAt);
  }

  subjectOf({ path, linkTarget = path }: Page): Subject | undefined {
    const edit = this.#uncommitted().byPath.get(linkTarget);
    const checkout = edit?.checkout ?? this.history.checkoutOf(linkTarget);
    const lineage = edit?.lineage ?? checkout?.byPath.get(linkTarget);
    return checkout && lineage && this.#subject(checkout, lineage);
  }

  /** Of all pages, the newest first. `isWanted` gets the latest time that each has, and saves the work on the others. */
  edits(isWanted: (time: number) => boolean = () => true): Edit[] {
    if (this.obstacle) return [];
    const edits = [...this.#uncommitted().byLineage.values()]
      .filter(({ time }) => isWanted(time))
      .sort((a, b) => b.time - a.time)
      .map((edit) => this.#edit(edit.checkout, edit, edit.time));
    for (const checkout of this.history.committed.checkouts) {
      for (const edit of checkout.edits) {
        const { commit } = edit;
        if (isWanted(Math.max(commit.time, arrivalOf(commit, checkout.log))))
          edits.push(this.#edit(checkout, edit, commit.time));
      }
    }
    return edits.filter((edit) => edit !== undefined).sort((a, b) => rankOf(b) - rankOf(a));
  }

  /** The newest first. */
  editsOf({ checkout, lineage }: Subject): Edit[] {
    if (this.obstacle) return [];
    const uncommitted = this.#uncommitted().byLineage.get(lineage);
    return [
      uncommitted && this.#edit(checkout, uncommitted, uncommitted.time),
      ...lineage.edits.map((edit) => this.#edit(checkout, edit, edit.commit.time)),
    ].filter((edit) => edit !== undefined);
  }

  /** The edit that made the page what it is in a commit, which has no `after` if the page is not there. */
  editAt(subject: Subject, commit: Commit): Edit | undefined {
    const { checkout, lineage } = subject;
    const ancestors = ancestry(checkout.log, commit.id);
    const known = this.editsOf(subject).find((edit) => edit.commit && ancestors.has(edit.commit));
    const last = known?.after && lastChangeAt(checkout.log, commit.id, known.after.path);
    return last ? this.#edit(checkout, { ...last, lineage }, last.commit.time) : known;
  }

  /** The day on which an edit reached this branch, which may be long after it was written. */
  arrivalDay({ commit, subject, time }: Edit): Day {
    return this.history.dayAt(commit ? arrivalOf(commit, subject.checkout.log) : time);
  }

  /** Sentences on why these edits may not be the whole truth. */
  caveatsOn(edits: readonly Edit[]): string[] {
    const isCutOff = ({ commit, subject }: Edit): boolean =>
      !!commit && subject.checkout.shallowCommits.includes(commit.id);
    return [
      edits.some(isCutOff) && "The clone is shallow, so its oldest commit seems to add every page.",
      this.history.committed.hasFailed &&
        "Git cannot read a part of the history now, so changes may be missing.",
    ].filter((caveat) => caveat !== false);
  }

  /** On one line. Empty if the commit touched a page that the caller cannot see, since it may tell of that page. */
  messageOf({ commit, subject }: Edit): string {
    if (!commit || (this.#access.key !== "" && this.#commitsToHidden(subject.checkout).has(commit)))
      return "";
    return oneLine(commit.message.replace(/(?<![.!?:\n])\n\n(?=.)/, ": "));
  }

  readonly #commitsToHidden = memoize(({ edits }: Checkout): Pick<Set<Commit>, "has"> => {
    const isHiddenNow = memoize((lineage: Lineage): boolean => {
      const { path, rank } = this.#lastSeen(lineage);
      return this.#isGuarded(path, rank);
    });
    const hiddenNow = new Set(
      edits.filter(({ lineage }) => isHiddenNow(lineage)).map(({ commit }) => commit),
    );
    const has = (commit: Commit): boolean =>
      hiddenNow.has(commit) || pathsIn(commit).some((path) => this.#isGuarded(path, commit.rank));
    return { has: memoize(has) };
  });

  #isGuarded(path: string, rank: number): boolean {
    return !this.#moves().namesOf(path, rank).every(this.#access.canRead);
  }

  #lastSeen(lineage: Lineage): { path: string; rank: number; file: PageFile | undefined } {
    const last = this.#uncommitted().byLineage.get(lineage) ?? lineage.edits[0];
    const path = last?.after?.path ?? lineage.path;
    const file = last?.after && this.#present.fileAt(path);
    return { path, file, rank: file || !last ? NOW : rankOf(last) };
  }

  #edit(
    checkout: Checkout,
    edit: Omit<CommittedEdit, "commit"> & Pick<Edit, "commit">,
    time: number,
  ): Edit | undefined {
    const { commit, lineage } = edit;
    const subject = this.#subject(checkout, lineage);
    const before = edit.before.map((version) => this.#visible(version, rankOf(edit)));
    const after = this.#visible(edit.after, rankOf(edit));
    if (!subject || !(after || before.some(Boolean))) return undefined;
    const author = (commit && checkout.authors.get(commit.identity)) ?? "";
    return { subject, commit, time, day: this.history.dayAt(time), author, before, after };
  }

  #subject(checkout: Checkout, lineage: Lineage): Subject | undefined {
    if (!this.#subjects.has(lineage)) {
      const { path, rank, file } = this.#lastSeen(lineage);
      const isVisible = file ? mayReadPage(this.#access, file) : this.#wasOpen(path, rank);
      this.#subjects.set(lineage, isVisible ? { path, isDeleted: !file, checkout, lineage } : undefined);
    }
    return this.#subjects.get(lineage);
  }

  #visible(version: Version | undefined, rank: number): Version | undefined {
    return version && version.blob !== SYMBOLIC_LINK && this.#wasOpen(version.path, rank)
      ? version
      : undefined;
  }

  #wasOpen(path: string, rank: number): boolean {
    return this.#moves().namesOf(path, rank).every(this.#isOpen);
  }
}

function rankOf({ commit }: Pick<Edit, "commit">): number {
  return commit?.rank ?? NOW;
}
