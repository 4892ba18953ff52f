import { findFile, findFiles } from "../../brain/files/find-file.js";
import { findBase } from "../../brain/find-base.js";
import { prefixTest } from "../../brain/find-page.js";
import { findTarget } from "../../brain/find-target.js";
import type { Reader } from "../../brain/reader.js";
import { findInboundLinks } from "../../ops/find-inbound-links.js";
import { searchPages } from "../../ops/search-pages.js";
import { diagnose, inPage, type PageDiagnostic, type Range } from "../../parser/diagnostic.js";
import { fixedStart, fixedText, type Template, type Values } from "../../parser/template.js";
import type { ViewSyntax } from "../../parser/view/view.js";
import { RequestError } from "../../platform/errors.js";
import { isWithin } from "../../platform/paths.js";
import type { Advice } from "../../query/notes.js";
import { foldersOf, nothingUnder } from "../../query/rows/pages.js";
import { fillingsOf } from "../../tools/choices.js";
import { kindOf } from "../../views/view/check-view.js";
import { bindFolder, bindPage } from "../../views/view/path-slots.js";
import type { Read, Rule } from "../rule.js";

const NO_VALUES: Values = new Map();
const PAGE_SLOTS = ["path", "like", "of"];

/**
 * The fixed part of a `prefix`, `under`, `path`, `like` or `of` matches a page or a file, with each choice of an enum. A
 * typo there would make every answer empty.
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
      if (!["prefix", "under", ...PAGE_SLOTS].includes(key)) continue;
      const fillings = fillingsOf(template, inputs);
      for (const filling of fillings.length > 0 ? fillings : [template]) {
        const isOnePage = PAGE_SLOTS.includes(key) && fixedText(filling) !== undefined;
        report(
          template,
          isOnePage
            ? await missingPage(reader, filling, path, takesAnyFile(step))
            : emptyFolder(reader, key, filling, path, PAGE_SLOTS.includes(key) || selectsFiles(step)),
        );
      }
    }
  }
  return diagnostics;
};

function selectsFiles(step: Read["step"]): boolean {
  return step.kind === "view"
    ? kindOf(step.view) === "files"
    : step.kind === "lookup" && step.op === searchPages;
}

/** These need only a file's name, so it may be one that is not read. */
function takesAnyFile(step: Read["step"]): boolean {
  if (step.kind === "view") return ["files", "backlinks", "count"].includes(kindOf(step.view));
  return step.kind === "lookup" && step.op === findInboundLinks;
}

async function missingPage(
  reader: Reader,
  template: Template,
  home: string,
  isAnyFile: boolean,
): Promise<Advice | undefined> {
  try {
    const ref = bindPage(template, NO_VALUES, home);
    const base = await findBase(reader, ref);
    if (base) return (await import("../../views/bases/run-base.js")).missingView(base.page, base.anchor);
    const isFile = (isAnyFile && findFile(reader, ref)) || findFiles(reader, ref, isAnyFile);
    if (!isFile) await findTarget(reader, ref);
    return undefined;
  } catch (error) {
    if (error instanceof RequestError) return error;
    throw error;
  }
}

function emptyFolder(
  reader: Reader,
  key: string,
  template: Template,
  home: string,
  takesFiles: boolean,
): Advice | undefined {
  const typed = fixedStart(template);
  const folders = key === "prefix" ? [] : foldersOf(reader, bindFolder(template, NO_VALUES, home));
  const isUnder = (path: string): boolean => folders.some((folder) => isWithin(folder, path));
  const fits = key === "prefix" ? prefixTest(reader, typed) : isUnder;
  if (reader.paths().some(fits)) return undefined;
  const others = takesFiles ? [...reader.basePaths(), ...reader.files.all().map(({ path }) => path)] : [];
  return others.some(fits) ? undefined : nothingUnder(reader, typed);
}

/** Without `of`, these views are about the tool's own page, which is seldom what its author meant. */
async function unlinkedHome(reader: Reader, view: ViewSyntax, home: string): Promise<Advice | undefined> {
  if (view.settings.follow && !view.settings.of)
    return {
      message: "`follow` starts at this tool's own page.",
      hint: "name the page to start from with `of`",
    };
  const page = reader.page(home);
  const kind = kindOf(view);
  const isAboutHome = (kind === "backlinks" || kind === "count") && !view.settings.of;
  if (!isAboutHome || (page && (await reader.links()).backlinksOf(page).length > 0)) return undefined;
  return {
    message: `\`kind: ${kind}\` is about the links to this tool's own page, and there are none.`,
    hint: "name a page with `of`, or count pages with `kind: pages` and `as: count`",
  };
}
