import type { Snapshot } from "../brain/brain.js";
import { candidatesOf } from "../tools/toolbox.js";
import { usersBroken } from "./draft.js";

/**
 * A sentence on the tools whose `use` breaks if a page gets this text, or is deleted. The change is not refused, or a
 * tool's inputs could never change.
 */
export function usesBrokenBy(saved: Snapshot, path: string, text: string | undefined): string | undefined {
  if (!saved.reader.layout.isToolPath(path)) return undefined;
  const broken = usersBroken(saved, candidatesOf(saved.overlay(new Map([[path, text]]))), new Set([path]));
  if (broken.length === 0) return undefined;
  return `This breaks the \`use\` in ${broken.join(", ")}, which is not served until it is changed too.`;
}
