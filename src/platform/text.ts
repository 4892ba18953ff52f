import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { deburr, trimEnd } from "es-toolkit";

/** UTF-8, or whatever a byte-order mark says; the mark itself is dropped. */
export function decodeText(bytes: Uint8Array<ArrayBuffer>): string {
  return legacyHookDecode(bytes, "utf-8");
}

/** Removes what editors differ in and nobody sees. Every line keeps its number. */
export function cleanText(text: string): string {
  const lines = (text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text).replace(/^\uFEFF/, "");
  // Few lines end in a blank, and finding them by their line ends is far quicker than trying each blank.
  const stretches = lines.split(/\n(?<=[ \t]\n)/);
  return composed(stretches.map((stretch) => trimEnd(stretch, [" ", "\t"])).join("\n"));
}

/** NFC. Ordering a run of combining marks takes quadratic time, so an absurd run is broken up first. */
export function composed(text: string): string {
  // NFC changes none of the dashes, quotes and currency signs, which is all that much text has beyond Latin.
  if (!/[\u0300-\u2001\u20d0-\uffff]/.test(text)) return text;
  // Testing for marks is slow, and most texts have no long run of anything that could be one.
  if (!/[\u0300-\uffff][\u0300-\uffff]{29}/.test(text)) return text.normalize("NFC");
  return text.replace(/(?:(?!\u034f)\p{M}){30}(?=(?!\u034f)\p{M})/gu, "$&\u034f").normalize("NFC");
}

/** Lower case without accents, for comparing words as people type them. */
export function foldAccents(text: string): string {
  if (!/[\u0080-\uffff]/.test(text)) return text.toLowerCase();
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u00c0-\u017f]|[\u0300-\u036f]/g, (letter) => deburr(letter))
    .normalize("NFC");
}

/** The same for names that differ only in case or punctuation. */
export function nameKey(name: string): string {
  const lower = name.toLowerCase();
  const words = lower.replace(/['’]/g, "").replace(/[\p{P}\s]{2,}|[^\S ]|\p{P}/gu, " ");
  return words.trim() || lower;
}

export function compareCodePoints(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  let index = 0;
  while (index < shared && a.charCodeAt(index) === b.charCodeAt(index)) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}

export function oneLine(text: string): string {
  // A lone blank is left as it is, which spares most texts a copy.
  return text.replace(/[\s\p{Cc}]{2,}|[^\S ]|\p{Cc}/gu, " ").trim();
}

export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).toWellFormed()}…`;
}

/** Someone's words inside one of our messages. */
export function quote(text: string): string {
  return `\`${shorten(oneLine(text), 120)}\``;
}

export function quoteAll(texts: readonly string[]): string {
  return texts.map(quote).join(", ");
}

/** The first `limit` of some texts, and how many more there are: `a, b and 3 more`. */
export function listUpTo(limit: number, texts: readonly string[]): string {
  const more = texts.length > limit ? ` and ${formatNumber(texts.length - limit)} more` : "";
  return texts.slice(0, limit).join(", ") + more;
}

export function formatNumber(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function plural(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
