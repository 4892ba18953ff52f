import type { Snapshot } from "../brain/brain.js";
import { commonest, mainFoldersOf } from "../ops/overview.js";
import { childPath } from "../platform/paths.js";
import { describeToolCount } from "../tools/describe-tools.js";
import { toolboxOf } from "../tools/toolbox.js";

const LANGUAGE = `A tool is a Markdown page in a tools/ folder: weekly-digest.md is tool_weekly_digest. Front matter \`description\` says when to call it. The body is instructions for the model. One \`tool\` block declares inputs and at most one read; with no read it is a saved prompt. A page only reads.

---
description: What changed in a project lately, and who changed it.
---
Write one bullet for each person below.
\`\`\`tool
input: project (string) the project's folder name
input: days (integer, default=7, min=1) how far back to look
op: list_pages
arg: prefix = projects/{{project}}/
arg: since = {{days}}d
\`\`\`

input: NAME (TYPE[, default=V][, optional][, min=N][, max=N]) DESCRIPTION
Types: string, number, integer, boolean, date, enum: a|b|c. {{name}} and {{today}} insert values in prose, args, views and formulas. An omitted optional input drops its arg or condition, and is null in a formula.

Ops, with one \`arg: KEY = VALUE\` line each:
- search_pages: query, also?, prefix?, since?, author?, where?, limit?
- list_pages: prefix?, since?, author?, where?, sort? (path|modified), limit?
- list_changes (diffs): prefix?, path?, since?, until?, author?
- read_page: path (also Page#Heading, X.base#View), section?, at?
- find_inbound_links: path, limit?
since is a date, 7d or 2w.

In place of an op, \`view:\` makes the rest of the block a view (try one with query_pages):
view:
under: customers
formula: month = renewal.format("YYYY-MM")
where: renewal < today+{{days}}d and (health = red or tier in [gold, silver])
group-by: month
summary: sum(arr), count
as: count

Keys: kind (pages|tasks|items|sections|changes|backlinks|folders|count), under (folder), of (one page), search (words), formula, filter ({ status: [open, late] }), where, as (list|table|count|text), columns (title, owner), describe (field), group-by, summary, sort (tier desc, arr), limit, label.
Conditions: FIELD OP VALUE with = != < <= > >= contains, FIELD in [a, b], FIELD exists|missing; and, or, not, parentheses. Dates: 2026-03-01, today, today-7d.
Fields: front matter and inline keys, formulas, owner.team (through a link), title, tags, links, file.path|folder|created|modified|author|backlinks. Tasks and items add text, done, due, task.status; sections heading, level, text; changes change, date, author, message, added, removed.
Summaries: sum, average, median, min, max, count, unique. \`sort: sum(arr) desc\` orders the groups, and limit then keeps that many groups.
Formulas are Obsidian Bases expressions: if(arr > cost, (arr - cost).round(2), 0). check_tool with topic "functions" lists all.

A \`widget\` line also shows the result as an app. \`steps: true\` in front matter allows up to 8 blocks, which share inputs; each result stands where its block stood.
A \`tool-test\` block is an example that validate runs, with lines \`with: NAME = VALUE\`, \`expect: TEXT\`, \`reject: TEXT\`, \`today: DATE\`.

Pass a draft to check_tool as source, with its path and trial arguments.`;

const LIST_BYTES = 600;

/** The language in under 5,000 characters, with what an author must know of this brain. */
export async function guideTo(snapshot: Snapshot): Promise<string> {
  const { reader } = snapshot;
  const pages = (await reader.pages()).filter((page) => !reader.isDeclaredTool(page));
  const folder = childPath(reader.layout.contentRoots[0] ?? "", "tools/").slice(0, 200);
  return [
    LANGUAGE,
    "",
    `In this brain, tools go in ${folder} and ${describeToolCount(toolboxOf(snapshot).toolCount)}`,
    `Main folders (pages): ${commonest(pages.flatMap(mainFoldersOf), LIST_BYTES)}`,
    `Front matter keys (pages): ${commonest(
      pages.flatMap(({ fields }) => Object.keys(fields)),
      LIST_BYTES,
    )}`,
  ].join("\n");
}
