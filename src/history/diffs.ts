import { setImmediate as nextTurn } from "node:timers/promises";
import { memoize, once, sumBy } from "es-toolkit";
import { type Blobs, readBlobs, readBlobsSync, textIn } from "./blobs.js";
import type { Edit, Revision } from "./change.js";
import { netDiff, type Stretch, stretchesOf } from "./diff/net-diff.js";
import type { Diff } from "./diff/page-diff.js";
import type { Present } from "./work-tree.js";

/** Changes to one page, the newest first. */
export type Run = readonly (Revision | Edit)[];

type Pages = Pick<Present, "page">;

/** After this long, other calls get their turn. */
const TURN_MILLISECONDS = 20;
/** A query's reading holds up other calls, so it takes only about this much at a time. */
const BATCH_BYTES = 500_000;
/** What a small or a deleted page counts for in a batch. */
const LEAST_BYTES = 2_000;

/** The net diff of each run, or nothing where a text cannot be read. It takes one git process for each repository. */
export async function diffsOf(pages: Pages, runs: readonly Run[]): Promise<(Diff | undefined)[]> {
  const texts = new Texts(pages, runs);
  for (const [folder, ids] of texts.wanted) texts.add(await readBlobs(folder, [...ids]));
  const diffs: (Diff | undefined)[] = [];
  let turnStart = performance.now();
  for (const run of runs) {
    diffs.push(texts.diffOf(run));
    if (performance.now() - turnStart > TURN_MILLISECONDS)
      turnStart = await nextTurn().then(() => performance.now());
  }
  return diffs;
}

/**
 * Gives the diff of the edit at an index, for a query, which cannot wait and mostly wants few or none of
 * thousands. Texts are read for a batch of neighbours at a time. `spend` hears of the work, in bytes read or compared.
 */
export function lazyDiffsOf(
  pages: Pages,
  edits: readonly Edit[],
  spend: (bytes: number) => void,
): (index: number) => Diff | undefined {
  const batches = once(() => batchOfEach(pages, edits));
  const textsOf = memoize((batch: readonly Run[]): Texts => {
    const texts = new Texts(pages, batch, spend);
    for (const [folder, ids] of texts.wanted) texts.add(readBlobsSync(folder, [...ids]));
    return texts;
  });
  return memoize((index: number) => textsOf(batches()[index] ?? []).diffOf(edits.slice(index, index + 1)));
}

function batchOfEach(pages: Pages, edits: readonly Edit[]): Run[][] {
  let batch: Run[] = [];
  let room = BATCH_BYTES;
  return edits.map((edit) => {
    if (room <= 0) [batch, room] = [[], BATCH_BYTES];
    room -= Math.max(pages.page(edit.subject.path)?.size ?? 0, LEAST_BYTES);
    batch.push([edit]);
    return batch;
  });
}

/** The texts that some runs' diffs need. Those of today's pages are at hand, and git has the others. */
class Texts {
  /** Blob ids, by their repository's folder. */
  readonly wanted = new Map<string, Set<string>>();
  readonly #byBlob = new Map<string, Uint8Array<ArrayBuffer> | string>([["", ""]]);
  readonly #spend: (bytes: number) => void;

  constructor(pages: Pages, runs: readonly Run[], spend: (bytes: number) => void = () => undefined) {
    this.#spend = spend;
    for (const run of runs) {
      const { path = "", checkout: { folder = "" } = {} } = run[0]?.subject ?? {};
      const page = pages.page(path);
      if (page && !page.unreadable) this.#byBlob.set(page.hash, page.stored);
      const ids = this.wanted.get(folder) ?? new Set();
      for (const blob of blobsOf(changingStretches(run))) if (!this.#byBlob.has(blob)) ids.add(blob);
      this.wanted.set(folder, ids);
    }
  }

  add(blobs: Blobs): void {
    for (const [id, bytes] of blobs) this.#byBlob.set(id, bytes);
    this.#spend(sumBy([...blobs.values()], ({ length }) => length));
  }

  diffOf(run: Run): Diff | undefined {
    const stretches = changingStretches(run);
    const texts = new Map<string, string>();
    for (const blob of new Set(blobsOf(stretches))) {
      const content = this.#byBlob.get(blob);
      this.#spend(content?.length ?? 0);
      const text = textIn(content);
      if (text === undefined) return undefined;
      texts.set(blob, text);
    }
    return netDiff(stretches, (blob) => texts.get(blob) ?? "");
  }
}

function changingStretches(run: Run): Stretch[] {
  return stretchesOf(run.toReversed()).filter(({ from, to }) => from.join() !== to);
}

function blobsOf(stretches: readonly Stretch[]): string[] {
  return stretches.flatMap(({ from, to }) => [...from, to]);
}
