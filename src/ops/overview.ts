import { sumBy } from "es-toolkit";
import type { Page } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import { textsOf } from "../parser/yaml-fields.js";
import { baseName } from "../platform/paths.js";
import { compareCodePoints, formatNumber, oneLine, plural, shorten } from "../platform/text.js";
import { type Context, contextFor } from "../query/context.js";
import { pageInlineFields } from "../query/inline-fields.js";
import { readValue } from "../query/read-value.js";
import { bytesOf, linesWithin } from "../results/text/budget.js";
import { schemaLines } from "../schemas/describe.js";
import { skillsOverview } from "../skills/describe-skills.js";
import { filesOverview, listed } from "./overview-files.js";

const HOW_TO_ASK = `To ask, give \`view\`, a key on each line:
kind: pages
under: FOLDER
formula: month = due.format("YYYY-MM")
where: status != done and (due < today or owner.team = Sales)
group-by: month
summary: sum(amount), count
as: count
Other kinds: tasks, items, sections, changes, files, lines (with \`pattern: REGEX\`), rows (of tables, with \`of: PAGE#Heading\` or a data file). For a list, leave out \`as\` or use \`as: table\` with \`columns: title, status\`, \`sort: due desc\` and \`limit: 10\`. check_tool with no source gives the whole language.`;

/** The most that each part takes. The fields get what the other lines leave, and at least `leastFields`. */
const BYTES = {
  total: 2_970,
  folders: 450,
  fields: 1_100,
  leastFields: 500,
  tags: 250,
  bases: 99,
  schemas: 500,
};
/** A field's type is taken from this many of its commonest values. */
const SAMPLE = 50;

/** What a model must know to ask about any brain, in under 3,000 characters. */
export async function overviewOf(reader: Reader): Promise<string> {
  const context = await contextFor(reader, "");
  const pages = context.pages.filter((page) => !reader.isDeclaredTool(page));
  const fields = [...fieldsOf(pages)].sort(
    (a, b) => b[1].pages - a[1].pages || compareCodePoints(a[0], b[0]),
  );
  const bases = reader.basePaths().map(baseName);
  const tasks = sumBy(pages, (page) => page.tasks.length);
  const tags = pages.flatMap((page) => page.tags);
  const notes = [
    await reader.unreadableNote(),
    reader.leftOut().outsideWikiNote(),
    reader.otherFilesNote(),
    reader.files.unnamedDataNote(),
  ];
  const above = [
    `${plural(pages.length, "page")}, with ${plural(tasks, "task")}. Today is ${reader.today}.`,
    `Folders (pages): ${commonest(pages.flatMap(mainFoldersOf), BYTES.folders)}`,
    `Fields (type, pages):${fields.length > 0 ? "" : " none"}`,
  ];
  const details = [
    `Tags (pages): ${commonest(tags, BYTES.tags)}`,
    ...(bases.length > 0
      ? [shorten(`${plural(bases.length, "base")}, for read_page: ${oneLine(bases.join(", "))}`, BYTES.bases)]
      : []),
    ...schemasOverview(reader),
    ...notes.flatMap((note) => (note ? shorten(note, 180) : [])),
    ...(await filesOverview(pages, context)),
  ];
  const room = BYTES.total - bytesOf([...above, HOW_TO_ASK].join("\n"));
  const below = linesWithin(details, room - BYTES.leastFields, String);
  const fieldBytes = Math.min(BYTES.fields, room - bytesOf(below.join("\n")));
  const lines = linesWithin(fields, fieldBytes, ([name, field]) => describeField(name, field, context));
  const more = lines.length < fields.length ? [`and ${formatNumber(fields.length - lines.length)} more`] : [];
  return [...above, ...lines, ...more, ...below, ...(await skillsOverview(reader)), "", HOW_TO_ASK].join(
    "\n",
  );
}

function schemasOverview(reader: Reader): string[] {
  const [title = "", ...lines] = schemaLines(reader);
  return listed(title, lines, BYTES.schemas);
}

interface Field {
  pages: number;
  lists: number;
  readonly values: string[];
}

function fieldsOf(pages: readonly Page[]): Map<string, Field> {
  const fields = new Map<string, Field>();
  for (const page of pages) {
    for (const [name, value] of Object.entries({ ...pageInlineFields(page), ...page.fields })) {
      if (name === "tags" || name === "title") continue;
      const field = fields.get(name) ?? { pages: 0, lists: 0, values: [] };
      fields.set(name, field);
      field.pages++;
      if (typeof value !== "string") field.lists++;
      for (const text of textsOf(value)) field.values.push(text);
    }
  }
  return fields;
}

function describeField(name: string, { pages, lists, values }: Field, context: Context): string {
  const counts = countsOf(values).slice(0, SAMPLE);
  const types = countsOf(counts.map(([text]) => readValue(text, "", context).type));
  const [type = "empty"] = types[0] ?? [];
  const examples = counts
    .slice(0, type === "text" || type === "link" ? 4 : 2)
    .map(([text]) => shorten(oneLine(text), 24));
  const shown = `${lists * 2 > pages ? `list of ${type}` : type}, ${formatNumber(pages)}`;
  return `- ${shorten(oneLine(name), 40)} (${shown})${examples.length > 0 ? `: ${examples.join(", ")}` : ""}`;
}

/** The first two levels below the content root. */
export function mainFoldersOf({ path, area }: Page): string[] {
  const folders = path.split("/").slice(0, -1);
  const rootDepth = area.path === "" ? 0 : area.path.split("/").length;
  return [1, 2]
    .filter((depth) => rootDepth + depth <= folders.length)
    .map((depth) => `${folders.slice(0, rootDepth + depth).join("/")}/`);
}

/** The commonest first. */
function countsOf(names: readonly string[]): [string, number][] {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || compareCodePoints(a[0], b[0]));
}

export function commonest(names: readonly string[], bytes: number): string {
  const counts = countsOf(names);
  const shown = linesWithin(counts, bytes, ([name, count]) => ` ${oneLine(name)} (${count})`);
  const more = shown.length < counts.length ? ` and ${formatNumber(counts.length - shown.length)} more` : "";
  return (shown.join(",") + more).trim() || "none";
}
