import { existsSync } from "node:fs";
import { join } from "node:path";
import { Mutex } from "es-toolkit";
import type { Caller } from "../brain/access.js";
import type { Brain, Snapshot } from "../brain/brain.js";
import { brainId } from "../platform/cache.js";
import { RequestError, type Warn } from "../platform/errors.js";
import { lockFolder } from "../platform/folder-lock.js";
import { statOf } from "../platform/reloading.js";
import { messageOf, quote } from "../platform/text.js";
import { userFolder } from "../platform/user-folders.js";
import { ChangedMeanwhile, type ChangeSet, type FileChange } from "./change-set.js";
import { requireNoPageHidden } from "./destination.js";
import { quoteFile } from "./file-names.js";
import { Committer } from "./git/committer.js";
import { hideTrashFromGit } from "./git/trash.js";
import { workTreeOf } from "./git/work-tree.js";
import { Journal } from "./journal.js";
import { requireSchemasKept } from "./keep-schemas.js";
import { type DeletePlan, type DeleteRequest, planDelete } from "./plan-delete.js";
import { type MovePlan, type MoveRequest, planMove } from "./plan-move.js";
import { planUndo, type UndoPlan, type UndoRequest } from "./plan-undo.js";
import { planWrite, type WritePlan, type WriteRequest } from "./plan-write.js";
import { systemReason } from "./system-reason.js";
import { endUnfinished, type Receipt, transact, type Workspace } from "./transaction.js";

export interface WriterOptions {
  readonly commit?: boolean | undefined;
  readonly stateFolder?: string | undefined;
  readonly warn?: Warn | undefined;
}

const LOCK_SECONDS = 30;
/** How long before the commits that git could not take are tried again. */
const OWED_COMMITS_MILLISECONDS = 5_000;
/** How often a change is planned again because someone saved one of its files. */
const MAX_RETRIES = 2;

/** The one way in which a caller changes a brain: plan from a snapshot, note in the journal, apply, commit. */
export class PageWriter {
  readonly #brain: Brain;
  readonly #commits: boolean;
  readonly #stateFolder: string;
  readonly #warn: Warn;
  readonly #turn = new Mutex();
  #workspace: Workspace | undefined;
  #retryTimer: NodeJS.Timeout | undefined;

  constructor(brain: Brain, { commit = false, stateFolder, warn = () => undefined }: WriterOptions = {}) {
    this.#brain = brain;
    this.#commits = commit;
    this.#stateFolder = stateFolder ?? join(userFolder("state"), brainId(brain.root));
    this.#warn = warn;
  }

