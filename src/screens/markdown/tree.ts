import type { Element, ElementContent, Properties } from "hast";
import type { Token } from "markdown-it";

/** An opening token with all that lies before its closing one, or a token that stands alone. */
export interface Node<T extends Token = Token> {
  readonly token: T;
  readonly children: Node<T>[];
}

/** Past `maxDepth`, a token holds nothing, and its content follows it. */
export function nest<T extends Token>(tokens: readonly T[], maxDepth = Number.POSITIVE_INFINITY): Node<T>[] {
  const roots: Node<T>[] = [];
  const open: Node<T>[][] = [roots];
  for (const token of tokens) {
    const siblings = open.at(-1) ?? roots;
    const node: Node<T> = { token, children: [] };
    if (token.nesting < 0) open.pop();
    else siblings.push(node);
    if (token.nesting > 0) open.push(open.length > maxDepth ? siblings : node.children);
  }
  return roots;
}

export function html(tagName: string, children: ElementContent[] = [], properties: Properties = {}): Element {
  return { type: "element", tagName, properties, children };
}

export function text(value: string): ElementContent {
  return { type: "text", value };
}

export function attributeOf({ attrs }: Token, name: string): string | undefined {
  return attrs?.find(([key]) => key === name)?.[1].toString();
}
