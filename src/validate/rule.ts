import { memoize } from "es-toolkit";
import type { Page } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import type { PageDiagnostic } from "../parser/diagnostic.js";
import { Locator } from "../parser/ranges.js";
import type { InputSyntax } from "../parser/tool/input.js";
import type { Candidate } from "../tools/admit.js";
import type { Read as ToolRead } from "../tools/tool.js";

/** What is being checked: a whole brain, a part of it, or one draft. */
export interface Subject {
  readonly reader: Reader;
  readonly pages: readonly Page[];
  readonly bases: readonly Page[];
  /** The tool pages among the pages. */
  readonly candidates: readonly Candidate[];
  /** The reads of those tools, and the views in the pages' fences. */
  readonly reads: readonly Read[];
}

export interface Read {
  readonly path: string;
  readonly step: ToolRead;
  readonly inputs: readonly InputSyntax[];
}

export type Rule = (subject: Subject) => PageDiagnostic[] | Promise<PageDiagnostic[]>;

/**
 * Converts a rule's ranges from the page's clean text to its stored text. Rules on tools and views need it; links,
 * headings and front matter already have their ranges in the stored text.
 */
export function inCleanText(rule: Rule): Rule {
  return async (subject) => {
    const diagnostics = await rule(subject);
    if (diagnostics.length === 0) return diagnostics;
    const pages = new Map(subject.pages.map((page) => [page.path, page]));
    const locatorOf = memoize((page: Page) => new Locator(page.text, page.stored));
    return diagnostics.map((diagnostic) => {
      const page = pages.get(diagnostic.path);
      return page ? locatorOf(page).toStored(diagnostic) : diagnostic;
    });
  };
}