  /**
   * Deals with what an earlier process left: a change that was cut short, and commits that are owed.
   * Throws a `SetupError` if it is to commit and the brain is in no git checkout.
   */
  async recover(): Promise<void> {
    const { journal, committer } = await this.#currentWorkspace();
    if (!journal.unfinished() && !committer?.owes) return;
    await this.#exclusively(async () => committer?.makeOwedCommits()).catch((error: unknown) =>
      this.#warn(`An earlier change is not finished: ${messageOf(error)}`),
    );
  }

  write(caller: Caller, request: WriteRequest): Promise<WritePlan & Receipt> {
    return this.#change(caller, request.path, (snapshot) => planWrite(this.#brain, snapshot, request));
  }

  async move(caller: Caller, request: MoveRequest, isDryRun = false): Promise<MovePlan & Receipt> {
    const plan = (snapshot: Snapshot): Promise<MovePlan> => planMove(this.#brain, snapshot, request);
    if (!isDryRun) return this.#change(caller, request.path, plan);
    const snapshot = await this.#snapshotOfWriter(caller);
    const planned = await plan(snapshot);
    await this.#requireAllowed(snapshot, planned);
    return planned;
  }

  delete(caller: Caller, request: DeleteRequest): Promise<DeletePlan & Receipt> {
    return this.#change(caller, request.path, async (snapshot) => {
      const plan = await planDelete(this.#brain, snapshot, request);
      await hideTrashFromGit(this.#brain.root);
      return plan;
    });
  }

  undo(caller: Caller, request: UndoRequest): Promise<UndoPlan & Receipt> {
    return this.#change(caller, request.id, (snapshot, journal) =>
      planUndo(this.#brain, snapshot, journal, request),
    );
  }

  /** Runs `work` with every write committed, and none under way in any process. */
  withAllCommitted<T>(work: () => Promise<T>): Promise<T> {
    return this.#exclusively(async ({ committer }) => {
      const failure = await committer?.makeOwedCommits();
      if (failure) throw new RequestError(`Some writes cannot be committed yet: ${failure}`);
      return work();
    });
  }

  async #change<Plan extends ChangeSet>(
    caller: Caller,
    subject: string,
    plan: (snapshot: Snapshot, journal: Journal) => Plan | Promise<Plan>,
  ): Promise<Plan & Receipt> {
    const askedAt = Date.now();
    const attempt = async (workspace: Workspace, triesLeft: number): Promise<Plan & Receipt> => {
      await workspace.committer?.waitForGit(askedAt);
      const snapshot = await this.#snapshotOfWriter(caller);
      const planned = await plan(snapshot, workspace.journal);
      await this.#requireAllowed(snapshot, planned);
      if (this.#brain.root !== workspace.root)
        throw new RequestError("Nothing was written, because the brain's folder was replaced. Try again.");
      if (planned.files.length === 0) return planned;
      try {
        const receipt = await transact(workspace, snapshot, planned);
        // No event tells that a page has changed through another of its hard links.
        if (planned.files.some((file) => hasHardLinks(workspace.root, file))) this.#brain.tree.rescan();
        return { ...planned, ...receipt };
      } catch (error) {
        if (!(error instanceof ChangedMeanwhile)) throw error;
        this.#brain.tree.rescan();
        if (triesLeft > 0) return attempt(workspace, triesLeft - 1);
        throw new RequestError(
          `Nothing was written, because ${quoteFile(snapshot.access, error.path)} keeps changing. Try again.`,
        );
      }
    };
    try {
      await this.#snapshotOfWriter(caller);
      return await this.#exclusively((workspace) => attempt(workspace, MAX_RETRIES));
    } catch (error) {
      const reason = systemReason(error);
      throw reason
        ? new RequestError(`${quote(subject)} was not written, and nothing is lost: ${reason}.`)
        : error;
    }
  }

  /** What holds for every kind of change. */
  async #requireAllowed({ reader }: Snapshot, { files }: ChangeSet): Promise<void> {
    requireNoPageHidden(this.#brain, files);
    await requireSchemasKept(reader, files);
  }

  async #snapshotOfWriter(caller: Caller): Promise<Snapshot> {
    const snapshot = await this.#brain.snapshot(caller);
    if (!snapshot.access.isWriter) throw new RequestError("You are not one of this brain's writers.");
    return snapshot;
  }

  async #exclusively<T>(work: (workspace: Workspace) => Promise<T>): Promise<T> {
    await this.#turn.acquire();
    const releases: (() => Promise<void>)[] = [];
    try {
      const workspace = await this.#currentWorkspace();
      const { root, committer } = workspace;
      // Only the content root need be writable.
      const content = join(root, this.#brain.tree.layout.contentRoots[0] ?? "");
      releases.push(await lockFolder(existsSync(content) ? content : root, LOCK_SECONDS));
      if (committer) releases.push(await committer.lock(LOCK_SECONDS));
      await endUnfinished(workspace);
      return await work(workspace);
    } finally {
      await Promise.all(releases.map((release) => release()));
      this.#turn.release();
      this.#retryOwedCommits();
    }
  }

  /** A brain that is served through a symbolic link can come to lie in another folder. */
  async #currentWorkspace(): Promise<Workspace> {
    const { root } = this.#brain;
    if (this.#workspace?.root !== root) {
      const committer = this.#commits ? new Committer(root, await workTreeOf(root, "--commit")) : undefined;
      this.#workspace = { root, committer, journal: new Journal(this.#stateFolder, root), warn: this.#warn };
    }
    return this.#workspace;
  }

  #retryOwedCommits(): void {
    clearTimeout(this.#retryTimer);
    if (!this.#workspace?.committer?.owes) return;
    const retry = (): Promise<void> => this.recover().catch((error: unknown) => this.#warn(messageOf(error)));
    this.#retryTimer = setTimeout(retry, OWED_COMMITS_MILLISECONDS).unref();
  }
}

function hasHardLinks(root: string, { after }: FileChange): boolean {
  return after?.text !== undefined && (statOf(join(root, after.path))?.nlink ?? 1) > 1;
}
