import { attempt } from "es-toolkit";
import { composed } from "../platform/text.js";
import type { Page } from "./page.js";

export type PageTest = (page: Page) => boolean;

/** Whether a page is among Obsidian's excluded files, given the filters of its settings. */
export async function exclusionTest(filters: readonly string[]): Promise<PageTest> {
  if (filters.length === 0) return () => false;
  const typed = filters.map((filter) => composed(filter.trim())).filter(Boolean);
  const isPattern = (filter: string): boolean => /^\/.+\/$/.test(filter);
  const starts = typed.filter((filter) => !isPattern(filter)).map((start) => start.toLowerCase());
  const patterns = await Promise.all(typed.filter(isPattern).map(patternOf));
  const known = new WeakMap<Page, boolean>();
  return (page) => {
    const path = page.path.toLowerCase();
    const isExcluded =
      known.get(page) ??
      (starts.some((start) => path.startsWith(start)) || patterns.some((matches) => matches(path)));
    known.set(page, isExcluded);
    return isExcluded;
  };
}

const MAX_STEPS_FOR_A_PATH = 100_000;

/** A pattern that cannot be read excludes nothing, as in Obsidian. Nor is a path excluded on which it takes too long. */
async function patternOf(filter: string): Promise<(path: string) => boolean> {
  const { Pattern } = await import("../platform/regexp.js");
  const [, pattern] = attempt(() => new Pattern(filter.slice(1, -1), "i"));
  return (path) => {
    let spent = 0;
    const meter = (steps: number): void => {
      spent += steps;
      if (spent > MAX_STEPS_FOR_A_PATH) throw new RangeError("The pattern takes too long.");
    };
    const [, first] = attempt(() => pattern?.matchesIn(path, meter).next());
    return first?.done === false;
  };
}
