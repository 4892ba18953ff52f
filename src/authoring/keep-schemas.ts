import { countBy, isEqual } from "es-toolkit";
import { makePage, type Page } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import { describeDiagnostic } from "../parser/diagnostic.js";
import { RequestError } from "../platform/errors.js";
import { isInTrash, isPageName } from "../platform/paths.js";
import { formatNumber } from "../platform/text.js";
import type { SchemaDiagnostic } from "../schemas/check.js";
import { type SchemaSetting, schemaSettings } from "../schemas/settings.js";
import { brainPathsOf, type FileChange } from "./change-set.js";

interface PageChange {
  readonly before: Page | undefined;
  readonly after: Page;
}

const MAX_LISTED = 10;

/** Refuses a change after which a page would break its schema in a way that it did not before. */
export async function requireSchemasKept(reader: Reader, files: readonly FileChange[]): Promise<void> {
  const settings = schemaSettings(reader);
  const changes = files.flatMap((file) => pageChangeOf(file, reader, settings) ?? []);
  // A move rewrites the links in a value, which does not make an old breach of it a new one.
  const isMove = files.some(({ before, after }) => before && after && before.path !== after.path);
  const added: SchemaDiagnostic[][] = [];
  for (const setting of settings) added.push(await breachesAdded(setting, changes, isMove));
  const lines = added.flat().map(({ diagnostic }) => describeDiagnostic(diagnostic));
  if (lines.length === 0) return;
  const more = lines.length > MAX_LISTED ? [`and ${formatNumber(lines.length - MAX_LISTED)} more`] : [];
  const lead = "Nothing was written, because the front matter must fit its schema.";
  throw new RequestError([lead, ...lines.slice(0, MAX_LISTED), ...more].join("\n"));
}

/** Nothing for a page that no schema covers, or that comes back from the trash as it was. */
function pageChangeOf(
  { before, after }: FileChange,
  reader: Reader,
  settings: readonly SchemaSetting[],
): PageChange | undefined {
  const [from, path] = [brainPathsOf({ before })[0], brainPathsOf({ after })[0]];
  if (settings.length === 0 || !path || !isPageName(path) || (before && isInTrash(before.path)))
    return undefined;
  const area = reader.layout.areaOf(path);
  if (!area || !settings.some(({ covers }) => covers({ path, area }))) return undefined;
  const old = from === undefined ? undefined : reader.page(from);
  const bytes = after?.text === undefined ? old?.bytes : Buffer.from(after.text);
  return bytes && { before: old, after: makePage({ path, area, modifiedAt: reader.now }, bytes) };
}

async function breachesAdded(
  setting: SchemaSetting,
  changes: readonly PageChange[],
  ignoresValues: boolean,
): Promise<SchemaDiagnostic[]> {
  const wasCovered = ({ before }: PageChange): boolean => before !== undefined && setting.covers(before);
  const hasSameFields = ({ before, after }: PageChange): boolean =>
    isEqual([before?.fields, before?.quoted], [after.fields, after.quoted]);
  const toCheck = changes.filter(
    (one) => setting.covers(one.after) && !(wasCovered(one) && hasSameFields(one)),
  );
  if (toCheck.length === 0) return [];
  const { checkAgainst } = await import("../schemas/check.js");
  const found = await checkAgainst(
    setting,
    toCheck.map(({ after }) => after),
  );
  if (found.length === 0) return [];

  const newPaths = new Map(
    toCheck.filter(wasCovered).map(({ before, after }) => [before as Page, after.path]),
  );
  const movedTo = new Map([...newPaths].map(([{ path }, to]) => [path, to]));
  const keyOf = ({ rule, diagnostic }: SchemaDiagnostic, path: string | undefined): string =>
    JSON.stringify([path, rule, ignoresValues || diagnostic.message]);
  const old = (await checkAgainst(setting, [...newPaths.keys()])).filter(({ rule }) => rule);
  const standing = countBy(old, (one) => keyOf(one, movedTo.get(one.diagnostic.path)));
  return found.filter((one) => {
    const key = keyOf(one, one.diagnostic.path);
    standing[key] = (standing[key] ?? 0) - 1;
    return standing[key] < 0;
  });
}
