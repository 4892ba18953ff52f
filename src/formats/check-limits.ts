import { sumBy } from "es-toolkit";
import { formatNumber } from "../platform/text.js";
import { tooLarge, Unreadable } from "./document.js";
import { DOCUMENT_LIMITS } from "./limits.js";

/** Gives the file up if it has more than `limit` of something, which `things` names in the plural. */
export function checkCount(count: number, limit: number, things: string): void {
  if (count > limit) throw new Unreadable(tooLarge(`it has over ${formatNumber(limit)} ${things}`));
}

export function checkCells(count: number): void {
  checkCount(count, DOCUMENT_LIMITS.cells, "cells");
}

export function checkCharacters(count: number): void {
  checkCount(count, DOCUMENT_LIMITS.characters, "characters");
}

/** A small file can use one long text many times, so lengths are added up before texts are joined. */
export function checkLength(texts: readonly string[]): void {
  checkCharacters(sumBy(texts, ({ length }) => length));
}

export function checkParagraph(text: string): string {
  checkCount(text.length, DOCUMENT_LIMITS.paragraphCharacters, "characters in one paragraph");
  return text;
}
