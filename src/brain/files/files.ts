import { once } from "es-toolkit";
import type { Sheet, Unread } from "../../formats/document.js";
import { gridOfSheet } from "../../formats/grid.js";
import type { Grid, Records } from "../../formats/records.js";
import { itemsAt } from "../../formats/tree.js";
import { RequestError } from "../../platform/errors.js";
import { statOf } from "../../platform/reloading.js";
import { nameKey, quote, quoteAll } from "../../platform/text.js";
import type { Access } from "../access.js";
import { makePage, type Page } from "../page.js";
import { type BrainFile, hasText, isData } from "./brain-file.js";
import { notReadError, searchNotes, unnamedDataNote } from "./file-notes.js";
import type { FileStore, FileText } from "./file-store.js";
import { asUnread, readBytes, readHeaders } from "./read-file.js";

export interface Searched {
  readonly pages: readonly Page[];
  /** Sentences on the files that are left out, or only partly in. */
  readonly notes: readonly string[];
}

/** A search waits for a data file up to this size, which is read in a few milliseconds. */
const SMALL_BYTES = 256 * 1024;

const gridsOfSheets = new WeakMap<Sheet, Grid>();

/** The files that are no pages, as one call sees them. For a caller who may not read files there are none. */
export class Files {
  readonly isAllowed: boolean;
  readonly #store: FileStore;
  readonly #access: Access;
  readonly #listed: () => ReadonlyMap<string, BrainFile>;
  /** What the call has read stays as it was. */
  readonly #texts = new Map<string, ReturnType<FileStore["awaitText"]>>();
  readonly #records = new Map<string, ReturnType<FileStore["records"]>>();

  constructor(store: FileStore, listed: () => ReadonlyMap<string, BrainFile>, access: Access) {
    this.isAllowed = access.readsFiles;
    this.#store = store;
    this.#listed = listed;
    this.#access = access;
  }

  /** In code-point order of path. */
  readonly all: () => readonly BrainFile[] = once(() =>
    this.isAllowed ? [...this.#listed().values()].filter(({ path }) => this.#access.canRead(path)) : [],
  );

  at(path: string): BrainFile | undefined {
    return this.isAllowed && this.#access.canRead(path) ? this.#listed().get(path) : undefined;
  }

  sizeOf(path: string): number | undefined {
    const file = this.at(path);
    return file && statOf(file.diskPath)?.size;
  }

  /** The file in the form of an empty page, with its name and dates. It is not read. */
  outline({ path, area, diskPath }: BrainFile): Page {
    const { mtimeMs: modifiedAt = 0, birthtimeMs } = statOf(diskPath) ?? {};
    return makePage({ path, area, modifiedAt, createdAt: birthtimeMs || modifiedAt }, new Uint8Array());
  }

  /** The file as Markdown. It waits for a document to be read. */
  async text(file: BrainFile): Promise<FileText> {
    if (!hasText(file)) throw notReadError(file);
    const reading = this.#texts.get(file.path) ?? this.#store.awaitText(file);
    this.#texts.set(file.path, reading);
    const text = await reading;
    if (text.kind === "unread") throw unreadError(file, text);
    return text;
  }

  /** Those of a sheet or a path of keys, or else all. Nothing for a document with no sheets, whose text has its tables. */
  async records(file: BrainFile, anchor: string): Promise<readonly Records[] | undefined> {
    try {
      if (!isData(file.format)) {
        const { sheets } = await this.text(file);
        return sheets && sheetsNamed(file, sheets, anchor).map(gridOf);
      }
      const reading = this.#records.get(file.path) ?? this.#store.records(file);
      this.#records.set(file.path, reading);
      const data = await reading;
      if ("roots" in data) return [itemsAt(data, anchor)];
      if (data.kind === "unread") throw unreadError(file, data);
      if (anchor) throw new RequestError(`${quote(file.path)} is one table, with no part ${quote(anchor)}.`);
      return [data];
    } catch (error) {
      throw unreadError(file, asUnread(error));
    }
  }

  /** The first of a data file's columns or keys, found without reading all of a large one. None if it has no clear ones. */
  async columnsOf(file: BrainFile): Promise<readonly string[]> {
    if (file.format === "csv") return readHeaders(file.diskPath).catch(() => []);
    if ((this.sizeOf(file.path) ?? 0) > SMALL_BYTES) return [];
    const [records] = (await this.records(file, "").catch(() => undefined)) ?? [];
    return Object.keys((records?.kind === "items" && records.items[0]?.fields) || {});
  }

  /** Exactly as stored, whatever the format. */
  bytes(file: BrainFile, limit: number): Promise<Buffer<ArrayBuffer>> {
    return readBytes(file.diskPath, limit).catch((error) => {
      throw unreadError(file, asUnread(error));
    });
  }

  /** The texts that a search covers. */
  readonly searched: () => Promise<Searched> = once(() => this.ready(this.all()));

  /** The texts of these files. A server answers with those that are ready, and goes on reading the rest. */
  async ready(files: readonly BrainFile[]): Promise<Searched> {
    const slots = files.filter(hasText).map((file) => this.#store.text(file));
    const awaited = slots.filter(
      ({ file, size }) => this.#store.options.isOneOff || (isData(file.format) && size <= SMALL_BYTES),
    );
    await this.#store.withProgress(Promise.all(awaited.map(({ promise }) => promise)));
    const pages = slots.flatMap(({ value }) => (value?.kind === "read" ? value.page : []));
    return { pages, notes: searchNotes(slots) };
  }

  /** Says that there are files which the `data` setting could name, and how. */
  unnamedDataNote(): string | undefined {
    return unnamedDataNote(this.all());
  }
}

function unreadError({ path }: BrainFile, { reason }: Unread): RequestError {
  return new RequestError(`${quote(path)} ${reason}.`);
}

function sheetsNamed({ path }: BrainFile, sheets: readonly Sheet[], name: string): readonly Sheet[] {
  if (name === "") return sheets;
  const sheet =
    sheets.find((one) => one.name === name) ?? sheets.find((one) => nameKey(one.name) === nameKey(name));
  if (sheet) return [sheet];
  const names = quoteAll(sheets.map((one) => one.name));
  throw new RequestError(`${quote(path)} has no sheet ${quote(name)}. It has ${names}.`);
}

/** A sheet with no clear header has a note and no rows, so that it does not fail the others. */
function gridOf(sheet: Sheet): Grid {
  let grid = gridsOfSheets.get(sheet);
  try {
    grid ??= gridOfSheet(sheet);
  } catch (error) {
    const notes = [`The sheet ${quote(sheet.name)} is left out, as it ${asUnread(error).reason}.`];
    grid = { kind: "grid", sheet: sheet.name, headers: [], rows: [], lines: [], notes };
  }
  gridsOfSheets.set(sheet, grid);
  return grid;
}
