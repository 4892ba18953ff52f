import type { Page } from "../../brain/page.js";
import type { Reader } from "../../brain/reader.js";
import { type BaseView, parseBase } from "../../parser/base/base.js";
import type { Fence } from "../../parser/body.js";
import { type Diagnostic, PAGE_START } from "../../parser/diagnostic.js";
import { RequestError } from "../../platform/errors.js";
import { chooseFrom } from "../../platform/suggest.js";
import { nameKey, quote, quoteAll } from "../../platform/text.js";
import type { Advice } from "../../query/notes.js";
import type { ViewResult } from "../../results/result.js";
import { runQuery } from "../run-query.js";
import { type CheckedBase, checkBase, selectingParts } from "./check-base.js";
import { lowerBase } from "./lower-base.js";
import { asksForOtherFiles } from "./other-files.js";

/** A `.base` file, or a `base` fence. */
export type BaseSource = Page | Fence;

export function compileBase(source: BaseSource): CheckedBase {
  return checkBase(
    "path" in source
      ? parseBase(source.text, PAGE_START)
      : parseBase(source.source, { line: source.line + 1, column: source.column }),
  );
}

/** With no name, the first. */
function viewNamed({ views }: CheckedBase, name: string): BaseView | undefined {
  if (name === "") return views[0];
  return (
    views.find((view) => view.name === name) ?? views.find((view) => nameKey(view.name) === nameKey(name))
  );
}

/** A base that cannot be read at all is reported by itself. */
export function missingView(file: Page, name: string, base = compileBase(file)): Advice | undefined {
  if (file.unreadable || base.diagnostics.some(({ code }) => code === "bad-base") || viewNamed(base, name))
    return undefined;
  const names = base.views.map((view) => view.name);
  return { message: `${quote(file.path)} has no view ${quote(name)}.`, hint: chooseFrom(name, names) };
}

/** `home` is the path of the file that `this` means. */
export async function runBase(
  reader: Reader,
  source: BaseSource,
  viewName: string,
  home: string,
): Promise<ViewResult> {
  const file = "path" in source ? source : undefined;
  if (file?.unreadable) throw new RequestError(`${quote(file.path)}: ${file.unreadable.message}`);
  const describe = ({ line, message, hint }: Diagnostic): string =>
    `Line ${line}${file ? ` of ${quote(file.path)}` : ""}: ${message}${hint ? ` Hint: ${hint}${hint.endsWith("?") ? "" : "."}` : ""}`;
  const base = compileBase(source);
  const view = viewNamed(base, viewName);
  const diagnostics = [...base.diagnostics, ...(view?.diagnostics ?? [])];
  const diagnostic =
    diagnostics.find(({ code }) => code === "bad-base") ??
    base.diagnosticIn([...base.filters, ...(view ? selectingParts(view) : [])]);
  if (diagnostic) throw new RequestError([describe(diagnostic), ...otherViews(base, view)].join(" "));
  if (!view)
    throw new RequestError([`The base has no view ${quote(viewName)}.`, ...otherViews(base, view)].join(" "));

  const notes = diagnostics.map(describe);
  const query = lowerBase(base, view, home, (what, why) =>
    notes.push(`${what} is not computed. ${describe(why)}`),
  );
  const result = await runQuery(reader, query);
  if (result.figures.length > 0 && result.kept < result.total)
    notes.push("The summaries cover only the rows that the limit keeps.");
  if (await asksForOtherFiles(reader, query, base.reachedFrom([...base.filters, ...view.filters])))
    notes.push(
      "Rows are pages only, so the attachments and other files that Obsidian would list are left out.",
    );
  const others = viewName === "" || file?.path === home ? base.views.filter((other) => other !== view) : [];
  return {
    ...result,
    notes: [...notes, ...result.notes],
    base: { path: file?.path, view: view.name, otherViews: others.map(({ name }) => name) },
  };
}

function otherViews({ views }: CheckedBase, shown: BaseView | undefined): string[] {
  const names = views.filter((view) => view !== shown).map(({ name }) => name);
  return names.length > 0 ? [`Its ${shown ? "other " : ""}views: ${quoteAll(names)}.`] : [];
}
