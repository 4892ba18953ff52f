import type { Change } from "../../mcp/widget/shapes.js";

const NUMBERS = new Intl.NumberFormat("en");

export function formatNumber(count: number): string {
  return NUMBERS.format(count);
}

export function plural(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** `file.modified` is Modified, and `due_date` is Due date. */
export function labelOf(name: string): string {
  const words = name.replace(/^file\./, "").replace(/[_-]+/g, " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function describeChange({ day, authors, isUncommitted }: Change): string {
  return [day, authors.join(", "), isUncommitted && "uncommitted"].filter(Boolean).join(" · ");
}
