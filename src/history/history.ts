import { once, uniq } from "es-toolkit";
import { type Day, dayOf } from "../parser/dates.js";
import { withoutWikiLinks } from "../parser/links.js";
import { fieldAt, textAt, textsOf } from "../parser/yaml-fields.js";
import { isBaseName, isPageName } from "../platform/paths.js";
import { oneLine } from "../platform/text.js";
import { type Change, changeOf, type Edit, type Revision, type Subject, writingIn } from "./change.js";
import type { Commit } from "./git-log.js";
import { filesAsPages, type PresentFiles } from "./other-files.js";
import { GIT_FAILED, gapNote, type HistorySource, Revisions } from "./revisions.js";
import { Visibility } from "./visibility.js";
import type { PageOnDisk, Present, WorkTree } from "./work-tree.js";

/** The past of a brain as one caller may see it. All that other layers ask of git's history, they ask here. */
export class History {
  /** Why there are no revisions to read, if so. Each page still has its dates and authors. */
  readonly obstacle: "no-git" | "git-failed" | "not-allowed" | undefined;
  readonly #source: HistorySource;
  readonly #tree: WorkTree;
  readonly #visibility: Visibility;
  readonly #revisions: Revisions;
  readonly #files: () => { readonly present: Present; readonly revisions: Revisions };
  /** Of the pages that are as committed. It outlives the call, since every list wants them all. */
  readonly #lastChanges: WeakMap<PageOnDisk, Change>;

  constructor(source: HistorySource, files: PresentFiles, lastChanges: WeakMap<PageOnDisk, Change>) {
    const { tree, present, viewer, hasFailed } = source;
    if (tree.checkouts.length === 0) this.obstacle = hasFailed ? "git-failed" : "no-git";
    else if (!viewer.readsHistory) this.obstacle = "not-allowed";
    this.#source = source;
    this.#tree = tree;
    this.#visibility = new Visibility(tree, present, viewer);
    this.#revisions = new Revisions(source, this.#visibility);
    this.#files = once(() => {
      const own = filesAsPages(tree.checkouts, files);
      // It is the pages that tell how folders moved.
      const visibility = new Visibility(tree, own.present, viewer);
      return { present: own.present, revisions: new Revisions({ ...source, ...own }, visibility) };
    });
    this.#lastChanges = lastChanges;
  }

  /** The last change that was more than a move. */
  lastChange(page: PageOnDisk): Change {
    const known = this.#lastChanges.get(page);
    if (known) return known;
    const [change = this.#fromFile(page)] = this.#changesTo(page);
    if (isOtherFile(page)) return change;
    if (this.#tree.checkouts.length === 0 || !this.#tree.changeTo(page)) this.#lastChanges.set(page, change);
    return change;
  }

  /** The last change from `first` on, and up to `last` if given, naming everyone who changed the page then. */
  changeSince(page: PageOnDisk, first: Day, last: Day = ""): Change | undefined {
    const latest = this.lastChange(page);
    if (latest.day < first) return undefined;
    const changes: Change[] = [];
    for (const change of this.#changesTo(page)) {
      if (change.day < first && !change.isUncommitted) break;
      if (change.day >= first && (!last || change.day <= last) && !change.isCutOff) changes.push(change);
    }
    return changes[0] && { ...changes[0], authors: uniq(changes.flatMap(({ authors }) => authors)) };
  }

  /** The page's first commit under any name. */
  firstChange(page: PageOnDisk): Change | undefined {
    const subject = this.subjectOf(page);
    const first = subject && [...this.#of(subject)].findLast(({ after }) => after);
    return first && !first.isUncommitted ? changeOf(first.edits.at(-1) ?? first) : undefined;
  }

  /** Nothing without git. */
  subjectOf(page: PageOnDisk): Subject | undefined {
    if (!isOtherFile(page)) return this.#revisions.subjectOf(page);
    const file = this.#tree.checkouts.length > 0 ? this.#files().present.page(page.path) : undefined;
    return file && this.#files().revisions.subjectOf(file);
  }

  /** Of all pages, the newest first, from a day on if given. */
  async revisions(first: Day = ""): Promise<Revision[]> {
    return this.obstacle ? [] : this.#revisions.all(first);
  }

  /** The same for the files that are no pages. */
  async fileRevisions(first: Day = ""): Promise<Revision[]> {
    return this.obstacle || !this.#source.viewer.readsFiles ? [] : this.#files().revisions.all(first);
  }

  /** The newest first. Where the history is cut off, the last one is the page as it then was. */
  revisionsOf(subject: Subject): Revision[] {
    return this.obstacle ? [] : [...this.#of(subject)];
  }

  /** The commits whose ids start with this. */
  commitsNamed(start: string): Commit[] {
    return this.#tree.checkouts.flatMap(({ log }) =>
      [...log.values()].filter(({ id }) => id.startsWith(start)),
    );
  }

  /** What made the page as it is in a commit. It has no `after` if the page is not there. */
  revisionIn(subject: Subject, commit: Commit): Revision | undefined {
    return this.obstacle ? undefined : this.#revisions.inCommit(subject, commit);
  }

  /** On one line. Empty if the commit touched a file that the caller cannot see. */
  messageOf({ commit, time }: Edit): string {
    if (!commit || !this.#visibility.showsMessage(commit, time)) return "";
    return oneLine(commit.message.replace(/(?<![.!?:\n])\n\n(?=.)/, ": "));
  }

  /** Sentences on why changes from this day on, or of all time, may be missing. */
  caveats(first: Day = ""): string[] {
    const cuts = this.#tree.checkouts.filter(({ landings }) => {
      const oldest = landings.at(-1);
      return oldest?.commit.gap && this.#source.dayAt(oldest.time) >= first;
    });
    return [
      ...cuts.map((checkout) => gapNote(checkout, this.#source.dayAt)),
      ...(this.#source.hasFailed ? [GIT_FAILED] : []),
    ];
  }

  #of(subject: Subject): Generator<Revision> {
    return (isOtherFile(subject) ? this.#files().revisions : this.#revisions).of(subject);
  }

  /** The newest first, without moves. */
  *#changesTo(page: PageOnDisk): Generator<Change> {
    const subject = this.subjectOf(page);
    if (!subject) return yield this.#fromFile(page);
    for (const revision of this.#of(subject)) yield* writingIn(revision);
  }

  #fromFile({ fields, modifiedAt }: PageOnDisk): Change {
    const stated = ["updated", "generated.at"].map((key) => textAt(fields, key) ?? "").find(dayOf) ?? "";
    const author = textsOf(fieldAt(fields, "author") || fieldAt(fields, "generated.by"));
    const day = dayOf(stated);
    return {
      day: day ?? this.#source.dayAt(modifiedAt),
      time: day ? Date.parse(stated) || 0 : modifiedAt,
      authors: author.map((name) => withoutWikiLinks(name)),
      isUncommitted: false,
      caveat: this.#source.hasFailed ? GIT_FAILED : undefined,
    };
  }
}

function isOtherFile({ path }: { readonly path: string }): boolean {
  return !isPageName(path) && !isBaseName(path);
}
