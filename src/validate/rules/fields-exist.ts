import { inPage, problem } from "../../parser/diagnostic.js";
import type { Span } from "../../parser/span.js";
import { didYouMean } from "../../parser/suggest.js";
import { fixedText } from "../../parser/template.js";
import { quote } from "../../parser/text.js";
import { fieldAt } from "../../parser/yaml-fields.js";
import { TASK_FIELDS } from "../../views/fields.js";
import type { Rule, Subject } from "../rule.js";

/** A field that no page has, but that is spelt much like one, is a typo. Any other may be yet to come. */
export const fieldsExist: Rule = async ({ reader, reads }) => {
  if (reads.length === 0) return [];
  const pages = await reader.pages();
  const keys = new Set(["title", "tags"]);
  for (const { fields } of pages) for (const key in fields) keys.add(key);
  return reads.flatMap(({ path, step }) => {
    const isTasks = step.kind === "view" && step.view.kind === "tasks";
    const known = new Set([...keys, ...(isTasks ? TASK_FIELDS : [])]);
    return fieldsOf(step).flatMap((field) => {
      const { text } = field;
      if (text.startsWith("file.") || known.has(text) || known.has(text.toLowerCase())) return [];
      const isFileField = ["path", "folder", "modified", "author", "backlinks"].includes(text);
      const hint = isFileField ? `did you mean \`file.${text}\`?` : didYouMean(text, known);
      if (!hint || pages.some(({ fields }) => fieldAt(fields, text) !== undefined)) return [];
      return inPage(path, problem("unknown-field", field, `No page has the field ${quote(text)}.`, hint));
    });
  });
};

function fieldsOf(step: Subject["reads"][number]["step"]): Span[] {
  if (step.kind === "lookup") return step.where.map(({ field }) => field);
  const { settings, columns, filter, where } = step.view;
  const named = [settings.sort, settings["group-by"], settings.describe, ...columns].flatMap((template) => {
    const text = template && fixedText(template);
    return template && text ? { ...template, text } : [];
  });
  return [...named, ...[...filter, ...where].map(({ field }) => field)];
}
