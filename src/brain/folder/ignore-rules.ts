import { readFileSync } from "node:fs";
import { join } from "node:path";
import ignore from "ignore";
import { unlessSystemError } from "../../platform/errors.js";
import { childPath } from "../../platform/paths.js";
import { statOf } from "../../platform/reloading.js";
import { decodeText } from "../../platform/text.js";
import { hiddenByLogseq, LOGSEQ_CONFIG } from "./logseq-config.js";

/** Takes a brain path. A folder's ends in `/`. */
export type IsIgnored = (path: string) => boolean;

/** The texts of a folder's rule files. `null` stands for one that is there and cannot be read. */
export interface RuleTexts {
  readonly gitignore: string | null | undefined;
  readonly logseqConfig: string | null | undefined;
}

/** What git and Logseq leave out in a folder, by its own rule files and by those above it. */
export class IgnoreRules {
  readonly byGit: IsIgnored;
  /** Logseq hides every path that starts with one of these, and no `!` in a `.gitignore` brings it back. */
  readonly #hiddenPrefixes: readonly string[];

  constructor(byGit: IsIgnored, hiddenPrefixes: readonly string[]) {
    this.byGit = byGit;
    this.#hiddenPrefixes = hiddenPrefixes;
  }

  ignores(path: string): boolean {
    return this.#hiddenPrefixes.some((prefix) => path.startsWith(prefix)) || this.byGit(path);
  }

  /** The rules inside a folder that has these rule files. */
  inside(folder: string, { gitignore, logseqConfig }: RuleTexts): IgnoreRules {
    // Rules that cannot be read may leave out anything.
    if (gitignore === null || logseqConfig === null) return new IgnoreRules(this.byGit, [""]);
    if (gitignore === undefined && logseqConfig === undefined) return this;
    const hidden = logseqConfig === undefined ? [] : hiddenByLogseq(logseqConfig);
    return new IgnoreRules(gitignore ? withGitignore(folder, gitignore, this.byGit) : this.byGit, [
      ...this.#hiddenPrefixes,
      ...hidden.map((prefix) => childPath(folder, prefix)),
    ]);
  }
}

export function ruleFilesOf(diskFolder: string): [gitignore: string, logseqConfig: string] {
  return [join(diskFolder, ".gitignore"), join(diskFolder, LOGSEQ_CONFIG)];
}

export function readRuleTexts(diskFolder: string): RuleTexts {
  const [gitignore, logseqConfig] = ruleFilesOf(diskFolder).map(readRuleFile);
  return { gitignore, logseqConfig };
}

/** Only a plain file is read: a pipe or a device would never end. */
export function readRuleFile(file: string): string | null | undefined {
  if (!statOf(file)?.isFile()) return undefined;
  return unlessSystemError(() => decodeText(readFileSync(file)).normalize("NFC")) ?? null;
}

/** A folder's `.gitignore` outranks the rules from above. */
export function withGitignore(folder: string, patterns: string, above: IsIgnored): IsIgnored {
  const rules = ignore({ ignorecase: process.platform !== "linux", allowRelativePaths: true }).add(patterns);
  return (path) => {
    const { ignored, unignored } = rules.test(folder === "" ? path : path.slice(folder.length + 1));
    return ignored || (!unignored && above(path));
  };
}
