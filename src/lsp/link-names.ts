import { plainStyles } from "../authoring/move/link-style.js";
import type { LinkGraph } from "../brain/links/link-graph.js";
import type { Page } from "../brain/page.js";
import type { LinkTarget } from "../parser/links.js";
import { oneLine } from "../platform/text.js";

/** The simplest link target that resolves from one page to the other without ambiguity. */
export function targetFor(
  kind: LinkTarget["kind"],
  to: string,
  from: Page,
  links: LinkGraph,
): string | undefined {
  const link = { kind, target: "", anchor: "" };
  return plainStyles(link)
    .flatMap((style) => style(to, from.path) ?? [])
    .find((target) => {
      const targets = links.targetsOf({ ...link, target }, from);
      return targets.length === 1 && targets[0]?.path === to;
    });
}

/** A heading as a link's anchor. Characters that would end the link are dropped, as anchors match without them. */
export function anchorFor(kind: LinkTarget["kind"], heading: string): string {
  if (kind === "wiki") return oneLine(heading.replace(/[#|[\]^]/g, " "));
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");
}
