import type { VNode } from "preact";
import type { ShownEntry, ShownExcerpt, ShownListing } from "../../screens/shapes.js";
import { Details } from "./details.js";
import { PageLink } from "./links.js";
import { draw } from "./markup.js";
import { Summarized } from "./states.js";
import { useBatches } from "./use-batches.js";
import { describeChange, formatNumber, plural } from "./wording.js";

const OPEN_EXCERPTS = 3;

function drawExcerpt({ section, lines }: ShownExcerpt): VNode {
  return (
    <div class="passage">
      {section && <PageLink to={section.to}>{section.name}</PageLink>}
      {lines.map((line) => (
        <p class="excerpt">{draw(line)}</p>
      ))}
    </div>
  );
}

function Excerpts({ path, excerpts, linesLeft }: Pick<ShownEntry, "path" | "excerpts" | "linesLeft">): VNode {
  const rest = excerpts.slice(OPEN_EXCERPTS);
  return (
    <>
      {excerpts.slice(0, OPEN_EXCERPTS).map(drawExcerpt)}
      {rest.length > 0 && (
        <Details name={path} class="passage">
          <summary>{plural(rest.length + linesLeft, "more passage")}</summary>
          {rest.map(drawExcerpt)}
          {linesLeft > 0 && <p class="passage">Open the page for the rest.</p>}
        </Details>
      )}
      {rest.length === 0 && linesLeft > 0 && <p class="passage">And {plural(linesLeft, "more line")}.</p>}
    </>
  );
}

export function Entries({ listing: { entries, total } }: { listing: ShownListing }): VNode {
  const [shown, more] = useBatches(entries, 25, "pages");
  return (
    <div class="frame">
      <ul class="rows">
        {shown.map(({ path, title, change, excerpts, linesLeft, needsPath, labels = [] }) => (
          <li key={path}>
            <span class="main">
              <PageLink to={{ path }}>{title}</PageLink>
            </span>
            {needsPath && <span class="aside path">{path}</span>}
            {change && <span class="aside">{describeChange(change)}</span>}
            {labels.length > 0 && <span class="aside">{labels.join(" · ")}</span>}
            <Excerpts path={path} excerpts={excerpts} linesLeft={linesLeft} />
          </li>
        ))}
      </ul>
      {more}
      {!more && entries.length < total && (
        <p class="note">
          {formatNumber(entries.length)} of {formatNumber(total)} are shown.
        </p>
      )}
    </div>
  );
}

export function ListingView({ listing }: { listing: ShownListing }): VNode {
  return (
    <Summarized summary={listing.summary} isEmpty={listing.total === 0}>
      <Entries listing={listing} />
    </Summarized>
  );
}
