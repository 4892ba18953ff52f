import { setImmediate as nextTurn } from "node:timers/promises";
import type { Snapshot } from "../brain/brain.js";
import { prefixTest } from "../brain/find-page.js";
import { TOO_MANY_PAGES } from "../brain/indexes.js";
import type { Page } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import { diagnose, inPage, PAGE_START, type PageDiagnostic } from "../parser/diagnostic.js";
import { LIMITS } from "../platform/limits.js";
import { isBaseName } from "../platform/paths.js";
import type { Candidate } from "../tools/admit.js";
import { candidatesOf } from "../tools/toolbox.js";
import { viewFences } from "../views/view/standalone.js";
import { pagesLeftOut } from "./pages-left-out.js";
import { inReportOrder, type Report } from "./report.js";
import { inCleanText, type Read, type Rule } from "./rule.js";
import { basesParse } from "./rules/bases-parse.js";
import { blocksTakeEffect } from "./rules/blocks-take-effect.js";
import { examplesPass } from "./rules/examples-pass.js";
import { fieldsExist } from "./rules/fields-exist.js";
import { linksResolve } from "./rules/links-resolve.js";
import { pagesFitSchemas, schemasTakeEffect } from "./rules/pages-fit-schemas.js";
import { pagesParse } from "./rules/pages-parse.js";
import { queriesParse } from "./rules/queries-parse.js";
import { scopesMatchPages } from "./rules/scopes-match-pages.js";
import { skillsAreServed } from "./rules/skills-are-served.js";
import { textIsUnicode } from "./rules/text-is-unicode.js";
import { toolsAreServed } from "./rules/tools-are-served.js";
import { viewsParse } from "./rules/views-parse.js";

const RULES: readonly Rule[] = [
  pagesParse,
  pagesFitSchemas,
  blocksTakeEffect,
  linksResolve,
  basesParse,
  queriesParse,
  skillsAreServed,
  textIsUnicode,
  ...[toolsAreServed, examplesPass, viewsParse, scopesMatchPages, fieldsExist].map(inCleanText),
];

export async function validate(snapshot: Snapshot, prefix?: string): Promise<Report> {
  const { reader } = snapshot;
  const hasPrefix = prefixTest(reader, prefix);
  const candidates = candidatesOf(snapshot).filter(({ page }) => hasPrefix(page.path));
  const tools = candidates.flatMap(({ tool, verdict }) =>
    tool && verdict.kind === "admitted" ? { name: tool.name, path: tool.path, kind: tool.kind } : [],
  );
  const paths = reader.paths();
  const firstTooMany = paths[LIMITS.pages];
  if (firstTooMany !== undefined) {
    return {
      pages: paths.length,
      tools,
      diagnostics: [inPage(firstTooMany, diagnose("too-large", PAGE_START, TOO_MANY_PAGES))],
    };
  }
  const pages = (await reader.pages()).filter(({ path }) => hasPrefix(path));
  const bases = reader.basePaths().flatMap((path) => (hasPrefix(path) && reader.base(path)) || []);
  const diagnostics = [
    ...(await checkPages(reader, pages, candidates, bases)),
    ...pagesLeftOut(reader.leftOut(), hasPrefix),
    ...(snapshot.access.isOwner && !prefix ? await schemasTakeEffect(reader) : []),
  ];
  return { pages: pages.length, tools, diagnostics: inReportOrder(diagnostics, pathsOf(candidates)) };
}

/** Runs every rule on one page or base, which need not be saved yet. A tool page comes with its candidate. */
export function checkPage(
  reader: Reader,
  page: Page,
  candidate: Candidate | undefined,
): Promise<PageDiagnostic[]> {
  if (isBaseName(page.path)) return checkPages(reader, [], [], [page]);
  return checkPages(reader, [page], candidate ? [candidate] : [], []);
}

async function checkPages(
  reader: Reader,
  pages: readonly Page[],
  candidates: readonly Candidate[],
  bases: readonly Page[],
): Promise<PageDiagnostic[]> {
  const subject = { reader, pages, bases, candidates, reads: readsOf(pages, candidates) };
  const found: PageDiagnostic[][] = [];
  for (const rule of RULES) {
    found.push(await rule(subject));
    await nextTurn();
  }
  return inReportOrder(onFirstLines(found.flat(), reader), pathsOf(candidates));
}

function pathsOf(candidates: readonly Candidate[]): Set<string> {
  return new Set(candidates.map(({ page }) => page.path));
}

/** What concerns a page as a whole is marked on its first line. */
function onFirstLines(diagnostics: readonly PageDiagnostic[], reader: Reader): PageDiagnostic[] {
  return diagnostics.map((found) =>
    found.endLine === 1 && found.endColumn === 1
      ? { ...found, endColumn: (reader.page(found.path)?.stored ?? "").search(/[\r\n]|$/) + 1 }
      : found,
  );
}

function readsOf(pages: readonly Page[], candidates: readonly Candidate[]): Read[] {
  const inTools = candidates.flatMap(({ page: { path }, plan, tool }) =>
    plan.flatMap((step) => (step.kind === "prose" ? [] : { path, step, inputs: tool?.inputs ?? [] })),
  );
  const inFences = pages.flatMap((page) =>
    viewFences(page).flatMap(({ syntax }) =>
      syntax ? { path: page.path, step: { kind: "view" as const, view: syntax }, inputs: [] } : [],
    ),
  );
  return [...inTools, ...inFences];
}
