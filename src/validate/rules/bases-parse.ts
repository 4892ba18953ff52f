import { memoize } from "es-toolkit";
import { linkedBase } from "../../brain/find-base.js";
import type { Page } from "../../brain/page.js";
import { type Diagnostic, diagnose, inPage } from "../../parser/diagnostic.js";
import type { Link } from "../../parser/links.js";
import { Locator } from "../../parser/ranges.js";
import { isBaseName } from "../../platform/paths.js";
import { baseEmbeds, baseFences } from "../../views/bases/find-bases.js";
import type { Rule } from "../rule.js";

/** Every `.base` file and `base` fence can be computed, and every view that a page embeds exists. */
export const basesParse: Rule = async ({ reader, pages, bases }) => {
  const files = [...bases, ...pages.filter((page) => baseFences(page).length + baseEmbeds(page).length > 0)];
  if (files.length === 0) return [];
  const { compileBase, missingView } = await import("../../views/bases/run-base.js");
  // Many pages embed one base.
  const compiled = memoize(compileBase);

  const inSources = (file: Page): Diagnostic[] => {
    if (file.unreadable) return [diagnose("bad-base", file.unreadable, file.unreadable.message)];
    const found = (isBaseName(file.path) ? [file] : baseFences(file)).flatMap((source) =>
      compiled(source).allDiagnostics(),
    );
    const locator = found.length > 0 && new Locator(file.text, file.stored);
    return locator ? found.map((diagnostic) => locator.toStored(diagnostic)) : [];
  };
  const inEmbed = (link: Link, { path }: Page): Diagnostic[] => {
    const file = linkedBase(reader, link, path);
    const missing = file && missingView(file, link.anchor, compiled(file));
    return missing ? [diagnose("broken-anchor", link, missing.message, missing.hint)] : [];
  };
  return files.flatMap((file) =>
    [...inSources(file), ...baseEmbeds(file).flatMap((link) => inEmbed(link, file))].map((found) =>
      inPage(file.path, found),
    ),
  );
};
