import type { Markup, TaskState } from "./shapes.js";

export type Node = Exclude<Markup, string>;

/** A table's cell of at most this many characters is not wrapped. */
export const SHORT_CELL = 20;

export function element(
  tag: string,
  attributes: Readonly<Record<string, string>>,
  ...children: Markup[]
): Node {
  return { kind: "element", tag, attributes, children };
}

/** An empty spot that a link can lead to. */
export function anchorAt(name: string): Markup {
  return element("span", { "data-anchor": name });
}

export function taskStateOf(mark: string): TaskState {
  if (mark === "x" || mark === "X") return "done";
  return mark === "-" ? "cancelled" : mark === "/" ? "started" : "open";
}

/** The plain text of some markup, without its views and code blocks. */
export function textOf(markup: readonly Markup[]): string {
  return markup
    .map((node) => (typeof node === "string" ? node : "children" in node ? textOf(node.children) : ""))
    .join("");
}

export function withoutLinks(markup: readonly Markup[]): Markup[] {
  return markup.flatMap((node): Markup[] => {
    if (typeof node === "string" || !("children" in node)) return [node];
    const children = withoutLinks(node.children);
    return node.kind === "link" || node.kind === "web" ? children : [{ ...node, children }];
  });
}
