import { chooseFrom } from "../../platform/suggest.js";
import { quote } from "../../platform/text.js";
import type { Reporter } from "../diagnostic.js";
import type { Span } from "../span.js";

/** What follows `file.`, with what each holds. */
const ABOUT = {
  name: "The file's name, without `.md`",
  basename: "The file's name, without its extension",
  fullname: "The file's name, with its extension",
  path: "The page's path from the brain's folder",
  folder: "The folder that holds the page",
  ext: "The file's extension",
  size: "The file's size in bytes",
  ctime: "When the page was made",
  mtime: "When the page was last changed",
  created: "The day on which the page was made",
  modified: "The day of the page's last change",
  author: "Who made the page's last change",
  tags: "The page's tags, each with its `#`",
  headings: "The texts of the page's headings",
  links: "The page's links",
  embeds: "What the page embeds",
  backlinks: "How many pages link to the page",
  properties: "The page's front matter",
  file: "A link to the page",
};

export type FileField = keyof typeof ABOUT;

export const FILE_FIELDS: ReadonlyMap<string, string> = new Map(
  Object.entries(ABOUT).map(([name, about]) => [`file.${name}`, about]),
);

export function checkFieldName(field: Span, report: Reporter): boolean {
  const [first, second] = field.text.toLowerCase().split(".", 2);
  if (first !== "file" || second === undefined || Object.hasOwn(ABOUT, second)) return true;
  report(field, `${quote(field.text)} is not a file field.`, chooseFrom(field.text, [...FILE_FIELDS.keys()]));
  return false;
}
