import { takeWhile, uniq } from "es-toolkit";
import { type Day, MILLISECONDS_IN_DAY } from "../parser/dates.js";
import { isBaseName } from "../platform/paths.js";
import { type CommitEdit, type LandedChange, type Lineage, newLineage } from "./branch.js";
import { type Edit, filterNote, type Revision, type Subject } from "./change.js";
import type { Commit } from "./git-log.js";
import type { FileChange, Version } from "./tree-diff.js";
import type { Viewer, Visibility } from "./visibility.js";
import { type Checkout, NOT_YET, type PageOnDisk, type Present, type WorkTree } from "./work-tree.js";

export interface HistorySource {
  readonly tree: WorkTree;
  readonly present: Present;
  readonly viewer: Viewer;
  readonly hasFailed: boolean;
  readonly dayAt: (time: number) => Day;
}

export const GIT_FAILED =
  "Git cannot read the history now, so dates and authors come from the files, and may be those of a clone or a copy.";

/**
 * Joins what landed with what is uncommitted, and leaves out what one caller may not see. A version exists only if
 * they may read the page both where it was and where it is. One that came from a hidden path was added, for all they know.
 */
export class Revisions {
  /** One time for all that has none of its own, so that its order is the same at each call. */
  readonly #now = Date.now();
  readonly #source: HistorySource;
  readonly #tree: WorkTree;
  readonly #visibility: Visibility;
  readonly #subjects = new Map<Lineage | string, Subject>();

  constructor(source: HistorySource, visibility: Visibility) {
    this.#source = source;
    this.#tree = source.tree;
    this.#visibility = visibility;
  }

  /** A symbolic link has its target's past. */
  subjectOf(page: PageOnDisk): Subject | undefined {
    const target = page.linkTarget === undefined ? page : this.#source.present.page(page.linkTarget);
    if (!target || this.#tree.checkouts.length === 0) return undefined;
    const committedPath = this.#tree.changeTo(target)?.before?.path ?? target.path;
    const checkout = this.#tree.checkoutOf(committedPath);
    return this.#subject(checkout, checkout.lineages.get(committedPath), target.path, false);
  }

  /** Of all pages that the caller may see, from a day on. The uncommitted come first, and then the newest. */
  async all(first: Day): Promise<Revision[]> {
    const { present, viewer } = this.#source;
    const uncommitted = [...this.#tree.changesTo(await present.load()), ...this.#tree.deletions];
    const pathsNow = new Map(uncommitted.map(({ before, after }) => [before?.path, after?.path]));
    const subjectAt = (
      path: string,
      checkout: Checkout,
      lineage: Lineage | undefined,
    ): Subject | undefined => {
      const now = pathsNow.has(path) ? pathsNow.get(path) : path;
      // A page that is neither here nor deleted is ignored, or outside a sparse checkout.
      const isOpen = now ? present.has(now) && viewer.canRead(now) : this.#visibility.wasOpen(path, NOT_YET);
      return isOpen ? this.#subject(checkout, lineage, now ?? path, !now) : undefined;
    };

    const pending = uncommitted.flatMap((change) => {
      const { path } = (change.before ?? change.after) as Version;
      const checkout = this.#tree.checkoutOf(path);
      const subject = subjectAt(path, checkout, checkout.lineages.get(path));
      return (subject && this.#uncommitted(subject, change)) ?? [];
    });
    const landed = this.#tree.checkouts.flatMap((checkout) =>
      changesSince(first, checkout).flatMap((change) => {
        const { lineage } = change;
        const { before, after, landing } = lineage.changes[0] ?? change;
        const subject = after
          ? subjectAt(after.path, checkout, lineage)
          : before &&
            this.#visibility.wasOpen(before.path, landing.time) &&
            this.#subject(checkout, lineage, before.path, true);
        return (subject && this.#landed(subject, change)) || [];
      }),
    );
    return [pending, landed].flatMap((list) =>
      list
        .filter(({ day, subject }) => day >= first && !isBaseName(subject.path))
        .sort((a, b) => b.time - a.time),
    );
  }

  /** Starts from the branch's state where the commit's line left it, and follows the page along that line. */
  inCommit(subject: Subject, commit: Commit): Revision | undefined {
    const { log, landings } = subject.checkout;
    const revisions = [...this.of(subject)].filter(({ isUncommitted }) => !isUncommitted);
    // Where the brain has submodules, the commit may be another repository's.
    if (!log.has(commit.id)) return revisions.find(({ time }) => time < commit.committedAt + 1000);
    const times = new Map(landings.map((landing) => [landing.commit, landing.time]));
    const offBranch: Commit[] = [];
    let fork: Commit | undefined = commit;
    for (; fork && !times.has(fork); fork = log.get(fork.parents[0] ?? "")) offBranch.push(fork);
    const forkTime = (fork && times.get(fork)) ?? 0;
    let found = revisions.find(({ time }) => time <= forkTime);
    const versions = revisions.flatMap((revision) => [revision, ...revision.edits].map(({ after }) => after));
    const isOurs = ({ before, after }: FileChange): boolean =>
      found?.after
        ? before?.path === found.after.path
        : versions.some((own) => own && own.path === after?.path && own.blob === after.blob);
    for (const own of offBranch.reverse()) {
      const change = own.pages.find(isOurs);
      const time = landings.find(({ merged }) => change && merged.includes(own))?.time;
      if (change && time) found = this.#revision(subject, change, time, [{ ...change, commit: own }]);
    }
    return found;
  }

  /** Of one page, the newest first. */
  *of(subject: Subject): Generator<Revision> {
    const { path, isDeleted, lineage } = subject;
    const page = isDeleted ? undefined : this.#source.present.page(path);
    const head = lineage.changes[0]?.after;
    const change = page ? this.#tree.changeTo(page) : head && { before: head, after: undefined };
    const pending = change && this.#uncommitted(subject, change);
    if (pending) yield pending;
    for (const landed of lineage.changes) {
      const revision = this.#landed(subject, landed);
      if (revision) yield revision;
    }
  }

  #subject(checkout: Checkout, lineage: Lineage | undefined, path: string, isDeleted: boolean): Subject {
    const subject = this.#subjects.get(lineage ?? path) ?? {
      path,
      isDeleted,
      checkout,
      lineage: lineage ?? newLineage(),
    };
    this.#subjects.set(lineage ?? path, subject);
    return subject;
  }

  #landed(subject: Subject, change: LandedChange): Revision | undefined {
    const { landing, edits } = change;
    const revision = this.#revision(subject, change, landing.time, edits);
    if (!revision || edits.length > 0) return revision;
    const unknown = {
      ...revision,
      isCutOff: !!landing.commit.gap,
      caveat: gapNote(subject.checkout, this.#source.dayAt),
    };
    return { ...unknown, edits: [{ ...unknown, commit: undefined }] };
  }

  #revision(
    subject: Subject,
    change: FileChange,
    time: number,
    made: readonly CommitEdit[],
  ): Revision | undefined {
    const visible = this.#visiblePart(change, time, subject);
    if (!visible) return undefined;
    const day = this.#source.dayAt(time);
    const edits = made.flatMap((edit): Edit[] => {
      const part = this.#visiblePart(edit, time, subject);
      if (!part) return [];
      const { commit, mergedBlobs } = edit;
      const authors = uniq(
        commit.identities.flatMap((identity) => subject.checkout.authors.get(identity) || []),
      );
      return [{ subject, time, day, isUncommitted: false, authors, commit, mergedBlobs, ...part }];
    });
    const authors = uniq(edits.flatMap((edit) => edit.authors));
    return { subject, time, day, isUncommitted: false, authors, edits, ...visible };
  }

