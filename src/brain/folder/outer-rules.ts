import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { compact, uniq } from "es-toolkit";
import { gitSync } from "../../history/git.js";
import { findGitFoldersSync, type GitFolders } from "../../history/git-folders.js";
import type { Warn } from "../../platform/errors.js";
import { brainPathOf, foldersAbove } from "../../platform/paths.js";
import { Reloading, statOf } from "../../platform/reloading.js";
import { IgnoreRules, type IsIgnored, readRuleFile, withGitignore } from "./ignore-rules.js";
import { hiddenByLogseq, LOGSEQ_CONFIG } from "./logseq-config.js";

const ignoresNothing: IsIgnored = () => false;

/** The ignore rules that reach a brain from outside its folder: those of a repository or a Logseq graph around it. */
export class OuterRules {
  readonly #root: string;
  readonly #warn: Warn;
  /** The brain's folder, and then each one above it. */
  readonly #folders: readonly string[];
  readonly #hiddenPrefixes: Reloading<string[]>;
  #repository: { readonly id: string; readonly rules: RepositoryRules } | undefined;
  #last: { readonly rules: IgnoreRules; readonly hiddenPrefixes: string[] } | undefined;

  constructor(root: string, warn: Warn) {
    this.#root = root;
    this.#warn = warn;
    this.#folders = foldersUpFrom(root);
    const above = this.#folders.slice(1);
    this.#hiddenPrefixes = new Reloading(
      above.map((folder) => join(folder, LOGSEQ_CONFIG)),
      () => above.flatMap((graph) => hiddenByGraph(graph, root)),
    );
  }

  /** The same object for as long as it gives the same answers. */
  current(): IgnoreRules {
    const byGit = this.#currentRepository()?.current() ?? ignoresNothing;
    const hiddenPrefixes = this.#hiddenPrefixes.current();
    if (this.#last?.rules.byGit !== byGit || this.#last.hiddenPrefixes !== hiddenPrefixes)
      this.#last = { rules: new IgnoreRules(byGit, hiddenPrefixes), hiddenPrefixes };
    return this.#last.rules;
  }

  #currentRepository(): RepositoryRules | undefined {
    for (const top of this.#folders) {
      const stats = statOf(join(top, ".git"));
      if (!stats) continue;
      // `git init` may fill an empty `.git`, and makes `objects` last.
      const id = `${stats.ino}:${statOf(join(top, ".git/objects"))?.ino}:${top}`;
      if (this.#repository?.id !== id) {
        const folders = findGitFoldersSync(this.#root) ?? gitFoldersAt(top);
        this.#repository = { id, rules: new RepositoryRules(folders, this.#root, this.#warn) };
      }
      return this.#repository.rules;
    }
    return undefined;
  }
}

/** The files in the brain's folder that git tracks though its rules ignore them. Nothing, if git cannot say. */
export function trackedButIgnored(root: string): string[] | undefined {
  const listed = gitSync(root, ["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"]);
  return listed?.normalize("NFC").split("\0").filter(Boolean);
}

/**
 * The `.gitignore` files above the brain, `.git/info/exclude` and the global ignore file. As in git, they hide only
 * what is not tracked.
 */
class RepositoryRules {
  readonly #top: string;
  readonly #root: string;
  readonly #warn: Warn;
  readonly #indexFile: string;
  readonly #excludeFile: string;
  /** From the top of the repository down to the brain's parent. */
  readonly #foldersAbove: readonly string[];
  readonly #configurations: Reloading<string[]>;
  #files: { readonly configurations: string[]; readonly patterns: Reloading<string[]> } | undefined;
  #patterns: readonly string[] = [];
  /** Git is asked what it tracks only once a rule has matched, which in most brains none does. */
  #tracked: Reloading<string[]> | undefined;
  #trackedPaths: string[] | undefined;
  #isIgnored = ignoresNothing;
  #hasWarned = false;

  constructor({ own, common, top }: GitFolders, root: string, warn: Warn) {
    this.#top = top;
    this.#root = root;
    this.#warn = warn;
    this.#indexFile = join(own, "index");
    this.#excludeFile = join(common, "info/exclude");
    this.#foldersAbove = foldersUpFrom(root)
      .slice(1)
      .filter((folder) => folder.length >= top.length)
      .reverse();
    const userFile = process.env.GIT_CONFIG_GLOBAL ?? join(homedir(), ".gitconfig");
    const files = [userGitFile("config"), userFile, join(common, "config")];
    this.#configurations = new Reloading(files, () => files.map(textIn));
  }

