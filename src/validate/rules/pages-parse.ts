import { inPage } from "../../parser/diagnostic.js";
import { embeddedViews } from "../../views/embedded.js";
import type { Rule } from "../rule.js";

/** Every page can be read, with its front matter and its views. A tool page's faults come with its tool. */
export const pagesParse: Rule = ({ pages, candidates }) => {
  const toolPages = new Set(candidates.map(({ page }) => page));
  return pages.flatMap((page) => {
    const problems = [
      ...(toolPages.has(page) ? [] : page.problems),
      ...embeddedViews(page).flatMap((view) => view.problems),
    ];
    return problems.map((found) => inPage(page.path, found));
  });
};
