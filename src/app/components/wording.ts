import type { Change } from "../../screens/shapes.js";

const NUMBERS = new Intl.NumberFormat("en");

export function formatNumber(count: number): string {
  return NUMBERS.format(count);
}

export function plural(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function describeChange({ day, authors, isUncommitted, isCutOff }: Change): string {
  return [isCutOff ? `${day} or earlier` : day, authors.join(", "), isUncommitted && "uncommitted"]
    .filter(Boolean)
    .join(" · ");
}
