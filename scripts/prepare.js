// npm runs this after `npm install` in a checkout, before `npm pack`, and in its clone of a git URL.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./build-definitions.js";

const { npm_config_global_prefix = "", npm_execpath, _PACOTE_NO_PREPARE_: isClone } = process.env;

/**
 * Under `npm install --global GIT_URL`, the install that should prepare the clone is global too
 * (npm/cli#8440). It brings no build tools, and puts a link to the short-lived clone where the package belongs.
 *
 * It also empties that place. `bundleDependencies` in package.json keeps the dependencies from being lost
 * with it, since npm unpacks a package that bundles any before it unpacks the others.
 */
function undoGlobalLink() {
  const lib = process.platform === "win32" ? "" : "lib";
  const place = join(npm_config_global_prefix, lib, "node_modules/pagetools");
  if (!existsSync(place) || realpathSync(place) !== realpathSync(ROOT)) return;
  unlinkSync(place);
  mkdirSync(place);
}

function installBuildTools() {
  const here = ["--global=false", "--location=project", `--prefix=${ROOT}`];
  const args = [npm_execpath, "ci", ...here, "--include=dev", "--ignore-scripts", "--no-dry-run"];
  // Standard output is left to npm, as scripts read the tarball's name from it.
  execFileSync(process.execPath, args, { stdio: ["ignore", process.stderr, process.stderr] });
}

if (isClone) undoGlobalLink();
if (!existsSync(join(ROOT, "node_modules/esbuild"))) installBuildTools();
await import("./build.js");
