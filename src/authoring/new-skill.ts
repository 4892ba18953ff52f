import { OWNER } from "../brain/access.js";
import type { Brain } from "../brain/brain.js";
import { RequestError, SetupError } from "../platform/errors.js";
import { childPath, SKILL_FILE } from "../platform/paths.js";
import { foldAccents, quote } from "../platform/text.js";
import { isSkillName, NAME_RULE } from "../skills/front-matter.js";
import { skillsOf } from "../skills/skills.js";
import { PageWriter } from "./page-writer.js";
import { starterSkill } from "./starters.js";

/** Writes a starter skill and returns the path of its SKILL.md, unless that would displace anything. */
export async function startSkill(brain: Brain, typedName: string): Promise<string> {
  const name = foldAccents(typedName)
    .trim()
    .replace(/[\s_]+/g, "-");
  if (!isSkillName(name))
    throw new SetupError(`${quote(typedName)} cannot name a skill: a name ${NAME_RULE}.`);
  const refuse = (reason: string): RequestError => new RequestError(`Nothing was written: ${reason}.`);
  const inRoot = `skills/${name}/${SKILL_FILE}`;
  const { tree } = brain;
  const path = tree.layout.contentRoots
    .map((root) => childPath(root, inRoot))
    .find((one) => tree.fileFor(one));
  if (!path)
    throw refuse(`the brain's settings or .gitignore leave out ${quote(inRoot)} in every content root`);
  if (tree.files.has(path)) throw refuse(`${quote(path)} exists`);

  const { reader } = await brain.snapshot();
  const holder = (await skillsOf(reader)).find((skill) => skill.name === name);
  if (holder) throw refuse(`the name ${quote(name)} is taken by ${quote(holder.page.path)}`);
  const edit = { kind: "whole", content: starterSkill(name) } as const;
  await new PageWriter(brain).write(OWNER, { path, edit, mayBeTool: true });
  return path;
}
