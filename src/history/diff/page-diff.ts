import { isEqual, union } from "es-toolkit";
import { splitFrontMatter } from "../../parser/front-matter/split.js";
import { type FrontMatter, parseFrontMatter } from "../../parser/front-matter.js";
import { Locator } from "../../parser/ranges.js";
import { type Fields, type FieldValue, isFields } from "../../parser/yaml-fields.js";
import { differing } from "./align.js";
import { linesOf } from "./lines.js";
import { blocksOf, unwrapped, withoutRewrapping } from "./rewrapping.js";

export interface FieldChange {
  readonly kind: "field";
  /** A dotted path, where the field is in a map. */
  readonly key: string;
  /** Nothing where the page had no such field. */
  readonly before: string | undefined;
  readonly after: string | undefined;
}

export interface LineChange {
  readonly kind: "removed" | "added";
  /** Empty above the first heading. */
  readonly heading: string;
  readonly text: string;
}

/** The fields first, and then the lines in the page's order. */
export type Diff = readonly (FieldChange | LineChange)[];

/** Compares two clean texts. */
export function diffPages(before: string, after: string): Diff {
  if (before === after) return [];
  // Reading YAML is slow, and most edits leave it alone.
  const shared = before.slice(0, splitFrontMatter(before)?.bodyOffset ?? 0);
  if (shared.endsWith("\n") && after.startsWith(shared))
    return diffBodies(before.slice(shared.length), after.slice(shared.length));
  const [old, now] = [frontMatterOf(before), frontMatterOf(after)];
  // Front matter that is not wholly understood is compared as text, so that no change in it is missed.
  const head =
    old.reading.diagnostics.length + now.reading.diagnostics.length > 0
      ? diffAsText(before.slice(0, old.bodyOffset), after.slice(0, now.bodyOffset))
      : diffFields(old.reading.fields, now.reading.fields, "");
  return [...head, ...diffBodies(before.slice(old.bodyOffset), after.slice(now.bodyOffset))];
}

function frontMatterOf(text: string): FrontMatter {
  return parseFrontMatter({ text, dialect: "markdown", locator: new Locator(text, text) });
}

function diffFields(before: Fields, after: Fields, prefix: string): FieldChange[] {
  return union(Object.keys(after), Object.keys(before)).flatMap((key): FieldChange[] => {
    const [old, now] = [before, after].map((fields) =>
      Object.hasOwn(fields, key) ? fields[key] : undefined,
    );
    if (isEqual(old, now)) return [];
    if (old && now && isFields(old) && isFields(now)) return diffFields(old, now, `${prefix}${key}.`);
    return [{ kind: "field", key: prefix + key, before: old && written(old), after: now && written(now) }];
  });
}

function written(value: FieldValue): string {
  if (typeof value === "string") return value;
  if (!isFields(value)) return `[${value.map(written).join(", ")}]`;
  return `{${Object.entries(value)
    .map(([key, item]) => `${key}: ${written(item)}`)
    .join(", ")}}`;
}

/**
 * Matches headings, then paragraphs, then lines, then words. With headings first, a task moved below another
 * heading does not read as a moved heading.
 */
function diffBodies(before: string, after: string): LineChange[] {
  return differing(linesOf(before), linesOf(after), ({ kind, text }) =>
    kind === "heading" ? text : undefined,
  )
    .filter(([a, b]) => a.length !== b.length || a.some(({ text }, index) => text !== b[index]?.text))
    .flatMap(([a, b]) => differing(blocksOf(a), blocksOf(b), unwrapped))
    .flatMap(([a, b]) => differing(a.flat(), b.flat(), ({ text }) => text))
    .flatMap((stretch) => changesIn(...withoutRewrapping(...stretch)));
}

function diffAsText(before: string, after: string): LineChange[] {
  const split = (text: string): Placed[] =>
    text.split("\n").flatMap((line) => (line ? { heading: "", text: line } : []));
  return differing(split(before), split(after), ({ text }) => text).flatMap((stretch) =>
    changesIn(...stretch),
  );
}

type Placed = Omit<LineChange, "kind">;

function changesIn(removed: readonly Placed[], added: readonly Placed[]): LineChange[] {
  return [
    ...removed.map(({ heading, text }): LineChange => ({ kind: "removed", heading, text })),
    ...added.map(({ heading, text }): LineChange => ({ kind: "added", heading, text })),
  ];
}
