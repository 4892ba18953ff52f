import { RequestError } from "../../platform/errors.js";
import { isWithin, joinPath, typedPath } from "../../platform/paths.js";
import { type PageRef, rootedForms } from "../find-page.js";
import { findTarget, partsOfLink } from "../find-target.js";
import type { Reader } from "../reader.js";
import type { InboundLink } from "./link-graph.js";

export interface Backlinks {
  /** The page's path, or the name as given if no page has it. */
  readonly name: string;
  readonly isPage: boolean;
  readonly inbound: readonly InboundLink[];
}

/** The links to the page that an argument names, which may be one that is linked to and not yet written. */
export async function findBacklinks(reader: Reader, ref: PageRef): Promise<Backlinks> {
  const links = await reader.links();
  try {
    const { page } = await findTarget(reader, ref);
    return { name: page.path, isPage: true, inbound: links.inbound(page) };
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    const name = typedPath(partsOfLink(ref.name)[0] ?? "");
    const isInFolder = rootedForms(reader, ref.within ?? "").some((folder) =>
      isWithin(folder, joinPath("", name)),
    );
    const inbound = isInFolder ? links.inboundToUnwritten(name) : [];
    if (inbound.length === 0) throw error;
    return { name, isPage: false, inbound };
  }
}
