import { type ComponentChildren, h, type VNode } from "preact";
import type { Markup, ShownView } from "../../screens/shapes.js";
import { CalloutBox } from "./callout.js";
import { Details } from "./details.js";
import { JumpLink, PageLink, WebLink } from "./links.js";
import { Scope } from "./memory.js";
import { Scroller } from "./scroller.js";
import { Message } from "./states.js";
import { TaskMark } from "./task.js";

/** One pass over a text. It numbers the folds and views, so that each remembers its own state. */
interface Drawing {
  /** Passed in to avoid an import cycle, since views hold markup too. */
  readonly drawView: ((view: ShownView) => VNode) | undefined;
  folds: number;
  views: number;
}

export function draw(markup: readonly Markup[], drawView?: Drawing["drawView"]): ComponentChildren {
  const drawing = { drawView, folds: 0, views: 0 };
  return markup.map((node) => drawNode(node, drawing));
}

function Code({ text, line }: { text: string; line?: number | undefined }): VNode {
  return (
    <Scroller class="code">
      <pre>
        {line
          ? text.split(/(?<=\n)/).map((code, index) => <span data-line={line + index}>{code}</span>)
          : text}
      </pre>
    </Scroller>
  );
}

function drawNode(node: Markup, drawing: Drawing): ComponentChildren {
  if (typeof node === "string") return node;
  const children = "children" in node && node.children.map((child) => drawNode(child, drawing));
  switch (node.kind) {
    case "element": {
      const { tag, attributes = {}, line } = node;
      if (tag === "details") {
        return (
          <Details name={drawing.folds++} startsOpen={"open" in attributes} line={line}>
            {children}
          </Details>
        );
      }
      const element = h(tag, { ...attributes, "data-line": line }, children);
      return tag === "table" ? <Scroller class="frame">{element}</Scroller> : element;
    }
    case "link":
      return <PageLink to={node.to}>{children}</PageLink>;
    case "web":
      return <WebLink url={node.url}>{children}</WebLink>;
    case "jump":
      return (
        <JumpLink anchor={node.anchor} label={node.label}>
          {children}
        </JumpLink>
      );
    case "embed":
      return (
        <div class="embed">
          <div class="embed-source">
            <PageLink to={node.to}>{node.title}</PageLink>
          </div>
          <div class="prose">{children}</div>
        </div>
      );
    case "callout":
      return (
        <CalloutBox callout={node} index={drawing.folds++} title={draw(node.title)}>
          {children}
        </CalloutBox>
      );
    case "code":
      return node.isAsTyped ? (
        <pre class="as-typed">{node.text}</pre>
      ) : (
        <Code text={node.text} line={node.line} />
      );
    case "task":
      return <TaskMark state={node.state} />;
    case "note":
      return (
        <span class="note">
          {node.source?.includes("\n") ? (
            <Code text={node.source} />
          ) : (
            node.source && <code>{node.source}</code>
          )}{" "}
          <Message text={node.text} />
        </span>
      );
    case "view":
      return <Scope name={drawing.views++}>{drawing.drawView?.(node)}</Scope>;
  }
}
