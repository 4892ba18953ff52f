import type { VNode } from "preact";
import type { ShownView } from "../../mcp/widget/shapes.js";
import { Message } from "./states.js";
import { useBatches } from "./use-batches.js";
import { formatNumber } from "./wording.js";

export function ViewCount({ view: { total, label, noun, groups, whyEmpty } }: { view: ShownView }): VNode {
  const named = groups.filter(({ name }) => name !== undefined);
  const largest = named.reduce((most, { count }) => Math.max(most, count), 1);
  const [shown, more] = useBatches(named, 30);
  return (
    <figure class="count frame">
      <figcaption>
        <strong>{formatNumber(total)}</strong> {label ?? (total === 1 ? noun : `${noun}s`)}
      </figcaption>
      {shown.length > 0 && (
        <ul class="bars">
          {shown.map(({ name, count }) => (
            <li>
              <span>{name}</span>
              <span class="track">
                <span class="bar" style={{ width: `${(100 * count) / largest}%` }} />
              </span>
              <span class="number">{formatNumber(count)}</span>
            </li>
          ))}
        </ul>
      )}
      {more}
      {whyEmpty && (
        <p class="note">
          <Message text={whyEmpty} />
        </p>
      )}
    </figure>
  );
}