  #uncommitted(subject: Subject, change: FileChange): Revision | undefined {
    const visible = this.#visiblePart(change, NOT_YET, subject);
    if (!visible) return undefined;
    // A file keeps no time of its renaming or deletion, so those count as made now.
    const isInPlace = change.after && (change.before?.path ?? subject.path) === subject.path;
    const time = (isInPlace && this.#source.present.page(subject.path)?.modifiedAt) || this.#now;
    const { hasFailed } = this.#source;
    const caveat = hasFailed && !change.before ? GIT_FAILED : filterNote(subject);
    const edit = {
      ...visible,
      subject,
      time,
      day: this.#source.dayAt(time),
      authors: [],
      isUncommitted: true,
      caveat,
    };
    return { ...edit, edits: [{ ...edit, commit: undefined }] };
  }

  #visiblePart(change: FileChange, time: number, subject: Subject): FileChange | undefined {
    const [before, after] = [change.before, change.after].map((end) =>
      this.#visibility.ifOpen(end, time, subject),
    );
    return before || after ? { before, after, isMoveOnly: !!change.isMoveOnly } : undefined;
  }
}

/** From a day before `first`, which covers every time zone. The newest come first, and a gap is always the last. */
function changesSince(first: Day, { changes }: Checkout): LandedChange[] {
  const earliest = first ? Date.parse(first) - MILLISECONDS_IN_DAY : Number.NEGATIVE_INFINITY;
  return takeWhile(changes, ({ landing }) => landing.time >= earliest && !landing.commit.gap);
}

/** A sentence on what a repository with a gap cannot tell. */
export function gapNote({ landings, log }: Checkout, dayAt: (time: number) => Day): string {
  const oldest = landings.at(-1);
  const gap = oldest?.commit.gap ?? [...log.values()].find((commit) => commit.gap)?.gap;
  const cause = gap === "shallow" ? "The clone is shallow" : "The clone lacks some of git's objects";
  return oldest?.commit.gap
    ? `${cause}, so the dates and authors of changes up to ${dayAt(oldest.time)} are not known.`
    : `${cause}, so the authors of some merged changes are not known.`;
}
