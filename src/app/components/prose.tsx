import type { VNode } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { Place, ShownProse } from "../../screens/shapes.js";
import { draw } from "./markup.js";
import { useRemembered } from "./memory.js";
import { reveal } from "./scrolling.js";
import { View } from "./view.js";

interface ProseProps {
  prose: ShownProse;
  /** Where it opens. */
  place?: Place;
}

export function ProseView({ prose, place }: ProseProps): VNode {
  const root = useRef<HTMLDivElement>(null);
  // After Back, the reader's scroll position wins over the place that the link named.
  const [isRevealed, setRevealed] = useRemembered("revealed", false);
  useEffect(() => {
    if (place && !isRevealed && root.current && reveal(root.current, place)) setRevealed(true);
  }, []);
  const content = useMemo(() => draw(prose.parts, (view) => <View view={view} />), [prose]);
  return (
    <div class="prose" data-path={prose.wholePage} ref={root}>
      {content}
      {prose.isCut && <p class="note">The rest is too long to show here.</p>}
    </div>
  );
}
