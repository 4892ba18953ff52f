import { mediaTypeOf } from "../platform/media-types.js";
import type { ScreenContext } from "./context.js";
import { element, type Node } from "./markup.js";

const MAX_MEGABYTES = 2;
/** In an `<img>`, a browser runs no script of an SVG and loads nothing that it names. */
const SVG = "image/svg+xml";
const DATA = /^data:image\/(?:(?:png|jpeg|gif|webp|avif|bmp);base64,[\w+/=]+|svg\+xml[;,].+)/s;
/** Obsidian's `|400` or `|400x300` at the end of an image's label. */
const SIZE = /(?:^|\|) *(\d{1,4})(?:x\d{1,4})? *$/;

export function altTextOf(label: string, otherwise: string): string {
  return label.replace(SIZE, "") || otherwise;
}

export function isPictureName(name: string): boolean {
  return mediaTypeOf(name)?.startsWith("image/") ?? false;
}

/** Nothing unless the address holds a picture. */
export function showPictureData(address: string, label: string, context: ScreenContext): Node | undefined {
  const data = DATA.exec(address)?.[0];
  return data ? withinLimit(data.length, () => data, label, "Picture", context) : undefined;
}

/** The picture, or its name and why it is not drawn. Nothing if the caller may not read it. */
export function showPictureFile(
  path: string,
  label: string,
  name: string,
  context: ScreenContext,
): Node | undefined {
  const { files, reader } = context;
  const type = mediaTypeOf(path);
  // An SVG can hold any text, so it needs the same right as a document.
  const size = type === SVG && !reader.files.isAllowed ? undefined : files.sizeOf(path);
  if (size === undefined) return undefined;
  if (size === 0) return notDrawn(label, name, "the file is empty");
  if (size > MAX_MEGABYTES * 1_000_000) return notDrawn(label, name, `over the limit of ${MAX_MEGABYTES} MB`);
  const read = (): string | undefined => {
    const bytes = files.read(path, size);
    return bytes && `data:${type};base64,${bytes.toString("base64")}`;
  };
  return withinLimit(size, read, label, name, context);
}

function withinLimit(
  size: number,
  read: () => string | undefined,
  label: string,
  name: string,
  { left }: ScreenContext,
): Node {
  if (size > left.imageBytes) return notDrawn(label, name, "too many pictures for one screen");
  const src = read();
  if (!src) return notDrawn(label, name, "the file cannot be read");
  left.imageBytes -= size;
  const width = SIZE.exec(label)?.[1];
  return element("img", { src, alt: altTextOf(label, name), ...(width && { width }) });
}

function notDrawn(label: string, name: string, reason: string): Node {
  return element("span", { class: "file" }, `${altTextOf(label, name)} (${reason})`);
}
