import { unescape as percentDecode } from "node:querystring";
import type { Snapshot } from "../brain/brain.js";
import { prefixTest } from "../brain/find-page.js";
import { RequestError } from "../platform/errors.js";
import { compareCodePoints } from "../platform/text.js";
import { renderProse } from "../results/text/prose.js";
import { contentOf } from "../views/page-content.js";

export interface ResourceDefinition {
  readonly uri: string;
  readonly name: string;
  readonly title: string;
  readonly mimeType: string;
}

export interface ResourceContent {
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

/** The cursor is the last path given, so a page that comes or goes meanwhile shifts nothing. */
export async function listResources(
  { reader }: Snapshot,
  cursor: string | undefined,
): Promise<{ resources: ResourceDefinition[]; nextCursor?: string }> {
  if (cursor && !cursor.startsWith(SCHEME)) throw new RequestError("That is not a cursor from this server.");
  const after = cursor ? pathIn(cursor) : "";
  const paths = reader.paths().filter((path) => compareCodePoints(path, after) > 0);
  const resources = (await reader.load(paths.slice(0, PAGE_SIZE))).map(({ path, title }) => ({
    uri: SCHEME + path.split("/").map(encodeURIComponent).join("/"),
    name: path,
    title,
    mimeType: MIME_TYPE,
  }));
  const last = paths.length > PAGE_SIZE ? resources.at(-1) : undefined;
  return { resources, ...(last && { nextCursor: last.uri }) };
}

export async function readResource({ reader }: Snapshot, uri: string): Promise<ResourceContent | undefined> {
  const [page] = await reader.load(uri.startsWith(SCHEME) ? [pathIn(uri)] : []);
  if (page?.unreadable) throw new RequestError(page.unreadable.message);
  return page && { uri, mimeType: MIME_TYPE, text: renderProse(await contentOf(reader, page)) };
}

export function completePath({ reader }: Snapshot, typed: string): string[] {
  return reader.paths().filter(prefixTest(reader, typed));
}

function pathIn(uri: string): string {
  return percentDecode(uri.slice(SCHEME.length)).normalize("NFC");
}
