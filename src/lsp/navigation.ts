import type { Location } from "vscode-languageserver/node";
import { partAt } from "../brain/links/anchors.js";
import { backlinksTo, backlinksToName } from "../brain/links/backlinks.js";
import type { Page } from "../brain/page.js";
import { byPosition, PAGE_START, type Range } from "../parser/diagnostic.js";
import type { Link } from "../parser/links.js";
import { spanAt } from "../parser/span.js";
import { type Placeholder, parseTemplate, placeholdersOf } from "../parser/template.js";
import { splitName } from "../tools/step-names.js";
import { candidatesOf } from "../tools/toolbox.js";
import { type Cursor, toolBlocksOf, usedBy } from "./cursor.js";
import { contains, onLine, toLspRange } from "./ranges.js";

/** A placeholder's input or step, a used tool or its input, or where a link leads. An ambiguous link has several places. */
export async function definitionsAt(cursor: Cursor): Promise<Location[]> {
  const { page, snapshot } = cursor;
  const declared = declarationAt(cursor);
  if (declared) return [locate(cursor, page.path, declared)];
  const used = usedAt(cursor);
  if (used) return [locate(cursor, used.path, used.at)];
  const link = linkAt(cursor);
  if (!link) return [];
  const targets = (await snapshot.reader.links()).targetsOf(link, page);
  if (targets.length > 0) return targets.map((target) => locate(cursor, target.path, startOf(target, link)));
  const file = snapshot.reader.otherFiles().targetOf(link, page.path);
  return file === undefined ? [] : [locate(cursor, file, PAGE_START)];
}

/** On an input or a step, its placeholders. Otherwise the links to the link's target, the heading or the open page. */
export async function referencesAt(cursor: Cursor, withDeclaration: boolean): Promise<Location[]> {
  const { page, snapshot } = cursor;
  const declared = declarationAt(cursor);
  if (declared) {
    const uses = placeholdersIn(cursor).filter(({ name }) => splitName(name)[0] === declared.name);
    const ranges = withDeclaration ? [declared, ...uses].sort(byPosition) : uses;
    return ranges.map((range) => locate(cursor, page.path, range));
  }
  const links = await snapshot.reader.links();
  const link = linkAt(cursor);
  const [target] = link ? links.targetsOf(link, page) : [page];
  const heading = link ? undefined : page.headings.find((one) => one.depth > 1 && contains(one, cursor));
  const own = target?.links.filter((one) => links.targetsOf(one, target)[0] === target) ?? [];
  const linkers = target
    ? [...(await backlinksTo(snapshot.reader, [target])), { page: target, links: own }]
    : await backlinksToName(snapshot.reader, link?.target ?? "");
  return linkers.flatMap((linker) =>
    linker.links
      .filter((one) => !heading || startOf(page, one).line === heading.line)
      .map((one) => locate(cursor, linker.page.path, one)),
  );
}

function linkAt(cursor: Cursor): Link | undefined {
  return [...cursor.page.links, ...cursor.page.definitions].findLast((link) => contains(link, cursor));
}

function startOf(page: Page, { anchor }: Link): Range {
  const { line = 1, indent = 0 } = (anchor === "" ? undefined : partAt(page, anchor)) ?? {};
  return onLine(line, indent + 1, indent + 1);
}

/** The input or the step that is declared or used at the cursor. */
function declarationAt(cursor: Cursor): (Range & { readonly name: string }) | undefined {
  const declared = toolBlocksOf(cursor.page).flatMap(({ inputs, name }) =>
    name ? [...inputs, { ...name, name: name.text }] : inputs,
  );
  const here = [...declared, ...placeholdersIn(cursor)].find((one) => contains(one, cursor));
  return here && declared.find(({ name }) => name === splitName(here.name)[0]);
}

/** The tool that a `use` at the cursor names, or its input that an `arg` names. */
function usedAt(cursor: Cursor): { readonly path: string; readonly at: Range } | undefined {
  const block = toolBlocksOf(cursor.page).find((one) => contains(one, cursor));
  const used = block?.use && usedBy(block, candidatesOf(cursor.snapshot));
  if (!block?.use || !used) return undefined;
  const argument = block.args.find(({ key }) => contains(key, cursor));
  const at = contains(block.use, cursor)
    ? PAGE_START
    : used.inputs.find(({ name }) => name === argument?.key.text);
  return at && { path: used.page.path, at };
}

/** Parsed from the text, since a tool with errors has only part of a plan. Examples and comment lines are skipped. */
function placeholdersIn({ page, lines }: Cursor): Placeholder[] {
  const isFilled = (placeholder: Placeholder): boolean => {
    const { language } = page.fences.find((fence) => contains(fence, placeholder)) ?? {};
    return language === "tool" ? !/^\s*#/.test(lines[placeholder.line - 1] ?? "") : language !== "tool-test";
  };
  const body = spanAt(lines.slice(page.bodyLine - 1).join("\n"), { line: page.bodyLine, column: 1 });
  return placeholdersOf(parseTemplate(body)).filter(isFilled);
}

function locate({ workspace }: Cursor, path: string, range: Range): Location {
  return { uri: workspace.uriOf(path), range: toLspRange(range) };
}
