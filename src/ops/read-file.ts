import { isData, isTree } from "../brain/files/brain-file.js";
import type { FileTarget } from "../brain/files/find-file.js";
import { makePage, type Page } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import { codeBlock } from "../formats/markdown.js";
import { pictureFactsOf } from "../formats/picture.js";
import { RequestError } from "../platform/errors.js";
import { LIMITS } from "../platform/limits.js";
import { decodeText, formatNumber, quote } from "../platform/text.js";
import type { PageResult } from "../results/result.js";

/** What a file gives to be shown. Its text is in the form of a page. */
interface ShownFile extends Pick<PageResult, "page" | "picture"> {
  readonly notes: readonly string[];
}

/** Claude's API refuses a picture with a longer side, and then every later message of the chat. */
const MAX_PIXELS = 8_000;

/** Nothing in a file is computed or expanded. */
export async function showFile(
  reader: Reader,
  { file, anchor }: FileTarget,
  raw: boolean,
): Promise<ShownFile> {
  const { files } = reader;
  const withText = (text: string): Page => makePage(files.outline(file), Buffer.from(text));
  if (file.format === "picture") {
    const bytes = await files.bytes(file, LIMITS.pictureBytes);
    const { caption, picture } = pictureOf(file.path, bytes);
    return { page: withText(caption), picture, notes: [] };
  }
  if (raw && isData(file.format))
    return { page: withText(decodeText(await files.bytes(file, LIMITS.pageBytes))), notes: [] };
  if (!isTree(file.format)) return files.text(file);
  if (anchor === "") {
    const { page, notes } = await files.text(file);
    return { page: withText(codeBlock(page.text, file.format)), notes };
  }
  const records = (await files.records(file, anchor)) ?? [];
  const parts = records.flatMap((some) => (some.kind === "items" ? some.items : []));
  const lines = parts.map(({ fields }) => JSON.stringify(fields));
  return { page: withText(codeBlock(lines.join("\n"), "json")), notes: [] };
}

function pictureOf(
  path: string,
  bytes: Buffer,
): { caption: string; picture: NonNullable<ShownFile["picture"]> } {
  const facts = pictureFactsOf(bytes);
  if (!facts) throw new RequestError(`${quote(path)} is damaged, or is no PNG, JPEG, GIF or WebP.`);
  const { mimeType, width, height } = facts;
  const size = `${formatNumber(width)} × ${formatNumber(height)} pixels`;
  if (Math.max(width, height) > MAX_PIXELS)
    throw new RequestError(
      `${quote(path)} is too large to show: it has ${size}, and Claude takes at most ${formatNumber(MAX_PIXELS)} on a side.`,
    );
  return {
    caption: `A picture of ${size}.`,
    picture: { mimeType, data: bytes.toString("base64") },
  };
}
