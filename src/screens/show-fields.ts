import type { Page } from "../brain/page.js";
import type { FieldValue } from "../parser/yaml-fields.js";
import { formatNumber } from "../platform/text.js";
import type { ScreenContext } from "./context.js";
import { labelOf } from "./label.js";
import { PageLinks } from "./links.js";
import { element } from "./markup.js";
import type { Markup, ShownPage } from "./shapes.js";
import { showText } from "./show-value.js";

const MAX_FIELDS = 100;
const MAX_RECORDS = 50;

/** A page's front matter, except its title. */
export function showFields(page: Page, context: ScreenContext): ShownPage["fields"] {
  const links = new PageLinks(page, context);
  return Object.entries(page.fields)
    .slice(0, MAX_FIELDS)
    .map(([name, value]) => ({ name, label: labelOf(name), value: showField(value, links) }))
    .filter(({ name, value }) => name !== "title" && value.length > 0);
}

/** A list of records would push the page itself out of sight, so it is folded. */
function showField(value: FieldValue, links: PageLinks): Markup[] {
  const records: readonly FieldValue[] = Array.isArray(value) ? value : [];
  if (records.length < 2 || records.every((item) => typeof item === "string"))
    return showText(inline(value), links);
  const items = records
    .slice(0, MAX_RECORDS)
    .map((record) => element("li", {}, ...showText(inline(record), links)));
  const summary = element("summary", {}, `${formatNumber(records.length)} entries`);
  return [
    element("details", {}, summary, element("ol", {}, ...items), records.length > MAX_RECORDS ? "…" : ""),
  ];
}

function inline(value: FieldValue): string {
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return value.map(inline).join(", ");
  return Object.entries(value)
    .map(([key, item]) => `${key}: ${inline(item)}`)
    .join("\n");
}
