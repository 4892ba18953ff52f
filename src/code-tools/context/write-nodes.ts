import { posix } from "node:path";
import { mapKeys } from "es-toolkit";
import { stringify } from "yaml";
import * as z from "zod";
import { type Edit, PageExists } from "../../authoring/plan-write.js";
import { findPage } from "../../brain/find-page.js";
import type { Reader } from "../../brain/reader.js";
import { RequestError } from "../../platform/errors.js";
import { LIMITS } from "../../platform/limits.js";
import { folderOf, joinPath } from "../../platform/paths.js";
import { foldAccents } from "../../platform/text.js";
import { bytesOf, startWithin } from "../../results/text/budget.js";
import { asLeadingText, asText, linkTo } from "../../results/text/markdown.js";
import type { CallSite } from "../runner.js";
import { nodeId } from "./read-nodes.js";

const FILE_NAME_BYTES = 100;
const optionalText = z.string().nullish();

export const newNode = z.object({
  type: z
    .string()
    .trim()
    .min(1)
    .refine(
      (type) => type.toLowerCase() !== "region",
      "a `region` is an area of a canvas, and a brain has none",
    ),
  title: z.string().trim().min(1),
  content: z.union([z.string(), z.record(z.string(), z.unknown())]).nullish(),
  url: optionalText,
  tags: z.array(z.string()).nullish(),
});

export const newConnection = z.object({
  sourceId: nodeId,
  targetId: nodeId,
  label: optionalText,
  type: optionalText,
  description: optionalText,
});

type NewNode = z.output<typeof newNode>;

export async function createNode(reader: Reader, site: CallSite, node: NewNode): Promise<{ id: string }> {
  const words = foldAccents(node.title).replace(/[^\p{L}\p{M}\p{N}]+/gu, "-");
  const name = startWithin(words, FILE_NAME_BYTES).replace(/^-|-$/g, "") || "node";
  const stem = joinPath(reader.layout.contentRoots[0] ?? "", `nodes/${name}`);
  const content = pageText(node);
  for (let number = 1; ; number++) {
    const path = `${stem}${number > 1 ? `-${number}` : ""}.md`;
    try {
      if (!reader.page(path)) return { id: await write(site, path, { kind: "whole", content }) };
    } catch (error) {
      if (!(error instanceof PageExists)) throw error;
    }
  }
}

export async function createConnection(
  reader: Reader,
  site: CallSite,
  { sourceId, targetId, label, type, description }: z.output<typeof newConnection>,
): Promise<{ id: string }> {
  const source = await findPage(reader, { name: sourceId });
  const target = await findPage(reader, { name: targetId });
  const route = posix.relative(`/${folderOf(source.path)}`, `/${target.path}`);
  const link = linkTo(target.title, route.replace(/[%#?:]/g, encodeURIComponent));
  const relation = label && type && label !== type ? `${label} (${type})` : label || type;
  const line = `- ${relation ? `${asLeadingText(relation)}: ` : ""}${link}${description ? ` — ${asText(description)}` : ""}`;
  await write(site, source.path, { kind: "append", text: line });
  return { id: `${source.path} -> ${target.path}` };
}

async function write({ writer, caller }: CallSite, path: string, edit: Edit): Promise<string> {
  if (!writer) throw new RequestError("This tool writes to the brain, which needs `--allow-write`.");
  return (await writer.write(caller, { path, edit, mayBeTool: false })).page.path;
}

function pageText({ type, title, content, url, tags }: NewNode): string {
  const own: Record<string, unknown> = { title, type, ...(url && { url }), ...(tags?.length && { tags }) };
  // A key of `content` that clashes with one of the node's own is kept as `content-KEY`.
  const more = mapKeys(typeof content === "string" ? {} : (content ?? {}), (value, key) =>
    Object.hasOwn(own, key) && own[key] !== value ? `content-${key}` : key,
  );
  const frontMatter = stringify({ ...own, created: new Date().toISOString(), ...more }, { lineWidth: 0 });
  if (bytesOf(frontMatter) > LIMITS.frontMatterBytes)
    throw new RequestError(
      `Front matter holds at most ${LIMITS.frontMatterBytes / 1024} KB. Give \`content\` as text.`,
    );
  const body = typeof content === "string" ? content.trimEnd() : "";
  return `---\n${frontMatter}---\n${body && `\n${body}\n`}`;
}
