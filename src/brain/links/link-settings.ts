import { join } from "node:path";
import { hasPrettyPermalinks } from "../../parser/dialects/jekyll.js";
import { type JournalFormats, journalFormatsIn } from "../../parser/dialects/logseq-journals.js";
import { readRuleFile } from "../folder/ignore-rules.js";
import { LOGSEQ_CONFIG } from "../folder/logseq-config.js";

/** What other programs' settings say about where links lead. */
export interface LinkSettings {
  /** Jekyll serves `a.md` as `a/`, so its relative links start one folder deeper. */
  readonly hasPrettyPermalinks: boolean;
  /** Set in a Logseq graph. */
  readonly journals: JournalFormats | undefined;
}

/** GitHub Pages builds a repository's root or its `docs`. */
const JEKYLL_CONFIGS = ["_config.yml", "_config.yaml", "docs/_config.yml"];

export const LINK_SETTINGS_FILES: readonly string[] = [...JEKYLL_CONFIGS, LOGSEQ_CONFIG];

export function readLinkSettings(root: string): LinkSettings {
  const textOf = (path: string): string | undefined => readRuleFile(join(root, path)) ?? undefined;
  const logseq = textOf(LOGSEQ_CONFIG);
  return {
    hasPrettyPermalinks: JEKYLL_CONFIGS.some((path) => hasPrettyPermalinks(textOf(path) ?? "")),
    journals: logseq === undefined ? undefined : journalFormatsIn(logseq),
  };
}
