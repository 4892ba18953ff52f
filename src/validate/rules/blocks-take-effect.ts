import type { Page } from "../../brain/page.js";
import type { Reader } from "../../brain/reader.js";
import type { Fence } from "../../parser/body.js";
import { diagnose, inPage } from "../../parser/diagnostic.js";
import { textAt } from "../../parser/yaml-fields.js";
import { isFolderNote, isWithin } from "../../platform/paths.js";
import { didYouMean, type Hint } from "../../platform/suggest.js";
import { quote } from "../../platform/text.js";
import type { Rule } from "../rule.js";

export const BLOCK_LANGUAGES = ["tool", "tool-test", "okf-view"];

/** Warns of a `tool` or `okf-view` block that is read as prose, because it is misspelt, nested or on the wrong page. */
export const blocksTakeEffect: Rule = ({ reader, pages, candidates }) => {
  const toolPages = new Set(candidates.map(({ page }) => page));
  return pages.flatMap((page) =>
    page.fences.flatMap((fence) => {
      if (!/^(okf|tool)/i.test(fence.language)) return [];
      const hint = toolPages.has(page) ? hintInTool(fence) : hintElsewhere(fence, page, reader);
      return hint
        ? inPage(
            page.path,
            diagnose("ignored-block", fence, `This ${quote(fence.language)} block is read as prose.`, hint),
          )
        : [];
    }),
  );
};

function hintInTool({ language, isTopLevel }: Fence): Hint | undefined {
  if (!BLOCK_LANGUAGES.includes(language)) return didYouMean(language, BLOCK_LANGUAGES);
  if (language === "okf-view") return "a tool's view goes in its `tool` block, below `view:`";
  return isTopLevel ? undefined : "move it out of the list or quote";
}

function hintElsewhere({ language, isTopLevel }: Fence, page: Page, reader: Reader): Hint | undefined {
  if (/^okf/i.test(language)) return language === "okf-view" ? undefined : { suggestion: "okf-view" };
  // A page that opts out, a folder note that explains its tools, and a quoted block are prose on purpose.
  const isOptedOut = textAt(page.fields, "tool") !== undefined || isFolderNote(page.path);
  if (language !== "tool" || !isTopLevel || isOptedOut) return undefined;
  if (reader.skillFolders().some(({ path }) => isWithin(path, page.path)))
    return "no page in a folder that has a SKILL.md is a tool, so move it out, or put `tool: false` in its front matter";
  if (reader.layout.isInToolsFolder(page.path)) return undefined;
  return "move the page into a folder named `tools`, or put `tool: false` in its front matter";
}
