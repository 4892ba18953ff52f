// Builds dist/. The command is bundled because loading the libraries file by file is slow.
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, mkdirSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative } from "node:path";
import { build } from "esbuild";
import { buildApp } from "./build-app.js";
import { buildDefinitions, ROOT } from "./build-definitions.js";
import { writeLicences } from "./licences.js";

const { resolve } = createRequire(import.meta.url);

process.chdir(ROOT);
rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");

const options = {
  // The keyring is native and optional. linkedom asks for canvas, and does without.
  // oidc-provider goes by the names of its classes, which bundling changes.
  external: ["@napi-rs/keyring", "canvas", "oidc-provider"],
  alias: {
    "js-yaml": "./scripts/no-js-yaml.cjs",
    // Its main file hides its imports from a bundler.
    "jsonc-parser": "jsonc-parser/lib/esm/main.js",
    // Its build for Node looks at the environment for every token, which is a tenth of reading a page.
    yaml: "./node_modules/yaml/browser/index.js",
  },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  legalComments: "external",
  define: buildDefinitions(),
  // Bundled CommonJS packages still `require` Node's own modules.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
  metafile: true,
  logLevel: "warning",
};
// esbuild cuts shared code into a file for each set of entries and lazy modules that use it, and each file adds to
// a start. So all of those import the library, which every command needs anyway, and the threads are built apart.
const keepLibraryWhole = {
  name: "keep-library-whole",
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) =>
      kind === "dynamic-import" && resolveDir.startsWith(join(ROOT, "src"))
        ? { path: relative(ROOT, join(resolveDir, path)), namespace: "lazy" }
        : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => ({
      contents: `import "./src/index.ts"; export * from ${JSON.stringify(`./${path}`)};`,
      resolveDir: ROOT,
    }));
  },
};
const bundles = [
  { entryPoints: { cli: "src/cli/main.ts", index: "src/index.ts" }, plugins: [keepLibraryWhole] },
  { entryPoints: { "read-worker": "src/brain/folder/read-worker.ts" } },
  { entryPoints: { "search-worker": "src/search/worker.ts" } },
  { entryPoints: { "model-worker": "src/search/meaning/model-worker.ts" } },
  { entryPoints: { "document-worker": "src/formats/worker.ts" } },
  { entryPoints: { "code-worker": "src/code-tools/module/worker.ts" } },
  { entryPoints: { "code-import-hooks": "src/code-tools/module/import-hooks.ts" } },
].map(async (bundle) => (await build({ ...options, ...bundle })).metafile);
const metafiles = await Promise.all([...bundles, buildApp()]);
chmodSync("dist/cli.js", 0o755);
copyFileSync(resolve("@hyzyla/pdfium/pdfium.wasm"), "dist/pdfium.wasm");
writeLicences("dist/THIRD-PARTY-LICENSES.txt", metafiles.flat());

const tsc = join(dirname(resolve("typescript/package.json")), "bin/tsc");
execFileSync(process.execPath, [tsc, "--project", "tsconfig.types.json"], { stdio: "inherit" });
