// Packs dist/ as a bundle for Claude Desktop: `node scripts/bundle.js [FILE]`.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packExtension } from "@anthropic-ai/mcpb/cli";
import { ROOT } from "./build-definitions.js";

const readJson = (path) => JSON.parse(readFileSync(join(ROOT, path), "utf8"));
const { name, version, description, type, imports, engines } = readJson("package.json");
const outputPath = process.argv[2] ?? `${name}-${version}.mcpb`;

const stage = mkdtempSync(join(tmpdir(), "pagetools-bundle-"));
const writeJson = (path, value) => writeFileSync(join(stage, path), JSON.stringify(value, undefined, 2));
try {
  cpSync(join(ROOT, "dist"), join(stage, "dist"), { recursive: true });
  cpSync(join(ROOT, "desktop/server.js"), join(stage, "server.js"));
  // The built code finds its own files through `imports`.
  writeJson("package.json", { name, version, type, imports });
  writeJson("manifest.json", {
    ...readJson("desktop/manifest.json"),
    version,
    description,
    compatibility: { runtimes: engines },
  });
  if (await packExtension({ extensionPath: stage, outputPath, silent: true })) console.log(outputPath);
  else process.exitCode = 1;
} finally {
  rmSync(stage, { recursive: true, force: true });
}
