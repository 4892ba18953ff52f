import type { Reader } from "../../brain/reader.js";
import { diagnose, inPage, PAGE_START, type PageDiagnostic } from "../../parser/diagnostic.js";
import { didYouMean } from "../../platform/suggest.js";
import { quote } from "../../platform/text.js";
import { schemaSettings } from "../../schemas/settings.js";
import type { Rule } from "../rule.js";

/** A page's front matter fits each schema that covers it. */
export const pagesFitSchemas: Rule = async ({ reader, pages }) => {
  const found: PageDiagnostic[][] = [];
  for (const setting of schemaSettings(reader)) {
    const covered = pages.filter((page) => !page.unreadable && setting.covers(page));
    if (covered.length === 0) continue;
    const { checkAgainst } = await import("../../schemas/check.js");
    found.push((await checkAgainst(setting, covered)).map(({ diagnostic }) => diagnostic));
  }
  return found.flat();
};

/** Slips in the `schemas` setting that let every page pass. They name its globs, so they are for the owner alone. */
export async function schemasTakeEffect(reader: Reader): Promise<PageDiagnostic[]> {
  const found = schemaSettings(reader).map(async (setting) => {
    const subject = `The schema for ${quote(setting.glob)}`;
    if (!(await reader.pages()).some(setting.covers))
      return [diagnose("empty-scope", PAGE_START, `${subject} covers no page.`)];
    const compiled = (await import("../../schemas/compile.js")).compileSchema(setting);
    if (typeof compiled === "string") return [];
    return compiled.unknownKeys.flatMap((key) => {
      const hint = didYouMean(key, compiled.keywords);
      return hint
        ? diagnose("ignored-key", PAGE_START, `${subject} has ${quote(key)}, which is no keyword.`, hint)
        : [];
    });
  });
  return (await Promise.all(found)).flat().map((diagnostic) => inPage("pagetools.json", diagnostic));
}
