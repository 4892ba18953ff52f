import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** The constants that the bundler, and the test runner, put into the source. */
export function buildDefinitions() {
  const manifest = readFileSync(join(ROOT, "package.json"), "utf8");
  const hash = createHash("sha256").update(readFileSync(join(ROOT, "package-lock.json")));
  // Only the libraries and these layers shape what is cached.
  for (const layer of ["src/platform", "src/parser", "src/history", "src/search", "src/brain"]) {
    const files = readdirSync(join(ROOT, layer), { recursive: true }).filter((name) => name.endsWith(".ts"));
    for (const name of files.sort()) hash.update(readFileSync(join(ROOT, layer, name)));
  }
  return {
    BUILD_INFO: JSON.stringify({ version: JSON.parse(manifest).version, sourceHash: hash.digest("hex") }),
  };
}
