import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { mapAsync, uniqBy } from "es-toolkit";
import type { Snapshot } from "../brain/brain.js";
import type { SkillFile } from "../brain/skill-folders.js";
import { RequestError } from "../platform/errors.js";
import { mediaTypeOf } from "../platform/media-types.js";
import { childPath, isWithin } from "../platform/paths.js";
import { compareCodePoints, oneLine, quote } from "../platform/text.js";
import type { SkillFields } from "../skills/front-matter.js";
import { type Skill, skillsOf } from "../skills/skills.js";
import { pathIn, pathInCursor, uriOf } from "./uri.js";

// Skills in the form that MCP's skills extension gives them. A file's address is `skill://` and its path in the brain.

type SkillEntry = {
  readonly uri: string;
  readonly frontmatter: SkillFields;
  readonly resources: readonly { readonly uri: string; readonly digest: string; readonly size: number }[];
};

interface SkillResource {
  readonly uri: string;
  readonly name: string;
  readonly description?: string;
  readonly mimeType: string;
}

type SkillContent = { readonly uri: string; readonly mimeType: string } & (
  | { text: string }
  | { blob: string }
);

const SCHEME = "skill://";
const SKILLS_IN_A_LIST = 100;
const READS_AT_ONCE = 8;
const FOLDER_TYPE = "inode/directory";
const BINARY_TYPE = "application/octet-stream";

export async function listSkills(
  { reader }: Snapshot,
  cursor: string | undefined,
): Promise<{ skills: SkillEntry[]; nextCursor?: string }> {
  const after = pathInCursor(SCHEME, cursor);
  const rest = (await skillsOf(reader)).filter(({ page }) => compareCodePoints(page.path, after) > 0);
  const skills: SkillEntry[] = [];
  for (const skill of rest.slice(0, SKILLS_IN_A_LIST)) {
    try {
      skills.push(await entryOf(skill));
    } catch (error) {
      // One of its files has just been deleted, which must not fail the other skills.
      if (!(error instanceof RequestError)) throw error;
    }
  }
  const last = rest.length > SKILLS_IN_A_LIST ? rest[SKILLS_IN_A_LIST - 1] : undefined;
  return { skills, ...(last && { nextCursor: uriOf(SCHEME, last.page.path) }) };
}

export async function getSkill({ reader }: Snapshot, uri: string): Promise<SkillEntry> {
  const path = pathIn(SCHEME, uri);
  const skill = (await skillsOf(reader)).find(({ page }) => page.path === path);
  if (!skill) throw new RequestError(`There is no skill ${quote(uri)}.`);
  return entryOf(skill);
}

/** Text is sent as text only where that gives back the same bytes. */
export async function readSkillFile({ reader }: Snapshot, uri: string): Promise<SkillContent | undefined> {
  const path = pathIn(SCHEME, uri);
  if (path === undefined) return undefined;
  const file = (await skillsOf(reader)).flatMap(({ files }) => files).find((one) => one.path === path);
  if (!file) return undefined;
  const bytes = await file.read();
  return isUtf8(bytes)
    ? { uri, mimeType: mediaTypeOf(path) ?? "text/plain", text: bytes.toString() }
    : { uri, mimeType: mediaTypeOf(path) ?? BINARY_TYPE, blob: bytes.toString("base64") };
}

/** The files and folders that lie directly in a skill's folder, or in one below it. */
export async function listSkillFolder({ reader }: Snapshot, uri: string): Promise<SkillResource[]> {
  const folder = pathIn(SCHEME, uri) ?? "";
  const skill = (await skillsOf(reader)).find((one) => isWithin(one.folder, folder));
  const children = (skill?.files ?? []).flatMap(({ path }) => {
    if (!path.startsWith(`${folder}/`)) return [];
    const [name = "", below] = path.slice(folder.length + 1).split("/");
    const mimeType = below === undefined ? (mediaTypeOf(name) ?? BINARY_TYPE) : FOLDER_TYPE;
    return { uri: uriOf(SCHEME, childPath(folder, name)), name, mimeType };
  });
  if (children.length === 0) throw new RequestError(`${quote(uri)} is not a folder of a skill.`);
  return uniqBy(children, ({ name }) => name);
}

/** Each skill's SKILL.md, for the list of resources. */
export async function skillResources({ reader }: Snapshot): Promise<SkillResource[]> {
  return (await skillsOf(reader)).map(({ name, description, page }) => ({
    uri: uriOf(SCHEME, page.path),
    name,
    description,
    mimeType: "text/markdown",
  }));
}

/** The skill as a prompt: its instructions as written, and a list of its other files. */
export function skillText({ name, folder, page, files }: Skill, request: string | undefined): string {
  const others = files.slice(1).map(({ path }) => `- ${oneLine(path.slice(folder.length + 1))}`);
  const whereFrom = `Its files are in ${quote(`${folder}/`)}. Read one with read_page, or a script as a resource under ${uriOf(SCHEME, folder)}/:`;
  return [
    `Follow the team's skill ${quote(name)}.`,
    page.text.slice(page.bodyOffset).trim(),
    others.length > 0 && [whereFrom, ...others].join("\n"),
    request && `My request: ${request}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

async function entryOf({ page, fields, files }: Skill): Promise<SkillEntry> {
  const describe = async ({ path, read }: SkillFile): Promise<SkillEntry["resources"][number]> => {
    const bytes = await read();
    const digest = `sha256:${createHash("sha256").update(bytes).digest("hex")}`;
    return { uri: uriOf(SCHEME, path), digest, size: bytes.length };
  };
  const resources = await mapAsync(files, describe, { concurrency: READS_AT_ONCE });
  return { uri: uriOf(SCHEME, page.path), frontmatter: fields, resources };
}
