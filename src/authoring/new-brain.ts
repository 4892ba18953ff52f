import { mkdir } from "node:fs/promises";
import { resolve } from "node:path";
import { OWNER } from "../brain/access.js";
import { Brain } from "../brain/brain.js";
import { RequestError } from "../platform/errors.js";
import { childPath } from "../platform/paths.js";
import { statOf } from "../platform/reloading.js";
import { PageWriter } from "./page-writer.js";
import { STARTER_BRAIN } from "./starters.js";

/** Writes the starter brain into a folder, which need not exist. Returns the new pages' paths. */
export async function startBrain(folder: string): Promise<string[]> {
  if (!statOf(folder)) await mkdir(folder, { recursive: true });
  const brain = new Brain(folder, { isOneOff: true, mayBeEmpty: true });
  try {
    const { reader } = await brain.snapshot();
    // A new wiki/ would become the content root and hide the pages beside it. A README loses nothing by that.
    if (reader.paths().some((path) => !/^readme\.md$/i.test(path))) {
      throw new RequestError(
        `${resolve(folder)} has pages, so it is a brain already and nothing was written. \`pagetools new\` adds a tool to it.`,
      );
    }
    const root = reader.layout.contentRoots[0] || "wiki";
    const pages = Object.entries(STARTER_BRAIN).map(([path, content]) => ({
      path: childPath(root, path),
      content,
    }));
    await mkdir(resolve(folder, root), { recursive: true });
    const writer = new PageWriter(brain);
    for (const { path, content } of pages)
      await writer.write(OWNER, { path, edit: { kind: "whole", content }, mayBeTool: true });
    return pages.map(({ path }) => path);
  } finally {
    await brain.close();
  }
}
