import type { Page } from "../../brain/page.js";
import { numberOf } from "../../parser/amount.js";
import { joinWithinLimit } from "../cost.js";
import { millisecondsOf } from "../duration.js";
import { formatDate, formatStart, formatValue } from "../format.js";
import { RowError } from "../notes.js";
import { type LinkValue, MISSING, type NumberValue, type TextValue, type Value } from "../value.js";
import { describeDuration } from "./durations.js";

/** Obsidian has types that the engine has no use for. Each is a link or a text with a role. */
export interface BasesLink extends LinkValue {
  /** `this` is a file whose members are its properties. */
  readonly role?: "file" | "this";
  /** The label, if one was asked for. */
  readonly display?: string | undefined;
}

interface BasesText extends TextValue {
  readonly role: "tag" | "url" | "html" | "icon" | "image";
}

export function roleOf(value: Value): BasesLink["role"] | BasesText["role"] {
  return (value as BasesLink | BasesText).role;
}

export function textAs(role: BasesText["role"], value: string): BasesText {
  return { type: "text", value, role };
}

export function fileValue(page: Page, role: "file" | "this" = "file"): BasesLink {
  return { type: "link", page, target: page.path, anchor: "", label: shortName(page.path), role };
}

/** Obsidian leaves out a note's extension, and no other. */
export function shortName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1).replace(/\.md$/i, "");
}

export function isFile(value: Value): boolean {
  return value.type === "link" && roleOf(value) !== undefined;
}

const TYPE_NAMES = {
  missing: "Null",
  boolean: "Boolean",
  number: "Number",
  text: "String",
  date: "Date",
  duration: "Duration",
  link: "Link",
  list: "List",
  map: "Object",
  pattern: "RegExp",
  function: "Function",
} as const;

/** What Obsidian calls a value's type. */
export function typeName(value: Value): string {
  return isFile(value) ? "File" : TYPE_NAMES[value.type];
}

/** `reason` is in Obsidian's words, where it has any. */
export function failure(reason: string, culprit?: Value): RowError {
  return new RowError(`it fails (${reason})`, culprit && formatStart(culprit));
}

export function isTruthy(value: Value): boolean {
  switch (value.type) {
    case "boolean":
    case "number":
    case "text":
      return Boolean(value.value);
    case "duration":
      return millisecondsOf(value) !== 0;
    default:
      return !isEmpty(value);
  }
}

export function isEmpty(value: Value): boolean {
  if (value.type === "text") return value.value === "";
  if (value.type === "list") return value.items.length === 0;
  if (value.type === "map") return [...value.entries.keys()].length === 0;
  return value.type === "missing";
}

/** A number that was typed as `$5` or `250,000`, or worked out from one with a currency. Only views have them. */
export function isAmount(value: Value): value is NumberValue {
  if (value.type !== "number") return false;
  return (
    value.currency !== undefined || (value.typed !== undefined && numberOf(value.typed.trim()) === undefined)
  );
}

/** What a value is where only text makes sense: a link is its destination, and an amount, a duration or a list of numbers is as it was typed. */
export function asText(value: Value): string | undefined {
  if (value.type === "text") return value.value;
  if (value.type === "link") return value.anchor ? `${value.target}#${value.anchor}` : value.target;
  if (value.type === "duration" || value.type === "list") return value.typed;
  return isAmount(value) ? formatValue(value) : undefined;
}

/** Obsidian's `toString()`. */
export function stringOf(value: Value): string {
  switch (value.type) {
    case "missing":
      return "null";
    case "boolean":
    case "text":
      return String(value.value);
    case "number":
      return asText(value) ?? value.typed ?? String(value.value);
    case "date":
      return formatDate(value);
    case "duration":
      return value.typed ?? describeDuration(value);
    case "link": {
      const { display, typed, target } = value as BasesLink;
      return isFile(value) ? target : (typed ?? `[[${asText(value)}${display ? `|${display}` : ""}]]`);
    }
    case "list":
      return joinWithinLimit(value.items, ", ", stringOf);
    case "map": {
      const { entries } = value;
      const member = (key: string): string => {
        const entry = entries.get(key) ?? MISSING;
        const text = stringOf(entry);
        // An inner object is not quoted, or its escapes would double at each level.
        return `${JSON.stringify(key)}:${entry.type === "map" ? text : JSON.stringify(text)}`;
      };
      return `{${joinWithinLimit([...entries.keys()], ",", member)}}`;
    }
    case "pattern":
    case "function":
      return formatValue(value);
  }
}
