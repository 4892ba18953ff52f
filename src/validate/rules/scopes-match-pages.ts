import { findBase } from "../../brain/find-base.js";
import { prefixTest } from "../../brain/find-page.js";
import { findTarget } from "../../brain/find-target.js";
import type { Reader } from "../../brain/reader.js";
import { diagnose, inPage, type PageDiagnostic, type Range } from "../../parser/diagnostic.js";
import { fixedStart, fixedText, type Template } from "../../parser/template.js";
import type { ViewSyntax } from "../../parser/view/view.js";
import { RequestError } from "../../platform/errors.js";
import { isWithin } from "../../platform/paths.js";
import type { Advice } from "../../query/notes.js";
import { foldersOf, nothingUnder } from "../../query/rows/pages.js";
import { fillingsOf } from "../../tools/choices.js";
import { kindOf } from "../../views/view/check-view.js";
import { bindFolder, bindPage } from "../../views/view/path-slots.js";
import type { Rule } from "../rule.js";

const NO_VALUES = new Map<string, string>();

/**
 * What an author fixed of a `prefix`, `under`, `path` or `of` matches a page, with each choice of an enum. A typo there
 * gives an empty answer for ever.
 */
export const scopesMatchPages: Rule = async ({ reader, reads, candidates }) => {
  const diagnostics: PageDiagnostic[] = [];
  for (const { path, step, inputs } of reads) {
    if (step.kind === "use") continue;
    const report = (at: Range, advice: Advice | undefined): void => {
      if (advice) diagnostics.push(inPage(path, diagnose("empty-scope", at, advice.message, advice.hint)));
    };
    if (step.kind === "view" && candidates.some(({ page }) => page.path === path))
      report(step.view, await unlinkedHome(reader, step.view, path));
    const slots =
      step.kind === "view"
        ? Object.entries(step.view.settings)
        : [...step.args, ...(step.paths ?? []).map((template) => ["path", template] as const)];
    for (const [key, template] of slots) {
      if (!["prefix", "under", "path", "of"].includes(key)) continue;
      const fillings = fillingsOf(template, inputs);
      for (const filling of fillings.length > 0 ? fillings : [template]) {
        const isOnePage = (key === "path" || key === "of") && fixedText(filling) !== undefined;
        report(
          template,
          isOnePage ? await missingPage(reader, filling, path) : emptyFolder(reader, key, filling, path),
        );
      }
    }
  }
  return diagnostics;
};

async function missingPage(reader: Reader, template: Template, home: string): Promise<Advice | undefined> {
  try {
    const ref = bindPage(template, NO_VALUES, home);
    const base = await findBase(reader, ref);
    if (base) return (await import("../../views/bases/run-base.js")).missingView(base.page, base.anchor);
    await findTarget(reader, ref);
    return undefined;
  } catch (error) {
    if (error instanceof RequestError) return error;
    throw error;
  }
}

function emptyFolder(reader: Reader, key: string, template: Template, home: string): Advice | undefined {
  const typed = fixedStart(template);
  const folders = key === "prefix" ? [] : foldersOf(reader, bindFolder(template, NO_VALUES, home));
  const isUnder = (path: string): boolean => folders.some((folder) => isWithin(folder, path));
  const paths = key === "path" ? [...reader.paths(), ...reader.basePaths()] : reader.paths();
  return paths.some(key === "prefix" ? prefixTest(reader, typed) : isUnder)
    ? undefined
    : nothingUnder(reader, typed);
}

/** Without `of`, these views are about the tool's own page, which is seldom what its author meant. */
async function unlinkedHome(reader: Reader, view: ViewSyntax, home: string): Promise<Advice | undefined> {
  const page = reader.page(home);
  const kind = kindOf(view);
  const isAboutHome = (kind === "backlinks" || kind === "count") && !view.settings.of;
  if (!isAboutHome || (page && (await reader.links()).backlinksOf(page).length > 0)) return undefined;
  return {
    message: `\`kind: ${kind}\` is about the links to this tool's own page, and there are none.`,
    hint: "name a page with `of`, or count pages with `kind: pages` and `as: count`",
  };
}
