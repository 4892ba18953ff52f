import { LRUCache } from "lru-cache";
import { canvasLinks } from "../../parser/dialects/canvas.js";
import { LIMITS } from "../../platform/limits.js";
import { baseName } from "../../platform/paths.js";
import { decodeText } from "../../platform/text.js";
import type { Reader } from "../reader.js";
import type { LinkSource } from "./link-graph.js";

export interface Canvas extends LinkSource {
  readonly bytes: Buffer<ArrayBuffer>;
}

interface Canvases {
  readonly canvases: readonly Canvas[];
  /** The paths of those that are too large or no JSON. */
  readonly unread: readonly string[];
}

/** By path. Each list of backlinks reads every canvas, and parsing is most of that. */
const parsed = new LRUCache<string, Canvas>({
  maxSize: 20_000_000,
  sizeCalculation: ({ bytes }) => bytes.length + 1,
});

export function isCanvasName(name: string): boolean {
  return /\.canvas$/i.test(name);
}

/** Those whose lines the caller may be shown. */
export function shownCanvases(reader: Reader): readonly Canvas[] {
  return reader.files.isAllowed ? readCanvases(reader).canvases : [];
}

/** The canvases that the caller may know of. */
export function readCanvases(reader: Reader): Canvases {
  const files = reader.otherFiles();
  const [canvases, unread]: [Canvas[], string[]] = [[], []];
  for (const path of reader.otherPaths().filter(isCanvasName)) {
    const bytes = files.read(path, LIMITS.pageBytes);
    const known = parsed.get(path);
    const canvas = bytes && (known?.bytes.equals(bytes) ? known : canvasOf(path, Buffer.from(bytes)));
    parsed.set(path, canvas);
    if (canvas) canvases.push(canvas);
    else unread.push(path);
  }
  return { canvases, unread };
}

function canvasOf(path: string, bytes: Buffer<ArrayBuffer>): Canvas | undefined {
  const stored = decodeText(bytes);
  const links = canvasLinks(stored);
  const title = baseName(path);
  return (
    links && {
      path,
      title,
      dialect: "markdown",
      links,
      definitions: [],
      bytes,
      stored,
      text: stored,
      bodyLine: 1,
    }
  );
}
