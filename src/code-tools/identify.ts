import { accessSync, closeSync, constants, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { unlessSystemError } from "../platform/errors.js";
import { statOf } from "../platform/reloading.js";

export type ToolKind = "module" | "executable";

export interface ToolFile {
  readonly kind: ToolKind;
  /** The file that is imported or run. */
  readonly file: string;
  /** Why it cannot be loaded, if that can be told without running it. */
  readonly reason?: string | undefined;
}

const MODULE = /\.m?js$/i;
const SCRIPT = /\.(py|sh|bash|zsh|rb|pl|php)$/i;
const DOCUMENT = /(\.(md|txt|json|ya?ml|toml|csv|log|png|jpe?g|pdf|zip|tgz|gz)|[\\/](readme|licen[cs]e))$/i;
const WINDOWS_PROGRAM = /\.(exe|com|bat|cmd)$/i;
const HEAD_BYTES = 256;

/** What kind of tool lies at `path`, if any. It runs nothing. */
export function identify(path: string): ToolFile | undefined {
  const stats = statOf(path);
  if (stats?.isDirectory()) return identifyFolder(path);
  if ((stats && !stats.isFile()) || DOCUMENT.test(path)) return undefined;
  const head = unlessSystemError(() => headOf(path));
  const kind = MODULE.test(path) ? "module" : "executable";
  if (head === undefined) return { kind, file: path, reason: "It cannot be read, or is a link to nothing." };

  const hasShebang = /^\uFEFF?#!/.test(head);
  const mayRun = process.platform === "win32" ? hasShebang || WINDOWS_PROGRAM.test(path) : hasRunBit(path);
  if (kind === "module" && !(hasShebang && mayRun)) return { kind, file: path };
  if (!mayRun && !hasShebang && !SCRIPT.test(path)) return undefined;
  return { kind: "executable", file: path, reason: errorOfExecutable(head, mayRun) };
}

/** A folder with none of a tool's files is passed over, since it may hold shared code. */
function identifyFolder(path: string): ToolFile | undefined {
  const file = join(path, "index.js");
  if (statOf(file)) return { kind: "module", file };
  const looksLikeTool = ["manifest.json", "index.ts", "index.mjs"].some((name) => statOf(join(path, name)));
  return looksLikeTool ? { kind: "module", file, reason: "Its folder has no `index.js`." } : undefined;
}

function errorOfExecutable(head: string, mayRun: boolean): string | undefined {
  const noShebang = "Its first line must name its interpreter, such as `#!/usr/bin/env python3`.";
  if (process.platform === "win32") return mayRun ? undefined : noShebang;
  if (!mayRun) return "It is not executable. Run `chmod +x` on it.";
  if (head.startsWith("\uFEFF")) return "A byte-order mark hides its `#!` line. Save it without one.";
  if (/^#!.*\r/.test(head))
    return "Its `#!` line ends in CRLF, which the system cannot read. Save it with LF.";
  // The system would run a text file without `#!` in a shell. A NUL byte marks a binary.
  return head.startsWith("#!") || head.includes("\0") ? undefined : noShebang;
}

function hasRunBit(file: string): boolean {
  return unlessSystemError(() => accessSync(file, constants.X_OK) ?? true) ?? false;
}

function headOf(file: string): string {
  const descriptor = openSync(file, "r");
  try {
    const head = Buffer.alloc(HEAD_BYTES);
    return head.toString("utf8", 0, readSync(descriptor, head));
  } finally {
    closeSync(descriptor);
  }
}
