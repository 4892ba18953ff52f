// No starter names a folder or needs an argument, so each is valid and runs in any brain.

export const STARTER_KINDS = ["prompt", "lookup", "view", "steps"] as const;

export type StarterKind = (typeof STARTER_KINDS)[number];

export const STARTER_TOOLS: Readonly<Record<StarterKind, string>> = {
  prompt: `---
description: Explain a topic from the team's pages, for a given audience.
---

Search the pages for {{topic}}, read the best ones, and explain it to a {{audience}}.
Name the pages that you rely on.

\`\`\`tool
# With no op and no view, a tool is a saved prompt.
input: topic (string, default=how we work) what to explain
input: audience (enum: newcomer|colleague|customer, default=newcomer) who will read it
\`\`\`
`,
  lookup: `---
description: What changed lately, and who changed it.
---

Sum up what changed in the last {{days}} days, with one bullet for each person.

\`\`\`tool
# The ops are search_pages, list_pages, list_changes, read_page and find_inbound_links.
input: days (integer, default=7, min=1) how far back to look
input: folder (string, optional) look only in this folder
op: list_changes
arg: prefix = {{folder}}
arg: since = {{days}}d
\`\`\`
`,
  view: `---
description: The tasks that are still open, the most urgent first.
---

Say what is still to do, and what should come first.

\`\`\`tool
# The kinds of view are pages, tasks, items, sections, rows, lines, changes, backlinks, count, folders and files.
input: folder (string, optional) look only in this folder
view:
kind: tasks
under: {{folder}}
where: done = false
sort: due
\`\`\`
`,
  steps: `---
description: A status update, from what changed lately and what is overdue.
steps: true
---

Write a status update that can be read in one minute. These pages changed:

\`\`\`tool
# Blocks share their inputs, and each result stands where its block stood.
input: days (integer, default=7, min=1) how far back to look
op: list_pages
arg: since = {{days}}d
\`\`\`

These tasks are overdue:

\`\`\`tool
view:
kind: tasks
where: done = false
where: due < today
\`\`\`
`,
};

/** The name is in quotes, since YAML would read `2026` or `true` as something else. */
export function starterSkill(name: string): string {
  return `---
name: "${name}"
description: Answer a question from the team's pages, with sources. Use when someone asks how the team does something.
---

# ${name}

Claude chooses a skill by its description, so say there what the skill does and when to use it. Then replace this
paragraph and these steps with your own. Put templates and longer guides in this folder, and link to them.

1. Find the pages that bear on the question with search_pages, and read the best ones.
2. Answer in a few sentences, and name the pages that you rely on.
`;
}

/** By path from the content root. */
export const STARTER_BRAIN: Readonly<Record<string, string>> = {
  "index.md": `# Start here

This folder is a brain: Markdown pages that Claude can search and read. Add pages anywhere in it, and
link them by name, like [[first-project]].

Every page in the \`tools\` folder is also a tool that Claude can call. To make one, copy
[[recent-changes]] or [[open-tasks]], or ask Claude: "make a tool that…".

## Projects

\`\`\`okf-view
kind: pages
filter: { type: project }
as: table
columns: title, status
\`\`\`
`,
  "projects/first-project.md": `---
type: project
status: active
---

# First project

The lines between the dashes are front matter. Views and tools can filter, sort and group by them.

- [x] Make a brain
- [ ] Connect it to Claude
- [ ] Replace this page with a real project
`,
  "tools/open-tasks.md": STARTER_TOOLS.view,
  "tools/recent-changes.md": STARTER_TOOLS.lookup,
};
