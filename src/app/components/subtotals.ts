import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type {
  ShownFigure,
  ShownGroup,
  ShownView,
  Subtotals,
  SubtotalsRequest,
} from "../../screens/shapes.js";
import { useAnswer } from "./use-answer.js";
import { useSettled } from "./use-settled.js";

export type AskSubtotals = (request: SubtotalsRequest) => Promise<Subtotals>;

/** Asks the server about a view in the screen that is drawn. Only the server can add up money, durations and formulas. */
export const SubtotalsContext = createContext<AskSubtotals | undefined>(undefined);

/** The rows that are shown of a group or a view, where they are not all that its figures cover. */
export interface Part {
  readonly count: number;
  /** Absent until the server has answered. */
  readonly figures: readonly ShownFigure[] | undefined;
}

interface Parts {
  readonly ofView: Part | undefined;
  ofGroup(group: ShownGroup): Part | undefined;
}

/** A row that is in several groups is listed once. */
export function rowIdsIn(groups: readonly ShownGroup[]): number[] {
  return [...new Set(groups.flatMap(({ rows }) => rows.map(({ id }) => id)))];
}

/** The figures of the rows that a filter or a limit leaves. */
export function useSubtotals({ summary }: ShownView, groups: readonly ShownGroup[]): Parts {
  const ask = useContext(SubtotalsContext);
  const rows = new Map<ShownGroup | undefined, number[]>();
  if (summary) {
    const all = rowIdsIn(groups);
    if (all.length > 0 && all.length < summary.covers) rows.set(undefined, all);
    for (const group of groups)
      if (group.name !== undefined && group.rows.length > 0 && group.rows.length < group.count)
        rows.set(group, rowIdsIn([group]));
  }
  const request = { view: summary?.key ?? "", rows: [...rows.values()] };
  const question = JSON.stringify(request);
  const { value } = useAnswer(
    () => (rows.size > 0 ? ask?.(request).then((figures) => ({ question, figures })) : undefined),
    [useSettled(question)],
  );
  const answered = value?.question === question ? value.figures : [];
  const parts = new Map(
    [...rows].map(([group, ids], index) => [group?.id, { count: ids.length, figures: answered[index] }]),
  );
  return { ofView: parts.get(undefined), ofGroup: ({ id }) => parts.get(id) };
}
