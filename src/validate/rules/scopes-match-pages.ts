import { Refusal } from "../../brain/errors.js";
import { findPage, prefixTest } from "../../brain/find-page.js";
import { folderOf, isWithin } from "../../brain/paths.js";
import type { Reader } from "../../brain/reader.js";
import { type Diagnostic, inPage, problem } from "../../parser/diagnostic.js";
import { didYouMean } from "../../parser/suggest.js";
import { fixedStart, fixedText, type Template } from "../../parser/template.js";
import { quote } from "../../parser/text.js";
import { bindFolder, bindPage } from "../../views/path-slots.js";
import { foldersOf } from "../../views/rows.js";
import type { Rule } from "../rule.js";

const NO_VALUES = new Map<string, string>();

/** What an author fixed of a `prefix`, `under`, `path` or `of` matches a page. A typo there gives an empty answer for ever. */
export const scopesMatchPages: Rule = async ({ reader, reads }) => {
  const diagnostics: Diagnostic[] = [];
  for (const { path, step } of reads) {
    const slots = step.kind === "view" ? Object.entries(step.view.settings) : [...step.args];
    for (const [key, template] of slots) {
      if (!["prefix", "under", "path", "of"].includes(key)) continue;
      const isOnePage = (key === "path" || key === "of") && fixedText(template) !== undefined;
      const fault = isOnePage
        ? await missingPage(reader, template, path)
        : emptyFolder(reader, key, template, path);
      if (fault) diagnostics.push(inPage(path, problem("empty-scope", template, fault.message, fault.hint)));
    }
  }
  return diagnostics;
};

interface Fault {
  readonly message: string;
  readonly hint?: string | undefined;
}

async function missingPage(reader: Reader, template: Template, home: string): Promise<Fault | undefined> {
  try {
    await findPage(reader, bindPage(template, NO_VALUES, home));
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

function emptyFolder(reader: Reader, key: string, template: Template, home: string): Fault | undefined {
  const typed = fixedStart(template);
  const folders = key === "prefix" ? [] : foldersOf(reader, bindFolder(template, NO_VALUES, home));
  const matches =
    key === "prefix"
      ? prefixTest(reader, typed)
      : (path: string): boolean => folders.some((folder) => isWithin(folder, path));
  const paths = reader.paths();
  if (paths.some(matches)) return undefined;
  const known = [...new Set(paths.map(folderOf))].flatMap((folder) => [
    `${folder}/`,
    `${folder.slice(folder.indexOf("/") + 1)}/`,
  ]);
  return { message: `No page is under ${quote(typed)}.`, hint: didYouMean(typed, known) };
}
