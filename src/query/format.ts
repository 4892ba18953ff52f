import { withoutWikiLinks } from "../parser/links.js";
import { carried, isInHours } from "./duration.js";
import { type DateValue, type DurationValue, leavesOf, toValue, type Value } from "./value.js";

/** A value as people read it: as it was typed, and a link by its label. */
export function formatValue(value: Value): string {
  switch (value.type) {
    case "missing":
    case "function":
      return "";
    case "boolean":
      return value.typed ?? String(value.value);
    case "number":
      return value.typed ?? formatAmount(value.value, value.currency);
    case "text":
      return value.value.includes("[[") ? withoutWikiLinks(value.value) : value.value;
    case "date":
      return value.typed ?? formatDate(value);
    case "duration":
      return value.typed ?? formatDuration(value);
    case "link":
      return value.label;
    case "list":
    case "map":
      return leavesOf(value).map(formatValue).join(", ");
    case "pattern":
      return `/${value.source}/${value.flags}`;
  }
}

/** The start of a value, for a note's example or a sort key. A whole text may have a million links to unwrap. */
export function formatStart(value: Value): string {
  const start = (item: Value): string =>
    formatValue(item.type === "text" ? toValue(item.value.slice(0, 200)) : item);
  return leavesOf(value).slice(0, 20).map(start).join(", ");
}

/** Drops what binary fractions add, so that 0.1 and 0.2 make 0.3. */
export function withoutNoise(number: number): number {
  return Number.isInteger(number) ? number : Number(number.toPrecision(Math.abs(number) < 1e8 ? 12 : 15));
}

function formatAmount(number: number, currency: string | undefined): string {
  const clean = withoutNoise(number);
  if (currency === undefined) return String(clean);
  if (currency === "%") return `${clean}%`;
  // A price may be typed with up to four decimals. Any more come from a division, and are rounded to cents.
  const isExact = Number(clean.toFixed(4)) === clean || Math.abs(clean) < 0.1;
  const digits = Math.abs(clean).toLocaleString("en", {
    minimumFractionDigits: Number.isInteger(clean) ? 0 : 2,
    maximumFractionDigits: isExact ? 4 : 2,
  });
  const sign = clean < 0 ? "-" : "";
  return /\p{Sc}/u.test(currency) ? sign + currency + digits : `${sign}${digits} ${currency}`;
}

/** ISO 8601, with as much of the time as there is. */
export function formatDate({ clock, hasTime }: DateValue): string {
  const [day = "", time = ""] = (new Date(clock).toJSON() ?? "").split("T");
  return hasTime && day ? `${day}T${time.slice(0, 8)}` : day;
}

/** `2 hours, 45 minutes`. Beside hours, fractions of a second are left out. */
function formatDuration(duration: DurationValue): string {
  const { units } = carried(
    duration,
    duration.units.weeks ? "weeks" : isInHours(duration) ? "hours" : "days",
  );
  const parts = Object.entries(units)
    .filter(([unit]) => unit !== "milliseconds" || !(units.hours || units.days))
    .map(([unit, count]) => `${count} ${Math.abs(count) === 1 ? unit.slice(0, -1) : unit}`);
  return parts.join(", ") || "0 days";
}
