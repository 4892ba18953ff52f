import { linkedBase } from "../../brain/find-base.js";
import type { Page } from "../../brain/page.js";
import type { Reader } from "../../brain/reader.js";
import type { Fence } from "../../parser/body.js";
import { byPosition } from "../../parser/diagnostic.js";
import type { Link } from "../../parser/links.js";
import { RequestError } from "../../platform/errors.js";
import { LIMITS } from "../../platform/limits.js";
import { isBaseName } from "../../platform/paths.js";
import { quote } from "../../platform/text.js";
import type { Prose, ViewResult } from "../../results/result.js";
import type { Replacement } from "../page-content.js";
import type { BaseSource } from "./run-base.js";

export function baseFences({ fences }: Page): Fence[] {
  return fences.filter(({ language }) => language.toLowerCase() === "base");
}

export function baseEmbeds({ links, bodyLine }: Page): Link[] {
  return links.filter(({ isEmbed, line, target }) => isEmbed && line >= bodyLine && isBaseName(target));
}

/** One past the limit says so, and the rest stay as typed. */
export function bases(page: Page): Replacement[] {
  const found = [...baseFences(page), ...baseEmbeds(page)].sort(byPosition).slice(0, LIMITS.viewsInPage + 1);
  return found.map((node, index) => ({
    range: node,
    async compute(reader) {
      if (index === LIMITS.viewsInPage)
        throw new RequestError(`A page computes at most ${LIMITS.viewsInPage} bases.`);
      if ("source" in node) return run(reader, node, "", page.path);
      const file = linkedBase(reader, node, page.path);
      if (!file) throw new RequestError(`There is no base ${quote(node.target)}.`);
      return run(reader, file, node.anchor, page.path);
    },
  }));
}

/** A `.base` file as it shows when opened: one of its views, with the base itself as `this`. */
export async function baseContent(reader: Reader, file: Page, viewName: string): Promise<Prose> {
  const content = await run(reader, file, viewName, file.path);
  return { kind: "prose", page: file, markdown: "", insertions: [{ start: 0, end: 0, content }] };
}

async function run(reader: Reader, source: BaseSource, viewName: string, home: string): Promise<ViewResult> {
  const { runBase } = await import("./run-base.js");
  return runBase(reader, source, viewName, home);
}
