import { mkdir } from "node:fs/promises";
import { join, parse } from "node:path";
import { upperFirst } from "es-toolkit";
import { writeFileAtomically } from "../platform/atomic-file.js";
import { RequestError, SetupError } from "../platform/errors.js";
import { foldAccents, quote } from "../platform/text.js";
import { locationsIn, type ToolScope, toolFolder } from "./folders.js";
import type { ToolKind } from "./identify.js";
import { errorInName } from "./manifest.js";

/** Writes a working tool, unless the folder has a file of that name, with any extension. */
export async function startCodeTool(
  typedName: string,
  kind: ToolKind,
  scope: ToolScope,
  brainFolder: string,
): Promise<{ readonly name: string; readonly path: string }> {
  if (/[/\\]/.test(typedName))
    throw new SetupError(`${quote(typedName)} cannot name a tool: give a name, not a path.`);
  const name = nameFor(typedName);
  const reason = errorInName(name, "module");
  if (reason) throw new SetupError(`${quote(typedName)} cannot name a tool: it ${reason}.`);
  const folder = toolFolder(scope, brainFolder);
  const holder = locationsIn(scope, folder, () => undefined).find(({ path }) => nameFor(path) === name);
  if (holder) throw new RequestError(`Nothing was written: ${holder.path} exists.`);

  const path = join(folder, kind === "module" ? `${name}.js` : name);
  await mkdir(folder, { recursive: true });
  if (kind === "module") await writeFileAtomically(path, moduleStarter(name), { exclusive: true });
  else await writeFileAtomically(path, executableStarter(name), { exclusive: true, mode: 0o755 });
  return { name, path };
}

function nameFor(file: string): string {
  return foldAccents(parse(file).name)
    .replace(/[^a-z\d]+/g, "_")
    .replace(/^_|_$/g, "");
}

function moduleStarter(name: string): string {
  return `export const manifest = {
  name: "${name}",
  displayName: "${upperFirst(name.replaceAll("_", " "))}",
  description: "List pages of the brain, or those that match some words.",
  version: "1.0.0",
  // Tools in the group "core" are always listed. The others wait for get_more_tools.
  group: "core",
  schema: {
    type: "object",
    properties: { query: { type: "string", description: "Words to look for" } },
  },
  // Change a setting with: pagetools code config ${name} limit=10
  config: { limit: { type: "number", label: "Most pages to return", default: 5, min: 1 } },
};

export async function call({ query }, ctx) {
  const { limit } = ctx.config;
  const nodes = query ? await ctx.searchBoard({ query, limit }) : await ctx.getNodes({ limit });
  ctx.log("Pages found:", nodes.length);
  return {
    success: true,
    message: \`Pages found: \${nodes.length}.\`,
    data: { results: nodes.map(({ id, title }) => ({ id, title })) },
  };
}
`;
}

/** In JavaScript, since Node is the one interpreter that is sure to be there. */
function executableStarter(name: string): string {
  return `#!/usr/bin/env node
// Any language will do. Only --info, standard input, standard output and the exit code matter.

const info = {
  name: "${name}",
  description: "Greet someone by name.",
  parameters: { name: { type: "string", description: "Whom to greet", default: "world" } },
  required: [],
};

async function main() {
  if (process.argv[2] === "--info") return JSON.stringify(info);
  let input = "";
  for await (const chunk of process.stdin.setEncoding("utf8")) input += chunk;
  return \`Hello, \${JSON.parse(input).name}!\`;
}

main().then(console.log, (error) => {
  console.error(error.message);
  process.exitCode = 1;
});
`;
}
