import { sumBy } from "es-toolkit";
import type { Page } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import type { SkillFile, SkillFolder } from "../brain/skill-folders.js";
import { PAGE_START } from "../parser/diagnostic.js";
import { LIMITS } from "../platform/limits.js";
import { childPath, SKILL_FILE } from "../platform/paths.js";
import { quote } from "../platform/text.js";
import {
  type Problem,
  readSkillFrontMatter,
  type SkillFields,
  type SkillFrontMatter,
} from "./front-matter.js";

/** An Agent Skill that is served. */
export interface Skill {
  readonly name: string;
  readonly description: string;
  readonly fields: SkillFields;
  readonly folder: string;
  /** Its SKILL.md. */
  readonly page: Page;
  /** SKILL.md first. */
  readonly files: readonly SkillFile[];
}

/** A folder with a SKILL.md. It has either a skill or problems. */
export interface SkillCandidate extends Omit<SkillFrontMatter, "fields"> {
  readonly page: Page;
  readonly skill?: Skill;
}

const frontMatters = new WeakMap<Page, SkillFrontMatter>();

/** In code-point order of path. Only their SKILL.md pages are read, so this waits for no index. */
export async function skillsOf(reader: Reader): Promise<Skill[]> {
  return (await skillCandidatesOf(reader)).flatMap(({ skill }) => skill ?? []);
}

/** Of two with one name the first is served. One that is hidden from the caller does not count. */
export async function skillCandidatesOf(reader: Reader): Promise<SkillCandidate[]> {
  const folders = new Map(
    reader.skillFolders().map((folder) => [childPath(folder.path, SKILL_FILE), folder]),
  );
  const pathsByName = new Map<string, string>();
  return (await reader.load([...folders.keys()])).flatMap((page): SkillCandidate | [] => {
    const folder = folders.get(page.path);
    if (!folder) return [];
    const frontMatter = frontMatters.get(page) ?? readSkillFrontMatter(page);
    frontMatters.set(page, frontMatter);
    const { fields, unportable } = frontMatter;
    const problems = [...frontMatter.problems, ...problemsIn(folder, page)];
    const holder = fields && pathsByName.get(fields.name);
    if (holder)
      problems.push({
        at: PAGE_START,
        reason: `its name is taken by ${quote(holder)}`,
        hint: "rename one of them, and its folder",
      });
    if (!fields || problems.length > 0) return { page, problems };
    pathsByName.set(fields.name, page.path);
    return { page, problems, unportable, skill: skillOf(folder, page, fields) };
  });
}

function skillOf(folder: SkillFolder, page: Page, fields: SkillFields): Skill {
  // The bytes that the fields were read from, even if the file has changed since.
  const main = { path: page.path, size: page.size, read: async () => page.bytes };
  const files = [main, ...folder.files.filter(({ path }) => path !== page.path)];
  return { name: fields.name, description: fields.description, fields, folder: folder.path, page, files };
}

function problemsIn({ files, unreadable }: SkillFolder, page: Page): Problem[] {
  const problem = (reason: string, hint: string): Problem[] => [{ at: PAGE_START, reason, hint }];
  const shrink = "move files out of its folder, or list them under `ignore` in pagetools.json";
  if (files.length > LIMITS.skillFiles) return problem(`it has over ${LIMITS.skillFiles} files`, shrink);
  if (sumBy(files, ({ size }) => size) > LIMITS.skillBytes)
    return problem(`its files have over ${LIMITS.skillBytes / 1024 / 1024} MB`, shrink);
  if (unreadable[0]) return problem(`${quote(unreadable[0])} cannot be read`, "check its permissions");
  if (page.linkTarget !== undefined && !files.some(({ path }) => path === page.path))
    return problem("SKILL.md is a symbolic link that leads out of its folder", "put the file itself there");
  return [];
}
