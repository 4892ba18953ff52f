import { realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { attempt } from "es-toolkit";
import { Brain, type BrainOptions, type Snapshot } from "../brain/brain.js";
import type { Page } from "../brain/page.js";
import { unlessSystemError } from "../platform/errors.js";
import { LIMITS } from "../platform/limits.js";
import { brainPathOf } from "../platform/paths.js";

/** A file that is open in the editor, with its unsaved text. */
interface Document {
  readonly uri: string;
  readonly version: number;
  readonly text: string;
}

/** An open page or base, in the brain as it would be with every open document saved. */
export interface OpenPage {
  readonly workspace: Workspace;
  readonly document: Document;
  readonly snapshot: Snapshot;
  readonly page: Page;
}

/** A brain, and the documents of it that an editor has open. */
export class Workspace {
  readonly brain: Brain;
  /** The brain's folder as the editor names it, which may be through a symbolic link. */
  readonly #folder: string;
  readonly #documents = new Map<string, Document & { readonly path: string }>();

  constructor(folder: string, options: BrainOptions) {
    this.brain = new Brain(folder, { ...options, mayBeEmpty: true, savesCaches: false });
    this.#folder = resolve(folder);
  }

  get uris(): string[] {
    return [...this.#documents.keys()];
  }

  document(uri: string): Document | undefined {
    return this.#documents.get(uri);
  }

  keep(document: Document): void {
    const path = this.pathOf(document.uri);
    if (path !== undefined) this.#documents.set(document.uri, { ...document, path });
  }

  forget(uri: string): void {
    this.#documents.delete(uri);
  }

  /** The path in the brain. Undefined if the URI is outside it, or is not a `file:` URI. */
  pathOf(uri: string): string | undefined {
    const diskPath = diskPathOf(uri);
    return diskPath && brainPathOf(this.brain.root, inRealFolder(diskPath));
  }

  uriOf(path: string): string {
    for (const document of this.#documents.values()) if (document.path === path) return document.uri;
    const diskPath = this.brain.tree.files.get(path)?.diskPath;
    return pathToFileURL(join(this.#folder, diskPath ? relative(this.brain.root, diskPath) : path)).href;
  }

  /** The brain with the open documents laid over it. They are copied first, so later typing does not change it. */
  async snapshot(): Promise<Snapshot> {
    const documents = [...this.#documents.values()];
    const saved = await this.brain.snapshot();
    const unsaved = documents.filter(
      ({ path, text }) => text.length <= LIMITS.pageBytes && text !== pageIn(saved, path)?.stored,
    );
    return unsaved.length > 0 ? saved.overlay(new Map(unsaved.map(({ path, text }) => [path, text]))) : saved;
  }

  /** Undefined for a document that the brain would not serve. */
  async open(uri: string): Promise<OpenPage | undefined> {
    const document = this.#documents.get(uri);
    if (!document) return undefined;
    const snapshot = await this.snapshot();
    const page = pageIn(snapshot, document.path);
    return page && { workspace: this, document, snapshot, page };
  }
}

export function diskPathOf(uri: string): string | undefined {
  return attempt(() => fileURLToPath(uri))[1] ?? undefined;
}

function pageIn({ reader }: Snapshot, path: string): Page | undefined {
  return reader.page(path) ?? reader.base(path);
}

/** Resolves the symbolic links above a file. It, and the folders nearest to it, need not exist yet. */
function inRealFolder(diskPath: string): string {
  const folder = dirname(diskPath);
  if (folder === diskPath) return diskPath;
  const real = unlessSystemError(() => realpathSync.native(folder)) ?? inRealFolder(folder);
  return join(real, basename(diskPath));
}
