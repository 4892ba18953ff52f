import type { Reader } from "../brain/reader.js";
import { formatNumber, oneLine, shorten } from "../platform/text.js";
import { Outline } from "./outline.js";
import { schemaSettings } from "./settings.js";

const MAX_CHOICES = 8;
const MAX_FIELDS = 20;

/** A line on each schema: its required fields and its choices. One that covers no page of the caller's is left out. */
export function schemaLines(reader: Reader): string[] {
  return schemaSettings(reader).flatMap(({ glob, covers, read }) => {
    const isInUse = reader.paths().some((path) => {
      const area = reader.layout.areaOf(path);
      return area && covers({ path, area });
    });
    const schema = isInUse ? read() : "";
    if (typeof schema === "string") return [];
    const outline = new Outline(schema);
    const required = new Set(outline.required);
    const fields = outline.fieldNames.flatMap((name) =>
      describeField(name, outline.field(name), required.has(name)),
    );
    const more = fields.length > MAX_FIELDS ? [`and ${formatNumber(fields.length - MAX_FIELDS)} more`] : [];
    return fields.length > 0
      ? oneLine(`- ${glob}: ${[...fields.slice(0, MAX_FIELDS), ...more].join(", ")}`)
      : [];
  });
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
