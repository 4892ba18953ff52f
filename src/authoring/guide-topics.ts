import { functionGuide } from "../query/bases/reference.js";

const STEPS = `Steps

With \`steps: true\` in the front matter, a page holds up to 8 blocks. Each has one op, view or \`use\`. An input that one declares serves all.
\`name: top\` lets what stands below the block use its result, and \`quiet\` keeps that result out of the reply.
- {{top}}: the step's pages, each once, in its order and within its limit. For tasks, sections or table rows, the pages that they are in.
- {{top.FIELD}}: that field of each row, with lists spread out. Any field of a view works: {{top.owner.team}}, {{top.links}}, a formula. The field of a \`group-by\` gives each group's key.

Such a list stands alone in one of these places, and anywhere else is an error:
- \`arg: path = {{top}}\` runs the op for each of the first 20 pages. One that fails is named, and the rest go on.
- \`of: {{top}}\` gives the rows of all those pages. Say \`kind:\`, or you get their backlinks.
- \`FIELD in {{top.FIELD}}\`, or \`not in\`. To test the row's own page, the field is file.path.
- A formula: share = arr / {{top.arr}}.sum()
- The prose.
An empty list selects nothing.

---
description: The open tasks in the pages about a topic.
steps: true
---
\`\`\`tool
input: topic (string) what to look for
name: hits
quiet
op: search_pages
arg: query = {{topic}}
arg: limit = 5
\`\`\`
These are open in {{hits}}:
\`\`\`tool
view:
kind: tasks
of: {{hits}}
where: done = false
\`\`\`

Using a tool

---
description: What renews within a month.
---
\`\`\`tool
use: tool_renewals
arg: days = 30
\`\`\`

The used tool's instructions and results stand in the block's place. It must be a page tool that is saved and served, and each \`arg\` is one value. With \`name:\`, the step's pages are those that the tool shows. Tools use each other at most 5 deep, and never in a circle.

Chains

view:
of: {{person}}
follow: manager
columns: title, depth, role

This gives the page that \`manager\` links to at depth 1, that page's manager at depth 2, and so on, each page once. The start is not a row. \`follow: links\` and \`follow: backlinks\` walk all links, and \`where: depth <= 2\` stops the walk. Other conditions only choose among the pages reached: \`where: manager missing\` gives the chain's end.`;

const ROWS = `Tables and data files

---
description: What each supplier costs a month.
---
\`\`\`tool
view:
kind: rows
of: running-costs
group-by: supplier
summary: sum(monthly cost)
as: count
\`\`\`

\`kind: rows\` has a row for each body row of a table. With \`under\`, or nothing, it takes the tables of those pages. \`of\` takes a page, Page#Heading, a file such as stock.csv or book.xlsx#Sheet, teams.yaml#teams.leads (down through maps and lists), or a glob such as keps/**/kep.yaml.
Fields are the headers in any letter case, \`column 3\`, \`heading\`, \`line\`, and the page's own. In a formula, a header with a blank is note["monthly cost"]. A cell is typed as front matter is; a link to a page is a link, and <br> makes a list.
CSV and TSV files are always read, YAML and JSON only where the setting \`data\` in pagetools.json names them. query_pages with no arguments lists the files and the largest tables, with their columns.
\`kind: files\` has a row for each file that is no page, with type, size, created, modified and backlinks.

For any view, in the order in which they apply:
- \`fill: project\` lets a blank cell continue the one above.
- \`flatten: people\` gives a row for each item of that list, and then \`people.firm\` is a field of the item.
- \`where\` tests the rows, and \`having: count > 1\` or \`having: sum(arr) > 5000\` the groups of a \`group-by\`.

Lines

---
description: How often each ticket of a queue is named.
---
\`\`\`tool
input: queue (string, default=OPS) the letters before the number
view:
kind: lines
pattern: \\b{{queue}}-\\d+
group-by: match
as: count
\`\`\`

\`kind: lines\` has a row for each line that a regular expression matches, in the stored text with its front matter, code and comments. Fields: text, line, heading, match (the list of the line's matches), and the page's own. Letter case counts unless the pattern starts with (?i). An input in a pattern is plain text. \`flatten: match\` gives a row for each match. For the lines alone, use \`op: search_pages\` with \`arg: pattern = …\`.`;

export const TOPICS = ["steps", "rows", "functions"] as const;

/** What the guide has no room for. */
export function guideOn(topic: (typeof TOPICS)[number]): string {
  return topic === "functions" ? functionGuide() : { steps: STEPS, rows: ROWS }[topic];
}
