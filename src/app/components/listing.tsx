import type { VNode } from "preact";
import type { Listing } from "../../mcp/widget/shapes.js";
import { PageLink } from "./links.js";
import { Empty, Message } from "./states.js";
import { useBatches } from "./use-batches.js";
import { describeChange, formatNumber } from "./wording.js";

/** A line of source, less its opening mark and the brackets of its links. */
function readable(line: string): string {
  return line
    .replace(/^(#{1,6}|>|[-*+]( \[.\])?) /, "")
    .replace(/\[\[(?:[^[\]|]*\|)?([^[\]]+)\]\]|\[([^[\]]+)\]\([^()]*\)/g, "$1$2");
}

export function Entries({ listing: { entries, total } }: { listing: Listing }): VNode {
  const [shown, more] = useBatches(entries, 25);
  return (
    <div class="frame">
      <ul class="rows">
        {shown.map(({ path, title, change, excerpt }) => (
          <li key={path}>
            <span class="main">
              <PageLink to={{ path }}>{title}</PageLink>
            </span>
            {change && <span class="aside">{describeChange(change)}</span>}
            {excerpt && (
              <p class="excerpt">{readable(excerpt.text) === title ? path : readable(excerpt.text)}</p>
            )}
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

export function ListingView({ listing }: { listing: Listing }): VNode {
  const summary = <Message text={listing.summary} />;
  if (listing.total === 0) return <Empty>{summary}</Empty>;
  return (
    <div class="stack tight">
      <p class="quiet" role="status">
        {summary}
      </p>
      <Entries listing={listing} />
    </div>
  );
}