  /** The same function for as long as it gives the same answers. */
  current(): IsIgnored {
    const configurations = this.#configurations.current();
    if (this.#files?.configurations !== configurations)
      this.#files = { configurations, patterns: this.#followPatterns(configurations) };
    const patterns = this.#files.patterns.current();
    if (patterns === this.#patterns && this.#tracked?.current() === this.#trackedPaths)
      return this.#isIgnored;
    this.#patterns = patterns;
    this.#tracked = this.#trackedPaths = undefined;
    const matches = this.#matcher(patterns);
    let tracked: Set<string> | undefined;
    this.#isIgnored = (path) => {
      if (!matches(path)) return false;
      tracked ??= new Set(this.#followTracked());
      return !tracked.has(path);
    };
    return this.#isIgnored;
  }

  /** Gives the user's own patterns, and then those of each folder above the brain. */
  #followPatterns(configurations: readonly string[]): Reloading<string[]> {
    const own = [...this.#globalFiles(configurations), this.#excludeFile];
    const above = this.#foldersAbove.map((folder) => join(folder, ".gitignore"));
    return new Reloading([...own, ...above], () => [own.map(textIn).join("\n"), ...above.map(textIn)]);
  }

  /** Git follows includes, but skips the configuration of a checkout that it refuses, so the files are read too. */
  #globalFiles(configurations: readonly string[]): string[] {
    const written = [
      ...configurations.join("\n").matchAll(/^[ \t]*excludesfile[ \t]*=[ \t]*"?([^"\r\n#;]+)/gim),
    ];
    const named = compact([
      gitSync(this.#root, ["config", "--path", "core.excludesFile"]),
      written.at(-1)?.[1],
    ]);
    if (named.length === 0) return [userGitFile("ignore")];
    return uniq(named.map((file) => resolve(this.#top, file.trim().replace(/^~(?=\/)/, homedir))));
  }

  #matcher([own = "", ...above]: readonly string[]): IsIgnored {
    const prefix = prefixOf(this.#top, this.#root);
    const add = (rules: IsIgnored, folder: string, patterns: string): IsIgnored => {
      if (!/^[^#\s]/m.test(patterns)) return rules;
      const added = withGitignore(brainPathOf(this.#top, folder) ?? "", patterns, rules);
      // Whoever serves a folder that these patterns leave out whole does not mean them.
      return prefix && added(prefix) ? rules : added;
    };
    const byUser = add(ignoresNothing, this.#top, own);
    const byProject = this.#foldersAbove.reduce(
      (rules, folder, index) => add(rules, folder, above[index] ?? ""),
      ignoresNothing,
    );
    return (path) => byUser(prefix + path) || byProject(prefix + path);
  }

  /** The files that a rule matches though git tracks them, and the folders that lead to them. */
  #followTracked(): string[] {
    this.#tracked = new Reloading([this.#indexFile], () => {
      const paths = trackedButIgnored(this.#root);
      if (!paths && !this.#hasWarned) {
        this.#hasWarned = true;
        this.#warn("git cannot say which files it tracks, so all that its ignore rules match is left out.");
      }
      return paths?.flatMap(withFolders) ?? [];
    });
    this.#trackedPaths = this.#tracked.current();
    return this.#trackedPaths;
  }
}

/** For when git is missing or refuses the checkout, since its rules must hold all the same. */
function gitFoldersAt(top: string): GitFolders {
  // In a linked worktree or a submodule, `.git` is a file that names the real folder.
  const own = resolve(top, /^gitdir: (.+)/.exec(textIn(join(top, ".git")))?.[1] ?? ".git");
  return { own, common: resolve(own, textIn(join(own, "commondir")).trim()), top };
}

/** What a graph above the brain hides inside it, as starts of brain paths. */
function hiddenByGraph(graph: string, root: string): string[] {
  const prefix = prefixOf(graph, root);
  return hiddenByLogseq(textIn(join(graph, LOGSEQ_CONFIG)))
    .filter((hidden) => hidden.startsWith(prefix) && hidden !== prefix)
    .map((hidden) => hidden.slice(prefix.length));
}

/** The way from an outer folder to the brain's, with a `/` at its end unless it is empty. */
function prefixOf(outer: string, root: string): string {
  return outer === root ? "" : `${brainPathOf(outer, root)}/`;
}

function foldersUpFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}

function withFolders(path: string): string[] {
  return [path, ...foldersAbove(path).map((folder) => `${folder}/`)];
}

function userGitFile(name: string): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git", name);
}

function textIn(file: string): string {
  return readRuleFile(file) ?? "";
}
