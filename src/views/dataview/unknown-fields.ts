import { freeNames } from "../../parser/dataview/expression.js";
import { type DataviewQuery, type Field, fieldsOfCommand } from "../../parser/dataview/query.js";
import { childrenOf, type Expression, nodesOf } from "../../parser/expression.js";
import { didYouMean } from "../../platform/suggest.js";
import { quote } from "../../platform/text.js";
import type { Context } from "../../query/context.js";
import { wordsOf } from "../../query/dataview/links.js";
import { fieldOfRow } from "../../query/dataview/names.js";
import { FILE_FIELDS, pageRecord } from "../../query/dataview/pages.js";
import type { Row } from "../../query/rows/row.js";
import { type FieldLookup, noteIfUnknown } from "../../query/unknown-fields.js";

/** A hint looks at the fields of this many rows. */
const SAMPLE = 500;

const ALWAYS = ["this", "row"];

/** Which names are fields of the pages depends on the commands before them. */
export function noteUnknownFields(query: DataviewQuery, rows: readonly Row[], context: Context): void {
  const wanted = new Set<string>();
  let [given, isGrouped] = [ALWAYS, false];
  const check = ({ expression }: Field): void => {
    for (const node of nodesOf(expression)) checkHeading(node, context);
    for (const { name } of freeNames(expression)) {
      if (given.includes(name)) continue;
      if (!isGrouped) wanted.add(name);
      else
        context.notes.addAdvice({
          message: `After \`GROUP BY\`, ${quote(name)} is null.`,
          hint: `write ${quote(`rows.${name}`)}`,
        });
    }
  };
  for (const command of query.commands) {
    fieldsOfCommand(command).forEach(check);
    if (command.kind === "flatten") given = [...given, command.field.name];
    if (command.kind === "group") [given, isGrouped] = [[...ALWAYS, "key", "rows", command.field.name], true];
  }
  query.fields.forEach(check);
  for (const name of wanted) noteIfUnknown(name, rows, DATAVIEW_FIELDS, context);
}

/** A heading that is compared as it stands on its page matches nothing, if it has punctuation. */
function checkHeading(node: Expression, { notes }: Context): void {
  const isTest =
    node.kind === "call"
      ? node.name.text.endsWith("contains")
      : "operator" in node && node.operator.endsWith("=");
  const parts = isTest ? childrenOf(node) : [];
  if (!parts.some((part) => part.kind === "member" && part.name.text === "subpath")) return;
  for (const part of parts) {
    if (part.kind === "literal" && part.type === "text" && wordsOf(part.text) !== part.text.trim())
      notes.addAdvice({
        message: `As in Dataview, a \`subpath\` has no punctuation, so none matches ${quote(part.text)}.`,
        hint: `write ${quote(wordsOf(part.text))}`,
      });
  }
}

const DATAVIEW_FIELDS: FieldLookup = {
  has: (rows, name, context) => rows.some((row) => fieldOfRow(row, name, context)),
  nearest(rows, name, context) {
    if (Object.hasOwn(FILE_FIELDS, name)) return { suggestion: `file.${name}` };
    const sample = rows.slice(0, SAMPLE);
    const pages = new Set(sample.flatMap(({ page }) => page ?? []));
    const entries = [
      ...sample.map((row) => row.fields?.(context)),
      ...[...pages].map((page) => pageRecord(page, context).entries),
    ];
    return didYouMean(name, new Set(entries.flatMap((some) => [...(some?.keys() ?? [])])));
  },
};
