import { decodeText } from "../platform/text.js";
import { type Convert, damaged, Unreadable } from "./document.js";
import { plainParagraph } from "./markdown.js";

export const convert: Convert = (bytes) => {
  const text = decodeText(bytes);
  if (text.includes("\0")) throw new Unreadable(damaged("it is not text"));
  return { markdown: plainParagraph(text) };
};
