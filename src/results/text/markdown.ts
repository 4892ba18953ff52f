import { oneLine } from "../../platform/text.js";

/** Someone's words as one line of Markdown that shows just those words, in a table too. */
export function asText(text: string): string {
  return escapeMarkup(oneLine(text));
}

export function escapeMarkup(text: string): string {
  return text.replace(/[\\`*[\]|]|<(?=\S)|~(?=~)|&(?=#?\w+;)|(?<![a-z\d])_|_(?![a-z\d])/gi, "\\$&");
}

/** The same, where the words open a line and could start a heading, a quote or a list. */
export function asLeadingText(text: string): string {
  return escapeOpening(asText(text));
}

export function escapeOpening(markdown: string): string {
  return markdown.replace(/^(\d*)([#>]|[-+.)](?= |$|--))/, "$1\\$2");
}

/** A link whose destination `read_page` accepts. */
export function linkTo(title: string, path: string): string {
  // A path with one escape is decoded as a whole, so then its own `%` needs one too.
  const destination = /[<>|\\\p{Cc}]/u.test(path)
    ? path.replace(/[%<>|\\\p{Cc}]/gu, encodeURIComponent)
    : path;
  return `[${asText(title)}](${/[\s()]/.test(destination) ? `<${destination}>` : destination})`;
}
