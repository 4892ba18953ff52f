import { uniqBy } from "es-toolkit";
import type { Page } from "../../brain/page.js";
import {
  type Diagnostic,
  diagnose,
  inPage,
  PAGE_START,
  type PageDiagnostic,
} from "../../parser/diagnostic.js";
import type { Link } from "../../parser/links.js";
import { textAt } from "../../parser/yaml-fields.js";
import {
  baseName,
  childPath,
  folderOf,
  foldersAbove,
  isWithin,
  joinPath,
  SKILL_FILE,
} from "../../platform/paths.js";
import { quote } from "../../platform/text.js";
import type { Problem } from "../../skills/front-matter.js";
import { type Skill, type SkillCandidate, skillCandidatesOf } from "../../skills/skills.js";
import type { Rule } from "../rule.js";

/** Every SKILL.md makes a skill that is served, and the links in a skill lead to its own files. */
export const skillsAreServed: Rule = async ({ reader, pages }) => {
  const found = pages.map(checkPlace);
  // An editor checks one page at each keystroke, and listing every skill's folder takes a while.
  const mayBeInSkill = ({ path }: Page): boolean =>
    foldersAbove(path).some((folder) => reader.page(childPath(folder, SKILL_FILE)));
  if (!pages.some(mayBeInSkill)) return found.flat();
  const checked = new Map(pages.map((page) => [page.path, page]));
  const [links, otherFiles] = [await reader.links(), reader.otherFiles()];
  // The rule on links reports those that lead nowhere.
  const leadsSomewhere = (link: Link, from: Page): boolean =>
    links.targetsOf(link, from).length > 0 || otherFiles.targetOf(link, from.path) !== undefined;
  for (const candidate of await skillCandidatesOf(reader)) {
    const { page, skill } = candidate;
    if (checked.has(page.path)) found.push(checkSkill(candidate));
    if (!skill) continue;
    const inSkill = skill.files.flatMap(({ path }) => checked.get(path) ?? []);
    found.push(
      inSkill.flatMap((from) =>
        linksLeaving(skill, from)
          .filter((link) => leadsSomewhere(link, from))
          .map((link) => inPage(from.path, lackingFile(link))),
      ),
    );
  }
  // A skill inside another is checked with both.
  return uniqBy(found.flat(), (one) => JSON.stringify(one));
};

/** What keeps a skill from being served, or from being loaded. */
export function checkSkill({ page: { path }, problems, unportable }: SkillCandidate): PageDiagnostic[] {
  if (!unportable) return problems.map((problem) => notServed(path, problem));
  const message = "A client may refuse the skill, since the official one cannot read this form of YAML.";
  const hint =
    "keep quotes and brackets on one line, or write `>-` above a long text; use no anchors or tags";
  return [inPage(path, diagnose("bad-skill", unportable, message, hint))];
}

function notServed(path: string, { at, reason, hint }: Problem): PageDiagnostic {
  return inPage(path, diagnose("bad-skill", at, `The skill is not served: ${reason}.`, hint));
}

/** For a page that is evidently meant as a skill, and whose path keeps it from being one. */
function checkPlace({ path, area, fields }: Page): PageDiagnostic[] {
  const fileName = baseName(path);
  const name = fileName.toLowerCase() === SKILL_FILE.toLowerCase() && textAt(fields, "name");
  if (!name || area.role !== "content" || !textAt(fields, "description")) return [];
  const report = (reason: string): PageDiagnostic[] => [notServed(path, { at: PAGE_START, reason })];
  if (folderOf(path) === area.path) return report(`it needs a folder of its own, ${quote(`${name}/`)}`);
  return fileName === SKILL_FILE ? [] : report(`its file must be named ${quote(SKILL_FILE)}, in capitals`);
}

/** A client has only the skill's files, and takes a link's path exactly as it is written. */
function linksLeaving({ folder, files }: Skill, from: Page): Link[] {
  const isInSkill = (path: string): boolean =>
    isWithin(folder, path) && files.some((file) => isWithin(path, file.path));
  const starts = [folderOf(from.path), folder];
  return from.links.filter(
    ({ kind, target }) => kind === "path" && !starts.some((start) => isInSkill(joinPath(start, target))),
  );
}

function lackingFile(link: Link): Diagnostic {
  const message = `${quote(link.target)} is not one of the skill's files, so a client that loads the skill lacks it.`;
  const hint = "give the exact path of a file in the skill's folder; for another page, write [[its name]]";
  return diagnose("broken-link", link, message, hint);
}
