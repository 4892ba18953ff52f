import type { Reader } from "../brain/reader.js";
import { formatNumber, oneLine, plural, shorten } from "../platform/text.js";
import { linesWithin } from "../results/text/budget.js";
import { type Skill, skillsOf } from "./skills.js";

const OVERVIEW_BYTES = 2_000;
const OVERVIEW_DESCRIPTION_CHARACTERS = 120;

export function describeSkills(skills: readonly Skill[]): string {
  const entries = skills.map(
    ({ name, description, page, files }) =>
      `${name}\n  ${shorten(oneLine(description), 300)}\n  skill · ${oneLine(page.path)} · ${plural(files.length, "file")}`,
  );
  return [...entries, `${plural(skills.length, "skill")}.`].join("\n\n");
}

/** The overview's lines, by which a client without the extension finds the skills. A long list has no descriptions. */
export async function skillsOverview(reader: Reader): Promise<string[]> {
  const skills = await skillsOf(reader);
  if (skills.length === 0) return [];
  const named = ({ page }: Skill): string => `- ${oneLine(page.path)}`;
  const described = linesWithin(
    skills,
    OVERVIEW_BYTES,
    (skill) => `${named(skill)}: ${shorten(oneLine(skill.description), OVERVIEW_DESCRIPTION_CHARACTERS)}`,
  );
  const lines = described.length === skills.length ? described : linesWithin(skills, OVERVIEW_BYTES, named);
  const left = skills.length - lines.length;
  return [
    "Skills (if one fits the request, load it with read_page and follow it):",
    ...lines,
    ...(left > 0 ? [`and ${formatNumber(left)} more, each a SKILL.md that search_pages finds`] : []),
  ];
}
