import { extname } from "node:path";
import { uniqBy } from "es-toolkit";
import { backlinksToFiles } from "../../brain/files/file-links.js";
import { findFile, findFiles } from "../../brain/files/find-file.js";
import type { Page } from "../../brain/page.js";
import { RequestError } from "../../platform/errors.js";
import { quote } from "../../platform/text.js";
import type { Context } from "../context.js";
import { fileField } from "../file-fields.js";
import { type Plain, toValue } from "../value.js";
import { findEach, underTest } from "./pages.js";
import { type Extent, pageRow, type RowKind } from "./row.js";

type Field = (file: Page, context: Context, backlinks: number) => Plain;

const FIELDS = new Map<string, Field>([
  ["type", ({ path }) => extname(path).slice(1).toLowerCase() || null],
  ["size", (file, context) => fileField("size", file.path, file, context)],
  ["created", (file, context) => fileField("created", file.path, file, context)],
  ["modified", (file, context) => fileField("modified", file.path, file, context)],
  ["backlinks", (_file, _context, backlinks) => backlinks],
]);

export const files: RowKind = {
  about: "A row for each file that is no page",
  noun: "file",
  columns: ["title", "type", "size", "modified", "backlinks"],
  fields: [...FIELDS.keys()],
  takesOf: "in place of under",
  async rows(extent, context) {
    const found = await filesIn(extent, context);
    const inbound = await backlinksToFiles(
      context.reader,
      found.map(({ path }) => path),
    );
    return found.map((file) => ({
      ...pageRow(file),
      fields: () => ({
        keys: () => FIELDS.keys(),
        get(name) {
          const read = FIELDS.get(name.replace(/^file\.(?=size$|backlinks$)/, ""));
          return read && toValue(read(file, context, inbound.get(file.path)?.length ?? 0));
        },
      }),
    }));
  },
};

async function filesIn({ of, under }: Extent, context: Context): Promise<Page[]> {
  const { reader, notes } = context;
  const { files } = reader;
  if (!files.isAllowed) notes.add("Files that are no pages are only for the policy's `fileReaders`.");
  if (of) {
    const found = await findEach(of, context, async (ref) => {
      const named = findFile(reader, ref);
      const matches = named ? [named.file] : findFiles(reader, ref, true)?.files;
      if (!matches) throw new RequestError(`There is no file ${quote(ref.name)}.`);
      return matches;
    });
    return uniqBy(found.flat(), ({ path }) => path).map((file) => files.outline(file));
  }
  const isUnder = underTest(reader, under);
  return [
    ...files.all().flatMap((file) => (isUnder(file.path) ? files.outline(file) : [])),
    ...reader.basePaths().flatMap((path) => (isUnder(path) && reader.base(path)) || []),
  ];
}
