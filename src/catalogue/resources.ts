import type { Snapshot } from "../brain/brain.js";
import { prefixTest } from "../brain/find-page.js";
import { RequestError } from "../platform/errors.js";
import { compareCodePoints } from "../platform/text.js";
import { dropsComments } from "../results/text/page.js";
import { renderProse } from "../results/text/prose.js";
import { contentOf } from "../views/page-content.js";
import { skillResources } from "./skills.js";
import { pathIn, pathInCursor, uriOf } from "./uri.js";

interface ResourceDefinition {
  readonly uri: string;
  readonly name: string;
  readonly title?: string;
  readonly description?: string;
  readonly mimeType: string;
}

interface ResourceContent {
  readonly uri: string;
  readonly mimeType: string;
  readonly text: string;
}

const SCHEME = "page:///";
const MIME_TYPE = "text/markdown";
const PAGE_SIZE = 200;

export const PAGE_TEMPLATE = {
  uriTemplate: `${SCHEME}{+path}`,
  name: "page",
  title: "A page of the brain",
  mimeType: MIME_TYPE,
};

/** The skills come first, and then the pages. */
export async function listResources(
  snapshot: Snapshot,
  cursor: string | undefined,
): Promise<{ resources: ResourceDefinition[]; nextCursor?: string }> {
  const { reader } = snapshot;
  const after = pathInCursor(SCHEME, cursor);
  const paths = reader.paths().filter((path) => compareCodePoints(path, after) > 0);
  const resources = (await reader.load(paths.slice(0, PAGE_SIZE))).map(({ path, title }) => ({
    uri: uriOf(SCHEME, path),
    name: path,
    title,
    mimeType: MIME_TYPE,
  }));
  const last = paths.length > PAGE_SIZE ? resources.at(-1) : undefined;
  const skills = cursor ? [] : await skillResources(snapshot);
  return { resources: [...skills, ...resources], ...(last && { nextCursor: last.uri }) };
}

export async function readResource({ reader }: Snapshot, uri: string): Promise<ResourceContent | undefined> {
  const path = pathIn(SCHEME, uri);
  const [page] = await reader.load(path ? [path] : []);
  if (!page) return undefined;
  if (page.unreadable) throw new RequestError(page.unreadable.message);
  const content = await contentOf(reader, page);
  const note = dropsComments(content) ? "\n\nComments are left out; read_page with `raw` has them." : "";
  return { uri, mimeType: MIME_TYPE, text: renderProse(content) + note };
}

export function completePath({ reader }: Snapshot, typed: string): string[] {
  return reader.paths().filter(prefixTest(reader, typed));
}
