import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import ignore, { type Ignore } from "ignore";
import { gitSync } from "../../history/git.js";
import { gitFolderAbove } from "../../history/head.js";
import { unlessSystemError } from "../../platform/errors.js";
import { Reloading, statOf } from "../../platform/reloading.js";
import { decodeText } from "../../platform/text.js";

/** Takes a brain path. A folder's ends in `/`. */
export type IsIgnored = (path: string) => boolean;

const ignoresNothing: IsIgnored = () => false;

/** The rules of a folder's `.gitignore`, which outrank those from above. */
export function withGitignore(folder: string, file: string, above: IsIgnored): IsIgnored {
  const rules = rulesOf(textIn(file));
  return (path) => {
    const { ignored, unignored } = rules.test(folder === "" ? path : path.slice(folder.length + 1));
    return ignored || (!unignored && above(path));
  };
}

/** Follows a user's own ignore rules. It gives the same function for as long as that gives the same answers. */
export function followExcludes(root: string): () => IsIgnored {
  let repository: number | undefined;
  let excludes: Excludes | undefined;
  return () => {
    const found = gitFolderAbove(root)?.ino;
    if (found !== repository) excludes = found === undefined ? undefined : Excludes.of(root);
    repository = found;
    return excludes?.current() ?? ignoresNothing;
  };
}

/** `.git/info/exclude` and the global ignore file. They hide only what git does not track. */
class Excludes {
  readonly #root: string;
  /** From the top of the repository to the brain. */
  readonly #prefix: string;
  readonly #ownFile: string;
  readonly #indexFile: string;
  readonly #defaultGlobalFile: string;
  readonly #configurations: Reloading<string[]>;
  #files: { readonly configurations: string[]; readonly patterns: Reloading<string> } | undefined;
  #patterns = "";
  /** Git is asked what it tracks only once a rule has matched, which in most brains none does. */
  #tracked: Reloading<string[]> | undefined;
  #trackedPaths: string[] | undefined;
  #isExcluded = ignoresNothing;

  static of(root: string): Excludes | undefined {
    const files = ["info/exclude", "index", "config"].flatMap((name) => ["--git-path", name]);
    const answer = gitSync(root, ["rev-parse", "--show-prefix", ...files]);
    return answer === undefined ? undefined : new Excludes(root, answer.split("\n"));
  }

  private constructor(root: string, [prefix = "", own = "", index = "", config = ""]: string[]) {
    this.#root = root;
    this.#prefix = prefix.normalize("NFC");
    this.#ownFile = resolve(root, own);
    this.#indexFile = resolve(root, index);
    const userFolder = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git");
    const userConfig = process.env.GIT_CONFIG_GLOBAL ?? join(homedir(), ".gitconfig");
    this.#defaultGlobalFile = join(userFolder, "ignore");
    const files = [resolve(root, config), userConfig, join(userFolder, "config")];
    this.#configurations = new Reloading(files, () => files.map(textIn));
  }

  current(): IsIgnored {
    const configurations = this.#configurations.current();
    if (this.#files?.configurations !== configurations)
      this.#files = { configurations, patterns: this.#followPatterns() };
    const patterns = this.#files.patterns.current();
    if (patterns === this.#patterns && this.#tracked?.current() === this.#trackedPaths)
      return this.#isExcluded;
    this.#patterns = patterns;
    this.#tracked = this.#trackedPaths = undefined;
    const rules = rulesOf(patterns);
    // A brain that the repository around it leaves out whole is no part of that repository.
    const applies = /^[^#\s]/m.test(patterns) && !(this.#prefix && rules.ignores(this.#prefix));
    let tracked: Set<string> | undefined;
    const isExcluded: IsIgnored = (path) => {
      if (!rules.ignores(this.#prefix + path)) return false;
      tracked ??= new Set(this.#followTracked());
      return !tracked.has(path);
    };
    this.#isExcluded = applies ? isExcluded : ignoresNothing;
    return this.#isExcluded;
  }

  #followPatterns(): Reloading<string> {
    const configured = gitSync(this.#root, ["config", "--path", "core.excludesFile"]);
    const globalFile =
      configured === undefined ? this.#defaultGlobalFile : resolve(this.#root, configured.trim());
    const files = [globalFile, this.#ownFile];
    return new Reloading(files, () => files.map(textIn).join("\n"));
  }

  /** The files that a rule matches though git tracks them, and the folders that lead to them. */
  #followTracked(): string[] {
    this.#tracked = new Reloading([this.#indexFile], () => {
      const listed =
        gitSync(this.#root, ["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"]) ?? "";
      return listed.normalize("NFC").split("\0").flatMap(withFolders);
    });
    this.#trackedPaths = this.#tracked.current();
    return this.#trackedPaths;
  }
}

function withFolders(path: string): string[] {
  return [path, ...[...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1))];
}

/** A repository's configuration can name a pipe or a device, which would never end. */
function textIn(file: string): string {
  const bytes = statOf(file)?.isFile() ? unlessSystemError(() => readFileSync(file)) : undefined;
  return bytes ? decodeText(bytes).normalize("NFC") : "";
}

function rulesOf(patterns: string): Ignore {
  return ignore({ ignorecase: process.platform !== "linux", allowRelativePaths: true }).add(patterns);
}
