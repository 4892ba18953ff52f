import { escapeInline, webLink } from "./markdown.js";

/** A piece of a paragraph. A file may cut its text into runs anywhere, so like pieces are joined before they are escaped. */
export type Span =
  | { readonly text: string; readonly isStruck?: boolean; readonly address?: string | undefined }
  | { readonly markdown: string };

export function inlineOf(spans: readonly Span[]): string {
  const joined: Span[] = [];
  for (const span of spans) {
    const last = joined.at(-1);
    const isAlike =
      last &&
      "text" in last &&
      "text" in span &&
      !last.isStruck === !span.isStruck &&
      last.address === span.address;
    if (isAlike) joined[joined.length - 1] = { ...last, text: last.text + span.text };
    else if ("markdown" in span || span.text !== "") joined.push(span);
  }
  const pieces = joined.map((span) => {
    if ("markdown" in span) return span.markdown;
    const inline = escapeInline(span.text);
    return webLink(span.isStruck ? inline.replace(/\S(?:.*\S)?/g, "~~$&~~") : inline, span.address);
  });
  // A `!` would turn the link after it into a picture.
  return pieces
    .map((piece, at) => (pieces[at + 1]?.startsWith("[") ? piece.replace(/!$/, "\\!") : piece))
    .join("");
}

/** Keeps 10⁶ from reading as 106. */
export function superscript(text: string): string {
  if (!/^[-−]?\d+$/.test(text)) return text;
  return text.replace(/./g, (sign) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(sign)] ?? "⁻");
}
