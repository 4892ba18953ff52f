import { extname } from "node:path";

const EXTENSIONS = {
  "text/markdown": [".md", ".markdown", ".mdx"],
  "text/plain": [".txt"],
  "text/csv": [".csv"],
  "text/html": [".html"],
  "text/javascript": [".js", ".mjs", ".cjs"],
  "text/x-python": [".py"],
  "application/x-sh": [".sh"],
  "application/json": [".json"],
  "application/yaml": [".yaml", ".yml"],
  "application/xml": [".xml"],
  "application/pdf": [".pdf"],
  "image/svg+xml": [".svg"],
  "image/png": [".png"],
  "image/jpeg": [".jpg", ".jpeg"],
  "image/gif": [".gif"],
  "image/webp": [".webp"],
  "image/avif": [".avif"],
  "image/bmp": [".bmp"],
};

export function mediaTypeOf(path: string): string | undefined {
  const extension = extname(path).toLowerCase();
  return Object.entries(EXTENSIONS).find(([, extensions]) => extensions.includes(extension))?.[0];
}
