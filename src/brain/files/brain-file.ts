import { type DataFormat, dataFormatOf } from "../../formats/data.js";
import { documentKindOf, isReadByDefault } from "../../formats/kinds.js";
import type { PageFile } from "../folder/scan.js";
import type { Layout } from "../layout.js";

type Format = DataFormat | "document" | "picture";

/** A file in a content root that is neither a page nor a base. */
export interface BrainFile extends PageFile {
  /** None if it is not read. */
  readonly format: Format | undefined;
}

const PICTURE = /\.(png|jpe?g|gif|webp)$/i;

export function brainFileOf(file: PageFile, layout: Layout): BrainFile {
  return { ...file, format: formatIn(layout, file.path) };
}

/** The format by which a file at this path is read, if it is. */
export function formatIn(layout: Layout, path: string): Format | undefined {
  return needsNaming(path) && !layout.isData(path) ? undefined : formatOf(path);
}

/** The format that a file of this name has, whether or not it is read. */
export function formatOf(path: string): Format | undefined {
  if (PICTURE.test(path)) return "picture";
  return documentKindOf(path) ? "document" : dataFormatOf(path);
}

/** Such files hold settings and secrets as often as knowledge, so they are read only where `data` names them. */
export function needsNaming(path: string): boolean {
  const kind = documentKindOf(path);
  return kind ? !isReadByDefault(kind) : isTree(dataFormatOf(path));
}

export function isTree(format: Format | undefined): boolean {
  return format === "yaml" || format === "json";
}

export function isData(format: Format | undefined): format is DataFormat {
  return format === "csv" || isTree(format);
}

export function hasText({ format }: Pick<BrainFile, "format">): boolean {
  return format !== undefined && format !== "picture";
}
