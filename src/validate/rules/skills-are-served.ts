import { uniqBy } from "es-toolkit";
import type { Page } from "../../brain/page.js";
import type { Reader } from "../../brain/reader.js";
import { diagnose, inPage, PAGE_START, type PageDiagnostic } from "../../parser/diagnostic.js";
import { textAt } from "../../parser/yaml-fields.js";
import { baseName, folderOf, isWithin, joinPath, SKILL_FILE } from "../../platform/paths.js";
import { quote } from "../../platform/text.js";
import { type Skill, skillCandidatesOf } from "../../skills/skills.js";
import type { Rule } from "../rule.js";

/** Every SKILL.md makes a skill that is served, and the links in a skill lead to its own files. */
export const skillsAreServed: Rule = async ({ reader, pages }) => {
  const checked = new Map(pages.map((page) => [page.path, page]));
  const found = pages.flatMap(checkPlace);
  for (const { page, skill, problems } of await skillCandidatesOf(reader)) {
    if (checked.has(page.path))
      for (const { at, reason, hint } of problems)
        found.push(inPage(page.path, diagnose("bad-skill", at, notServed(reason), hint)));
    if (!skill) continue;
    const inSkill = skill.files.flatMap(({ path }) => checked.get(path) ?? []);
    for (const from of inSkill) for (const one of await checkLinks(reader, skill, from)) found.push(one);
  }
  return uniqBy(found, (one) => JSON.stringify(one));
};

function notServed(reason: string): string {
  return `The skill is not served: ${reason}.`;
}

/** For a page that is evidently meant as a skill, and whose path keeps it from being one. */
function checkPlace({ path, area, fields }: Page): PageDiagnostic[] {
  const fileName = baseName(path);
  const name = fileName.toLowerCase() === SKILL_FILE.toLowerCase() && textAt(fields, "name");
  if (!name || area.role !== "content" || !textAt(fields, "description")) return [];
  const report = (reason: string): PageDiagnostic[] => [
    inPage(path, diagnose("bad-skill", PAGE_START, notServed(reason))),
  ];
  if (folderOf(path) === area.path) return report(`it needs a folder of its own, ${quote(`${name}/`)}`);
  return fileName === SKILL_FILE ? [] : report(`its file must be named ${quote(SKILL_FILE)}, in capitals`);
}

/**
 * A client has only the skill's files, and takes a link's path exactly as it is written. A link that leads nowhere in
 * the brain either is left to the rule on links.
 */
async function checkLinks(reader: Reader, { folder, files }: Skill, from: Page): Promise<PageDiagnostic[]> {
  const links = await reader.links();
  const otherFiles = reader.otherFiles();
  const isInSkill = (path: string): boolean =>
    isWithin(folder, path) && files.some((file) => isWithin(path, file.path));
  return from.links
    .filter(({ kind, target }) => kind === "path" && target !== "")
    .filter(
      ({ target }) => ![folderOf(from.path), folder].some((start) => isInSkill(joinPath(start, target))),
    )
    .filter((link) => links.targetsOf(link, from).length > 0 || otherFiles.targetOf(link, from.path))
    .map((link) => {
      const message = `${quote(link.target)} is not one of the skill's files, so a client that loads the skill lacks it.`;
      const hint =
        "give the exact path of a file in the skill's folder; for another page, write [[its name]]";
      return inPage(from.path, diagnose("broken-link", link, message, hint));
    });
}
