import type { VNode } from "preact";
import type { DiffLine, ShownChange, ShownChanges } from "../../screens/shapes.js";
import { PageLink } from "./links.js";
import { draw } from "./markup.js";
import { Scope } from "./memory.js";
import { Summarized } from "./states.js";
import { useBatches } from "./use-batches.js";
import { describeChange, plural } from "./wording.js";

const TONES = { added: "good", edited: "", renamed: "accent", deleted: "error" };

function Line({ line }: { line: DiffLine }): VNode {
  if (line.kind !== "field") return <li class={line.kind}>{draw(line.text)}</li>;
  const { label, before, after } = line;
  return (
    <li class="changed">
      <span class="quiet">{label}</span> {before === undefined ? "(none)" : <del>{before || '""'}</del>} →{" "}
      {after === undefined ? "(none)" : <ins>{after || '""'}</ins>}
    </li>
  );
}

function Commits({ entry: { commits, commitTotal } }: { entry: ShownChange }): VNode {
  const earlier = commitTotal - commits.length;
  return (
    <>
      {commits.map(({ id, day, author, message }) => (
        <p class="commit">
          <span class="path">{id}</span> {message} {commitTotal > 1 && `(${day} · ${author})`}
        </p>
      ))}
      {earlier > 0 && <p class="commit">And {plural(earlier, "earlier commit")}.</p>}
    </>
  );
}

function Entry({ entry }: { entry: ShownChange }): VNode {
  const { change, path, from, current, last, diff, linesLeft } = entry;
  const [lines, more] = useBatches(diff ?? [], 20, "lines");
  return (
    <article class="change frame">
      <header>
        <h2>{current ? <PageLink to={{ path: current.path }}>{current.title}</PageLink> : path}</h2>
        <span class={`badge ${TONES[change]}`}>{change}</span>
        <span class="quiet">{describeChange(last)}</span>
        {from && (
          <p class="commit path">
            {from} → {path}
          </p>
        )}
        <Commits entry={entry} />
      </header>
      {lines.length > 0 && (
        <ul class="diff">
          {lines.map((line) => (
            <Line line={line} />
          ))}
        </ul>
      )}
      {more}
      {!diff && <p class="note">Its text is too large, is not text, or is not in this clone.</p>}
      {!more && linesLeft > 0 && <p class="note">Not shown: {plural(linesLeft, "more line")}.</p>}
    </article>
  );
}

interface ChangesProps {
  changes: ShownChanges;
  /** Draws the way to the changes after these. */
  drawEarlier?(cursor: number): VNode;
}

export function ChangeEntries({ changes: { entries, next }, drawEarlier }: ChangesProps): VNode {
  const [shown, more] = useBatches(entries, 20, "changes");
  return (
    <>
      {shown.map((entry, index) => (
        <Scope name={index}>
          <Entry entry={entry} />
        </Scope>
      ))}
      {more ??
        (next !== undefined && (drawEarlier?.(next) ?? <p class="quiet">Earlier changes are not shown.</p>))}
    </>
  );
}

export function ChangesView(props: ChangesProps): VNode {
  const { summary, entries } = props.changes;
  return (
    <Summarized summary={summary} isEmpty={entries.length === 0}>
      <ChangeEntries {...props} />
    </Summarized>
  );
}
