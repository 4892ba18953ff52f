import { escape as escapeHtml } from "es-toolkit";
import { amountOf } from "../../parser/amount.js";
import { builtin, type Table } from "../builtin.js";
import { dateOfDay, nowIn } from "../clock.js";
import type { Context } from "../context.js";
import { costing, perCharacter } from "../cost.js";
import { millisecondsOf } from "../duration.js";
import type { Plain, Value } from "../value.js";
import { define } from "./define.js";
import { readDuration } from "./durations.js";
import { linkFrom, withDisplay } from "./links.js";
import { extreme } from "./lists.js";
import { failure, fileValue, isEmpty, isTruthy, roleOf, stringOf, textAs, typeName } from "./values.js";

function toNumber(value: Value, { clock }: Context): Plain {
  if (value.type === "missing") return value;
  if (value.type === "boolean" || value.type === "number") return Number(value.value);
  if (value.type === "date") return clock.momentOf(value);
  if (value.type === "duration") return millisecondsOf(value);
  const text = stringOf(value);
  const amount = amountOf(text.trim());
  if (!amount) throw failure(`Unable to parse ${typeName(value)} as a number`, value);
  return amount.value;
}

function toDate(value: Value, { clock }: Context): Plain {
  if (isEmpty(value)) return undefined;
  const text = value.type === "link" ? value.label : stringOf(value);
  const date = value.type === "date" ? value : clock.read(text.trim());
  if (!date) throw failure(`Unable to parse ${typeName(value)} as a date`, value);
  return { ...date, typed: undefined };
}

export const functions: Table = {
  if: {
    ...builtin(["any", "lazy", "lazy?"], (condition, then, otherwise) =>
      isTruthy(condition) ? then() : otherwise?.(),
    ),
    about: "the second argument if the first is true, or else the third or null",
  },
  today: define([], "today's date", ({ context }) => dateOfDay(context.reader.today)),
  now: define([], "today's date and the time", ({ context }) => nowIn(context)),
  date: define(["any"], 'a date from "2026-03-01" or "2026-03-01 14:30:00"', (value, { context }) =>
    toDate(value, context),
  ),
  duration: define(
    ["any"],
    'a duration from "1d", "2 weeks" or "PT1H"; the units are y M w d h m s',
    (value) => {
      if (value.type === "missing" || value.type === "duration") return value;
      const duration = readDuration(stringOf(value));
      if (!duration) throw failure(`Unable to parse ${typeName(value)} as a duration`, value);
      return duration;
    },
  ),
  number: define(
    ["any"],
    "a number from text or a boolean; milliseconds from a date or a duration",
    (value, { context }) => toNumber(value, context),
  ),
  min: define(["any", "...any"], "the least number", (first, rest, scope) =>
    extreme([first, ...rest], -1, scope),
  ),
  max: define(["any", "...any"], "the greatest number", (first, rest, scope) =>
    extreme([first, ...rest], 1, scope),
  ),
  random: define([], "a number from 0 up to 1", () => Math.random()),
  list: define(["any"], "a list as it is, and anything else as a list of one", (value) =>
    value.type === "list" ? value : [value],
  ),
  link: define(
    ["any", "any?"],
    "a link to a name, a path or a file, with this label",
    (target, display, scope) => {
      if (target.type === "text" && /^[a-z][a-z\d+.-]*:\/\//i.test(target.value))
        return textAs(
          "url",
          display && !isEmpty(display) ? `${stringOf(display)} (${target.value})` : target.value,
        );
      const link = linkFrom(target, scope);
      return link && withDisplay(link, display);
    },
  ),
  file: define(["any"], "the file at a path or a link", (target, scope) => {
    const page = linkFrom(target, scope)?.page;
    return page && fileValue(page);
  }),
  escapeHTML: costing(
    perCharacter(0.5),
    define(["text"], "text that is safe in HTML", (text) => escapeHtml(text)),
  ),
  html: define(["text"], "the text itself, since nothing is drawn", (text) => textAs("html", text)),
  image: define(["text"], "the image's path", (path) => textAs("image", path)),
  icon: define(["text"], "the icon's name", (name) => textAs("icon", name)),
  not: define(["any"], "!value, as early bases have it", (value) => !isTruthy(value)),
  empty: define(["any"], "value.isEmpty(), as early bases have it", isEmpty),
};

export const anyMethods: Table = {
  isEmpty: define(["any"], "whether it is null, or a text, list or object with nothing in it", isEmpty),
  isTruthy: define(["any"], "false for false, 0 and what is empty", isTruthy),
  isType: define(
    ["any", "text"],
    'whether it is a "string", "number", "boolean", "date", "duration", "list", "object", "link", "file", "regexp" or "null"',
    (value, type) => [typeName(value).toLowerCase(), roleOf(value)].includes(type.toLowerCase()),
  ),
  toString: define(["any"], "as text", stringOf),
};
