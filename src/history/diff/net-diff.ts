import type { PageChange } from "../git-log.js";
import { type Diff, diffPages, type FieldChange, type LineChange } from "./page-diff.js";

/** From one blob, or from each parent's in a merge, to another. "" stands for no page. */
export interface Stretch {
  readonly from: readonly string[];
  readonly to: string;
}

/**
 * Joins the changes to one page, oldest first, wherever each starts from what another left. They stay
 * apart where a change that was not chosen lies between them, such as someone else's.
 */
export function stretchesOf(changes: readonly PageChange[]): Stretch[] {
  const origins = new Map<string, string>();
  let stretches: Stretch[] = [];
  for (const { before, after, mergedBlobs = [] } of changes) {
    const blobs = [before?.blob ?? "", ...mergedBlobs];
    const starts = new Set(blobs.map((blob) => origins.get(blob) ?? blob));
    const [start = ""] = starts;
    const to = after?.blob ?? "";
    if (starts.size > 1) {
      stretches.push({ from: blobs, to });
      continue;
    }
    stretches = stretches.filter((old) => old.from.join() !== start || !blobs.includes(old.to));
    stretches.push({ from: [start], to });
    origins.set(to, start);
  }
  return stretches;
}

/** What the stretches come to together. A line that one adds and a later one removes is in neither. */
export function netDiff(stretches: readonly Stretch[], textOf: (blob: string) => string): Diff {
  let net: Diff = [];
  for (const { from, to } of stretches) {
    const [diff = [], ...others] = from.map((blob) => diffPages(textOf(blob), textOf(to)));
    // A merge's own work is what differs from every parent, though it may drop what either side added.
    const own = others.reduce((kept, other) => {
      const keys = new Set(other.map(keyOf));
      return kept.filter((change) => keys.has(keyOf(change)));
    }, diff);
    net = net.length === 0 ? own : followedBy(net, own, [diff, ...others].flat());
  }
  return net;
}

function followedBy(earlier: Diff, later: Diff, overruling: Diff): Diff {
  const fields = new Map<string, FieldChange>();
  for (const change of [...earlier, ...later]) {
    if (change.kind === "field")
      fields.set(change.key, { ...(fields.get(change.key) ?? change), after: change.after });
  }
  const known = new Set(earlier.filter(isLine).map(identityOf));
  const dropped = overruling.filter(({ kind }) => kind === "removed");
  const undone = new Set([...dropped, ...later].filter(isLine).map(identityOf));
  const lines = [
    ...earlier.filter(isLine).filter((line) => !undone.has(oppositeOf(line))),
    ...later.filter(isLine).filter((line) => !known.has(identityOf(line)) && !known.has(oppositeOf(line))),
  ];
  return [...[...fields.values()].filter(({ before, after }) => before !== after), ...lines];
}

function isLine(change: FieldChange | LineChange): change is LineChange {
  return change.kind !== "field";
}

function keyOf(change: FieldChange | LineChange): string {
  return `${change.kind} ${isLine(change) ? change.text : change.key}`;
}

/** With its heading, since a line that leaves one section and joins another has moved. */
function identityOf({ kind, heading, text }: LineChange): string {
  return `${kind} ${heading}\n${text}`;
}

function oppositeOf(line: LineChange): string {
  return identityOf({ ...line, kind: line.kind === "added" ? "removed" : "added" });
}
