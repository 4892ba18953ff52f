import type { VNode } from "preact";
import type { ShownFigure } from "../../screens/shapes.js";
import type { Part } from "./subtotals.js";
import { formatNumber, plural } from "./wording.js";

export function Figures({
  figures,
  caption,
}: {
  figures: readonly ShownFigure[];
  caption?: string | undefined;
}): VNode | null {
  if (figures.length === 0) return null;
  return (
    <div class="figures">
      {caption && <span class="quiet">{caption}</span>}
      <dl>
        {figures.map(({ label, text }) => (
          <div>
            <dt>{label}</dt>
            <dd>{text || "–"}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

interface TotalsProps {
  figures: readonly ShownFigure[];
  /** How many rows the figures cover. */
  count: number;
  noun: string;
  part: Part | undefined;
  isOverall?: boolean;
}

/** The summary under a group or a whole view. Where some rows are not shown, that of the others comes first. */
export function Totals({ figures, count, noun, part, isOverall }: TotalsProps): VNode | null {
  if (figures.length === 0) return null;
  const all = count === 1 ? plural(1, noun) : `All ${plural(count, noun)}`;
  const pending = figures.map((figure) => ({ ...figure, text: "…" }));
  return (
    <div class={isOverall ? "totals overall" : "totals"}>
      {part && <Figures figures={part.figures ?? pending} caption={`${formatNumber(part.count)} shown`} />}
      <Figures figures={figures} caption={part || isOverall ? all : undefined} />
    </div>
  );
}
