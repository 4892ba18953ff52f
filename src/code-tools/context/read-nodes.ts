import { sumBy } from "es-toolkit";
import * as z from "zod";
import { pagesAtPath } from "../../brain/find-page.js";
import type { Page } from "../../brain/page.js";
import type { Reader } from "../../brain/reader.js";
import type { History } from "../../history/history.js";
import { textAt } from "../../parser/yaml-fields.js";
import { RequestError } from "../../platform/errors.js";
import { LIMITS } from "../../platform/limits.js";
import { isPageName, typedPath } from "../../platform/paths.js";
import { CODE_LIMITS, megabytes } from "../limits.js";

/** A page as the module format names it: the brain is a board, and a page is a node. */
interface BoardNode {
  readonly id: string;
  readonly type: string;
  readonly title: string;
  readonly content: string;
  readonly tags: readonly string[];
  readonly createdAt: string;
  readonly updatedAt: string;
}

const DEFAULT_TYPE = "note";
const DEFAULT_HITS = 20;

export const nodeId = z.string().max(LIMITS.queryCharacters);
export const nodeFilter = z.object({
  type: z.string().nullish(),
  types: z.array(z.string()).nullish(),
  limit: z.number().min(0).nullish(),
});
export const nodeSearch = nodeFilter.extend({ query: z.string().max(LIMITS.queryCharacters).nullish() });

type NodeFilter = z.output<typeof nodeFilter>;

/** With no words to look for, every page matches. */
export async function searchNodes(reader: Reader, search: z.output<typeof nodeSearch>): Promise<BoardNode[]> {
  const limit = Math.floor(search.limit ?? DEFAULT_HITS);
  if (!search.query?.trim()) return getNodes(reader, { ...search, limit });
  const matches = await reader.search(search.query.normalize());
  const hasType = typeTest(search);
  // A search also finds documents and data files, which are not nodes.
  const isNode = (page: Page): boolean => isPageName(page.path) && !reader.hasToolBlock(page);
  return nodesOf(reader, matches.best(limit, (page) => isNode(page) && hasType(page)).pages);
}

export async function getNodes(reader: Reader, filter: NodeFilter): Promise<BoardNode[]> {
  const pages = (await reader.pages())
    .filter(typeTest(filter))
    .filter((page) => !reader.isDeclaredTool(page));
  return nodesOf(reader, pages.slice(0, filter.limit ?? undefined));
}

export async function getNode(reader: Reader, id: string): Promise<BoardNode | null> {
  const [page] = pagesAtPath(reader, typedPath(id));
  return page ? nodeOf(page, await reader.history()) : null;
}

function typeTest({ type, types }: NodeFilter): (page: Page) => boolean {
  const wanted = [...(type ? [type] : []), ...(types ?? [])].map((name) => name.toLowerCase());
  return (page) => wanted.length === 0 || wanted.includes(typeOf(page).toLowerCase());
}

async function nodesOf(reader: Reader, pages: readonly Page[]): Promise<BoardNode[]> {
  if (sumBy(pages, ({ size }) => size) > CODE_LIMITS.nodeBytes)
    throw new RequestError(
      `Those nodes hold more than ${megabytes(CODE_LIMITS.nodeBytes)}. Give a \`type\` or a \`limit\`.`,
    );
  const history = await reader.history();
  return pages.map((page) => nodeOf(page, history));
}

function typeOf({ fields }: Page): string {
  return textAt(fields, "type") ?? DEFAULT_TYPE;
}

function nodeOf(page: Page, history: History): BoardNode {
  const { time, day } = history.lastChange(page);
  const updated = time || Date.parse(day);
  const created = Date.parse(textAt(page.fields, "created") ?? "") || history.firstChange(page)?.time;
  return {
    id: page.path,
    type: typeOf(page),
    title: page.title,
    content: page.text.slice(page.bodyOffset).replace(/^\n+/, "").trimEnd(),
    tags: page.tags,
    createdAt: new Date(created ?? updated).toISOString(),
    updatedAt: new Date(updated).toISOString(),
  };
}
