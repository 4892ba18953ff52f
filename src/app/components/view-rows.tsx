import { ListFilter } from "lucide-preact";
import type { VNode } from "preact";
import { useContext, useMemo } from "preact/hooks";
import type { ShownGroup, ShownView } from "../../screens/shapes.js";
import { filtered, type Order, sorted } from "./arrange-rows.js";
import { Totals } from "./figures.js";
import { RunContext, Scope, useRemembered } from "./memory.js";
import { Empty } from "./states.js";
import { rowIdsIn, useSubtotals } from "./subtotals.js";
import { useBatches } from "./use-batches.js";
import { ListGroup } from "./view-list.js";
import { TableGroup, ViewTable } from "./view-table.js";
import { formatNumber, plural } from "./wording.js";

/** The filter sees only the rows that the server sent, and the status says so. */
function statusOf({ groups, total, noun }: ShownView, matching: readonly ShownGroup[]): string {
  const all = plural(total, noun);
  const sent = rowIdsIn(groups).length;
  if (matching === groups) return sent < total ? `${formatNumber(sent)} of ${all}` : all;
  const found = formatNumber(rowIdsIn(matching).length);
  return sent < total ? `${found} of the first ${formatNumber(sent)} (${all} in all)` : `${found} of ${all}`;
}

/** A list or a table. Sorting and filtering cover every row that was sent, not only those that are drawn. */
export function ViewRows({ view }: { view: ShownView }): VNode {
  const { noun, total, columns, figures, summary } = view;
  const run = useContext(RunContext);
  const [typed, setTyped] = useRemembered("filter", { run, text: "" });
  const filter = typed.run === run ? typed.text : "";
  const [order, setOrder] = useRemembered<Order | undefined>("order", undefined);
  const matching = useMemo(() => filtered(view.groups, filter), [view, filter]);
  const ordered = useMemo(() => sorted(matching, columns, order), [matching, order]);
  const [groups, more] = useBatches(ordered, 20, "groups");
  const parts = useSubtotals(view, matching);
  const drawn = groups.map((group) => {
    const totals =
      group.figures.length > 0 ? (
        <Totals figures={group.figures} count={group.count} noun={noun} part={parts.ofGroup(group)} />
      ) : undefined;
    return (
      <Scope key={group.id} name={group.name ?? ""}>
        {view.style === "table" ? (
          <TableGroup group={group} totals={totals} layouts={view.layouts} />
        ) : (
          <ListGroup group={group} totals={totals} />
        )}
      </Scope>
    );
  });
  return (
    <>
      <div class="toolbar" hidden={total === 1 && filter === ""}>
        <label class="filter">
          <ListFilter />
          <input
            type="search"
            placeholder="Filter"
            aria-label={`Filter the ${noun}s`}
            value={filter}
            onInput={({ currentTarget }) => setTyped({ run, text: currentTarget.value })}
          />
        </label>
        <span class="quiet" role="status">
          {statusOf(view, matching)}
        </span>
      </div>
      {groups.length === 0 ? (
        <Empty>Nothing matches this filter.</Empty>
      ) : view.style === "table" ? (
        <ViewTable view={view} order={order} onOrder={setOrder}>
          {drawn}
        </ViewTable>
      ) : (
        drawn
      )}
      {more}
      <Totals figures={figures} count={summary?.covers ?? total} noun={noun} part={parts.ofView} isOverall />
    </>
  );
}
