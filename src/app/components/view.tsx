import type { VNode } from "preact";
import type { ShownView } from "../../screens/shapes.js";
import { PageLink } from "./links.js";
import { Empty, Message } from "./states.js";
import { ViewCount } from "./view-count.js";
import { ViewRows } from "./view-rows.js";
import { formatNumber, plural } from "./wording.js";

function notesOf({ notes, groups, groupTotal, isCut }: ShownView): readonly string[] {
  if (isCut) return [...notes, "This view is too large to show whole. Narrow it to see the rest."];
  if (groups.length >= groupTotal) return notes;
  return [
    ...notes,
    `The view's limit keeps ${formatNumber(groups.length)} of ${plural(groupTotal, "group")}.`,
  ];
}

/** Which view of a base this is, and its others. Those of a fenced base have no address. */
function BaseViews({ base: { path, view, otherViews } }: { base: NonNullable<ShownView["base"]> }): VNode {
  return (
    <p class="base-views">
      <strong>{view}</strong>
      {otherViews.map((other) =>
        path ? <PageLink to={{ path, part: other }}>{other}</PageLink> : <span class="quiet">{other}</span>,
      )}
    </p>
  );
}

export function View({ view }: { view: ShownView }): VNode {
  return (
    <div>
      {view.base && <BaseViews base={view.base} />}
      <ViewBody view={view} />
    </div>
  );
}

function ViewBody({ view }: { view: ShownView }): VNode {
  const notes = notesOf(view);
  if (view.total === 0 && view.style !== "count") {
    return (
      <Empty>
        <Message text={[`No ${view.noun}s match.`, ...notes].join(" ")} />
      </Empty>
    );
  }
  return (
    <div class="view frame">
      {view.style === "count" ? <ViewCount view={view} /> : <ViewRows view={view} />}
      {notes.map((note) => (
        <p class="note">
          <Message text={note} />
        </p>
      ))}
    </div>
  );
}
