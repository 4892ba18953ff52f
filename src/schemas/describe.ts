import { uniq } from "es-toolkit";
import type { Reader } from "../brain/reader.js";
import { folderOf } from "../platform/paths.js";
import { oneLine, shorten } from "../platform/text.js";
import { Outline } from "./outline.js";
import { type SchemaSetting, schemaSettings } from "./settings.js";

const MAX_CHOICES = 8;
const MAX_FIELDS = 100;
const LINE_LENGTH = 300;

/** For the overview: the required fields and the choices of each schema that covers a page of the caller's. */
export function schemaLines(reader: Reader): string[] {
  const lines = schemaSettings(reader).flatMap((setting) => describeSchema(setting, reader));
  return lines.length > 0 ? ["Front matter that a write must fit (* is required):", ...lines] : [];
}

function describeSchema({ glob, covers, read }: SchemaSetting, reader: Reader): string[] {
  const paths = reader.paths().filter((path) => {
    const area = reader.layout.areaOf(path);
    return area && covers({ path, area });
  });
  const schema = paths.length > 0 ? read() : "";
  if (typeof schema === "string") return [];
  const outline = new Outline(schema);
  const required = new Set(outline.required);
  const fields = outline.fieldNames
    .slice(0, MAX_FIELDS)
    .flatMap((name) => describeField(name, outline.field(name), required.has(name)));
  // A glob with alternatives may name a folder that is hidden from the caller.
  const where = /[{(!]/.test(glob) ? uniq(paths.map((path) => `${folderOf(path)}/`)).join(" ") : glob;
  return fields.length > 0
    ? [shorten(oneLine(`- ${shorten(where, 80)}: ${fields.join(", ")}`), LINE_LENGTH)]
    : [];
}

/** `status* (stable|retired)` */
function describeField(name: string, field: Outline, isRequired: boolean): string[] {
  const choices = [...field.choices, ...field.items.choices];
  if (!isRequired && choices.length === 0) return [];
  const shown = [...choices.slice(0, MAX_CHOICES), ...(choices.length > MAX_CHOICES ? ["…"] : [])];
  const types = field.types.filter((type) => type !== "string" && type !== "null").join("|");
  const kind = [types.replace("array", "list"), shown.map((choice) => shorten(choice, 30)).join("|")];
  const detail = kind.filter(Boolean).join(" of ");
  return [`${shorten(name, 40)}${isRequired ? "*" : ""}${detail && ` (${detail})`}`];
}
