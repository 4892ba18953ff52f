import { toJsxRuntime } from "hast-util-to-jsx-runtime";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { Fragment, jsx, jsxs } from "preact/jsx-runtime";
import type { Phrase, Prose } from "../../mcp/widget/shapes.js";
import { isTame } from "../markdown/guard.js";
import { toHtmlTree } from "../markdown/to-html-tree.js";
import { PageLink, WebLink } from "./links.js";
import { TaskState } from "./task.js";

interface AnchorProps {
  href?: string;
  "data-path"?: string;
  "data-heading"?: string;
  "data-broken"?: string;
  children?: ComponentChildren;
}

function Anchor({ href = "", children, ...data }: AnchorProps): VNode {
  const path = data["data-path"];
  if (path) return <PageLink to={{ path, heading: data["data-heading"] }}>{children}</PageLink>;
  if (data["data-broken"]) {
    return (
      <span class="broken" title="This leads to no page">
        {children}
      </span>
    );
  }
  // What is left with a `#` joins a footnote to its mark.
  if (href.startsWith("#")) return <>{children === "↩" ? "" : children}</>;
  return <WebLink url={href}>{children}</WebLink>;
}

/** A box that scrolls sideways, which the keyboard must be able to reach. */
export function Scroller({
  children,
  class: name = "",
}: {
  children?: ComponentChildren;
  class?: string;
}): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the arrow keys.
    <div class={`scroller ${name}`} tabIndex={0}>
      {children}
    </div>
  );
}

const COMPONENTS = {
  a: Anchor,
  h1: "h2",
  input: ({ checked }: { checked?: boolean }): VNode => <TaskState isDone={checked === true} />,
  pre: ({ children }: { children?: ComponentChildren }): VNode => (
    <Scroller class="code">
      <pre>{children}</pre>
    </Scroller>
  ),
  table: ({ children }: { children?: ComponentChildren }): VNode => (
    <Scroller class="frame">
      <table>{children}</table>
    </Scroller>
  ),
} as const;

function render(markdown: string, links: ReadonlyMap<string, Phrase>): VNode {
  if (isTame(markdown)) {
    const options = { Fragment, jsx, jsxs, components: COMPONENTS, tableCellAlignToStyle: false };
    return toJsxRuntime(toHtmlTree(markdown, links), { ...options, elementAttributeNameCase: "html" });
  }
  return (
    <>
      <p class="note">This part has too much markup to format, so it is shown as typed.</p>
      <pre class="as-typed">{markdown}</pre>
    </>
  );
}

function Part({ markdown, links }: { markdown: string; links: ReadonlyMap<string, Phrase> }): VNode {
  return useMemo(() => render(markdown, links), [markdown, links]);
}

export function ProseView({ prose, heading }: { prose: Prose; heading?: string | undefined }): VNode {
  const [count, setCount] = useState(1);
  const links = useMemo(() => new Map(prose.links), [prose]);
  const root = useRef<HTMLDivElement>(null);
  const reached = useRef<string>(undefined);
  const hasMore = count < prose.parts.length;
  useEffect(() => {
    if (heading === undefined || reached.current === heading) return;
    const headings = root.current?.querySelectorAll("h2, h3, h4, h5, h6") ?? [];
    const found = [...headings].find(({ textContent }) => textContent.trim() === heading);
    found?.scrollIntoView();
    if (found) reached.current = heading;
    else if (hasMore) setCount(count + 1);
  }, [heading, count]);
  return (
    <div class="prose" ref={root}>
      {prose.parts.slice(0, count).map((markdown) => (
        <Part markdown={markdown} links={links} />
      ))}
      {hasMore && (
        <button type="button" class="more" onClick={() => setCount(count + 1)}>
          Read on
        </button>
      )}
      {!hasMore && prose.isCut && <p class="note">The rest is too long to show here.</p>}
    </div>
  );
}
