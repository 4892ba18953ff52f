import { stripVTControlCharacters } from "node:util";
import { LIMITS } from "../platform/limits.js";
import { decodeText } from "../platform/text.js";
import { type Convert, damaged, TEXT_CUT, Unreadable } from "./document.js";
import { codeBlock } from "./markdown.js";

const NOT_UNICODE = "It is not saved as UTF-8, so some of its letters show as \ufffd.";

/** A block of code keeps the text as it was typed, with its columns and its signs. */
export const convert: Convert = (bytes) => {
  const text = decodeText(bytes.subarray(0, LIMITS.pageBytes));
  if (text.includes("\0")) throw new Unreadable(damaged("it is not text in UTF-8"));
  const notes = bytes.length > LIMITS.pageBytes ? [TEXT_CUT] : text.includes("\ufffd") ? [NOT_UNICODE] : [];
  return { markdown: codeBlock(stripVTControlCharacters(text), "text"), notes };
};
