import type { Snapshot } from "../brain/brain.js";
import { commonest, mainFoldersOf } from "../ops/overview.js";
import { childPath } from "../platform/paths.js";
import { describeToolCount } from "../tools/describe-tools.js";
import { toolboxOf } from "../tools/toolbox.js";

const LANGUAGE = `A tool is a Markdown page in a tools/ folder: weekly-digest.md is tool_weekly_digest. \`description\` says when to call it, and the body is instructions for the model. A \`tool\` block declares inputs and at most one read: an op, a view or a \`use\`. With no read it is a saved prompt. A page only reads.

---
description: The largest customers of one owner, with their next steps.
steps: true
---
\`\`\`tool
input: owner (string) a first name
name: top
quiet
view:
under: customers
where: owner = {{owner}}
sort: arr desc
limit: 3
\`\`\`
Say what to do next for {{top}}.
\`\`\`tool
op: read_page
arg: path = {{top}}
arg: section = Next steps
\`\`\`

input: NAME (TYPE[, default=V][, optional][, min=N][, max=N]) DESCRIPTION
Types: string, number, integer, boolean, date, enum: a|b|c. {{name}} and {{today}} insert values in prose, args, views and formulas. An omitted optional input drops its arg or condition.

Ops, with one \`arg: KEY = VALUE\` line each:
- search_pages: query, like (a page) or pattern (a regex), also?, prefix?, since?, author?, where?, limit?
- list_pages: prefix?, since?, author?, where?, sort? (path|modified), limit?
- list_changes (diffs): prefix?, path?, since?, until?, author?
- read_page: path (also Page#Heading, a file, [a, b]), section?, at?
- find_inbound_links: path, limit?
prefix is like projects/{{project}}/, and since a date, 7d or {{days}}d.
\`use: tool_NAME\`, with an \`arg:\` line for each input, runs another page tool, instructions and all. run_tool lists them.

\`view:\` makes the rest of the block a view (try one with query_pages):
view:
under: customers
formula: month = renewal.format("YYYY-MM")
where: renewal < today+{{days}}d and (health = red or tier in [gold, silver])
group-by: month
summary: sum(arr), count
as: count

Keys: kind, under (folder), of (page), follow, search (words), formula, fill, flatten (a row for each item of a list), where, group-by, summary, having (count > 1), sort (tier desc, arr), limit, as (list|table|count|text), columns (title, owner), describe (field), label.
Kinds: pages, tasks, items, sections, changes, folders, files, backlinks (the default with \`of\`), rows (of tables and data files), lines (with \`pattern:\`).
Conditions: FIELD OP VALUE with = != < <= > >= contains, FIELD [not] in [a, b], FIELD exists|missing; and, or, not, parentheses. Dates: 2026-03-01, today, today-7d.
Fields: front matter and inline keys, formulas, owner.team (through a link), title, tags, links (the pages it links to), file.path|name (no .md)|folder|created|modified|author|backlinks (a count). Tasks and items add text, done, due; sections heading, level, text; changes change, date, author, message, added, removed.
Summaries: sum, average, median, min, max, count, unique. \`sort: sum(arr) desc\` orders the groups, and limit then keeps that many groups.
Formulas are Obsidian Bases expressions: if(arr > cost, (arr - cost).round(2), 0).
Chains: \`of: PAGE\` with \`follow: FIELD\` (a field of [[links]], or links, or backlinks) gives each page reached, with its \`depth\`, but not the start. \`where: depth <= 2\` stops early.

Steps: several blocks need \`steps: true\`. Up to 8 run in order and share inputs; each result stands where its block stood, unless \`quiet\`. Below a block with \`name: top\`, {{top}} is its pages in order and {{top.FIELD}} that field's values. These lists fit only in \`path\`, \`of\`, after \`in\`, a formula and prose; an empty one selects nothing.
where: owner in {{top.owner}}
where: file.path in {{top}} (the row is one of those pages)
where: file.path not in {{top.links}} (none of them links to it)

A \`widget\` line also shows the result as an app. A \`tool-test\` block is an example that validate runs, with lines \`with: NAME = VALUE\`, \`expect: TEXT\`, \`reject: TEXT\`, \`today: DATE\`.

check_tool's \`topic\` tells more: steps (also use, follow), rows (also lines, fill, flatten, having), functions. Pass a draft as source, with its path and trial arguments.`;

const LIST_BYTES = 600;

/** The language in under 6,000 characters, with what an author must know of this brain. */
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
