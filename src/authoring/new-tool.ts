import { OWNER } from "../brain/access.js";
import type { Brain } from "../brain/brain.js";
import { RequestError, SetupError } from "../platform/errors.js";
import { LIMITS } from "../platform/limits.js";
import { childPath, isFolderNote, withoutExtension } from "../platform/paths.js";
import { quote } from "../platform/text.js";
import { TOOL_PREFIX, toolNameFor } from "../tools/tool-name.js";
import { type Toolbox, toolboxOf } from "../tools/toolbox.js";
import { PageWriter } from "./page-writer.js";
import { STARTER_TOOLS, type StarterKind } from "./starters.js";

/** Writes a starter tool page, unless it could not be served or would displace anything. */
export async function startTool(
  brain: Brain,
  typedName: string,
  kind: StarterKind,
): Promise<{ readonly name: string; readonly path: string }> {
  const name = toolNameFor(withoutExtension(typedName).replace(/^tool_/, ""));
  const path = pathFor(brain, fileNameFor(name, typedName));
  const obstacle = brain.tree.files.has(path)
    ? `${quote(path)} exists`
    : obstacleIn(toolboxOf(await brain.snapshot()), name);
  if (obstacle) throw new RequestError(`Nothing was written: ${obstacle}.`);
  const edit = { kind: "whole", content: STARTER_TOOLS[kind] } as const;
  await new PageWriter(brain).write(OWNER, { path, edit, mayBeTool: true });
  return { name, path };
}

function fileNameFor(name: string, typedName: string): string {
  const refuse = (reason: string): SetupError =>
    new SetupError(`${quote(typedName)} cannot name a tool: ${reason}.`);
  const fileName = `${name.slice(TOOL_PREFIX.length).replaceAll("_", "-")}.md`;
  if (/[/\\]/.test(typedName)) throw refuse("give a name, not a path");
  if (name === TOOL_PREFIX) throw refuse("it needs a digit or a letter from a to z");
  if (name.length > LIMITS.toolNameCharacters)
    throw refuse(`with \`${TOOL_PREFIX}\`, a name has at most ${LIMITS.toolNameCharacters} characters`);
  if (isFolderNote(fileName)) throw refuse("a page of that name describes its folder");
  return fileName;
}

/** In the first content root where the settings let that page be a tool. */
function pathFor({ tree }: Brain, fileName: string): string {
  const path = tree.layout.contentRoots
    .map((root) => childPath(root, `tools/${fileName}`))
    .find((path) => tree.layout.isToolPath(path) && tree.fileFor(path));
  if (path) return path;
  throw new RequestError(
    `Nothing was written: the brain's settings or .gitignore keep ${quote(`tools/${fileName}`)} from being a tool in any content root.`,
  );
}

function obstacleIn({ tools, toolCount }: Toolbox, name: string): string | undefined {
  const holder = tools.find((tool) => tool.name === name);
  if (holder) return `the name \`${name}\` is taken by ${quote(holder.path)}`;
  if (toolCount < LIMITS.tools) return undefined;
  return `the brain has its ${LIMITS.tools} tools, so \`${name}\` would be left out or push another tool out. Remove a tool, or put \`tool: false\` in its front matter`;
}
