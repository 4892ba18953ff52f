import { isBlockId, journalNames, logseqName } from "../parser/dialects/logseq.js";
import { withoutWikiLinks } from "../parser/links.js";
import type { PageFacts } from "../parser/page.js";
import { fieldAt, textAt, textsOf } from "../parser/yaml-fields.js";
import { baseName, folderOf, isFolderNote, SKILL_FILE, stemOf } from "../platform/paths.js";
import { oneLine, shorten } from "../platform/text.js";

export interface PageNames {
  readonly title: string;
  readonly aliases: readonly string[];
  /** What else finds the page, where nothing has that name as a file name, title or alias. */
  readonly otherNames: readonly string[];
}

const NONE: readonly string[] = [];
/** The moment of writing that a Zettelkasten puts before a note's name. A day alone is a daily note's name. */
const ZETTEL_ID = /^(\d{10,17}|\d{8}[T-]\d{4,6})(?:[a-z](?![a-z\d]))?(?!\d)/;

/** A page's file name, or for a folder note its folder's. */
export function nameOf(path: string): string {
  return (isFolderNote(path) && baseName(folderOf(path))) || stemOf(path);
}

export function namesFor(path: string, { fields, headings, blocks, dialect }: PageFacts): PageNames {
  const shown = (name: string): string => shorten(oneLine(withoutWikiLinks(name, dialect)), 500);
  const stem = stemOf(path);
  const fileName = dialect === "logseq" ? logseqName(nameOf(path)) : nameOf(path);
  const stated = textAt(fields, "title");
  const first = headings.find(({ text, isNested }) => text && !isNested);
  const skillName = baseName(path) === SKILL_FILE && baseName(folderOf(path));
  const title = shown(stated ?? (first?.depth === 1 ? first.text : skillName || fileName));

  // The older key holds a list in one text.
  const older = textsOf(fieldAt(fields, "alias"));
  const isOneText = typeof fieldAt(fields, "alias") === "string";
  const aliases = [
    ...textsOf(fieldAt(fields, "aliases")),
    ...(isOneText ? older.flatMap((list) => list.trim().split(/\s*,\s*/)).filter(Boolean) : older),
  ];
  const otherNames = [
    ZETTEL_ID.exec(stem)?.[0],
    ...older.filter((alias) => isOneText && alias.includes(",")),
    ...(dialect === "logseq"
      ? [fileName, ...journalNames(stem), ...blocks.map(({ id }) => id).filter(isBlockId)]
      : []),
  ].filter((name): name is string => Boolean(name) && name !== title);
  return {
    title,
    aliases: aliases.length > 0 ? [...new Set(aliases)] : NONE,
    otherNames: otherNames.length > 0 ? otherNames : NONE,
  };
}
