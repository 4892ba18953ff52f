import { once } from "es-toolkit";
import type { Committed } from "../history/committed.js";
import type { History } from "../history/history.js";
import type { Present } from "../history/work-tree.js";
import type { Day } from "../parser/dates.js";
import { textAt } from "../parser/yaml-fields.js";
import { Budget } from "../platform/budget.js";
import { isBaseName, isPageName, isWithin } from "../platform/paths.js";
import { nameKey } from "../platform/text.js";
import type { Search } from "../search/document.js";
import type { Matches } from "../search/matches.js";
import type { Access } from "./access.js";
import { type BrainFile, formatOf } from "./files/brain-file.js";
import { Files } from "./files/files.js";
import { presentFiles } from "./files/present-files.js";
import { OtherFiles } from "./folder/other-files.js";
import type { OtherListing } from "./folder/other-listing.js";
import type { Indexes } from "./indexes.js";
import type { Layout } from "./layout.js";
import { LeftOut } from "./left-out.js";
import { headingFor } from "./links/anchors.js";
import type { LinkGraph } from "./links/link-graph.js";
import type { NameIndex } from "./links/name-index.js";
import type { Page } from "./page.js";
import type { Scope, VisiblePages } from "./scope.js";
import { type SkillFolder, skillFoldersIn } from "./skill-folders.js";
import type { BrainState } from "./state.js";
import { otherFilesNote, unreadableNote } from "./unread.js";

/** What the readers of one snapshot have in common. */
export interface Moment {
  readonly indexes: Indexes;
  readonly state: BrainState;
  readonly others: OtherListing;
  readonly today: Day;
  /** Gives the same commits each time. */
  history(): Promise<Committed>;
}

/**
 * One state of a brain as one caller sees it. A hidden page does not exist here, and nothing here can write.
 * The methods that return a promise wait for an index; the others answer at once.
 */
export class Reader {
  /** Each call has a reader of its own, so the work that it may do and the time of its start are kept here. */
  readonly budget: Budget = new Budget();
  readonly now: number = Date.now();
  readonly today: Day;
  readonly layout: Layout;
  /** The files among the pages: data files, documents, pictures and those that are not read. */
  readonly files: Files;
  readonly #moment: Moment;
  readonly #state: BrainState;
  readonly #scope: Scope;
  readonly #access: Access;

  constructor(moment: Moment, scope: Scope, access: Access) {
    this.today = moment.today;
    this.layout = moment.state.listing.layout;
    this.files = new Files(moment.indexes.files, () => this.#allFiles(), access);
    this.#moment = moment;
    this.#state = moment.state;
    this.#scope = scope;
    this.#access = access;
  }

  /** The same reader on another day. */
  on(today: Day): Reader {
    return new Reader({ ...this.#moment, today }, this.#scope, this.#access);
  }

  /** The paths of all pages, in code-point order. The list is the same object until a page comes or goes. */
  paths(): readonly string[] {
    return this.#scope.pathsIn(this.#state.listing);
  }

  /** The page at exactly this path. */
  page(path: string): Page | undefined {
    return isBaseName(path) ? undefined : this.#read(path);
  }

  /** The pages at these paths, read without holding up other calls. A slow or very large one makes `page` do that. */
  async load(paths: readonly string[]): Promise<Page[]> {
    const files = paths.flatMap((path) => (isBaseName(path) ? [] : (this.#state.listing.fileAt(path) ?? [])));
    return this.#state.load(files.filter(this.#scope.isVisible));
  }

  /** The paths of all `.base` files, in code-point order. */
  basePaths(): string[] {
    return this.#state.listing.bases.filter(this.#scope.isVisible).map(({ path }) => path);
  }

  /** The `.base` file at exactly this path. It has a page's text, times and size, and no fields or links. */
  base(path: string): Page | undefined {
    return isBaseName(path) ? this.#read(path) : undefined;
  }

  isToolPage({ path, fields }: Page): boolean {
    return (
      isPageName(path) &&
      this.#state.listing.isToolPath(path) &&
      !/^(false|no|off)$/i.test(textAt(fields, "tool") ?? "")
    );
  }

  /** A tool page with a description or a block. One with neither may be an ordinary note, so it is found as one too. */
  isDeclaredTool(page: Page): boolean {
    return (
      this.hasToolBlock(page) || (this.isToolPage(page) && textAt(page.fields, "description") !== undefined)
    );
  }

  hasToolBlock(page: Page): boolean {
    return this.isToolPage(page) && page.fences.some(({ language }) => language === "tool");
  }

  /** In code-point order of path. Each is read only when the iteration reaches it. */
  *toolPages(): Generator<Page> {
    for (const { path } of this.#state.listing.inToolFolders) {
      const page = this.#read(path);
      if (page && this.isToolPage(page)) yield page;
    }
  }

  /** In code-point order of path. The list is the same object until a page changes. */
  async pages(): Promise<readonly Page[]> {
    return (await this.#visible()).pages;
  }

  async names(): Promise<NameIndex> {
    return (await this.#visible()).names;
  }

  /** The pages with one of these keys among their file name, title and aliases. */
  async named(keys: readonly string[]): Promise<Page[]> {
    return (await this.names()).named(keys);
  }

  async links(): Promise<LinkGraph> {
    return (await this.#visible()).links;
  }

  /** A sentence for any result that draws on all pages, if some of them could not be read. */
  async unreadableNote(): Promise<string | undefined> {
    return unreadableNote(await this.unreadablePages(), this.leftOut().unreadableFolders());
  }

  async unreadablePages(): Promise<readonly Page[]> {
    return (await this.#visible()).unreadable();
  }

  leftOut(): LeftOut {
    return new LeftOut(this.#moment.indexes.tree, this.layout, this.#moment.others, this.#access);
  }

  /** The files among the pages that are not ignored and are no pages or bases, in code-point order. */
  otherPaths(): readonly string[] {
    return this.#scope.otherPathsAmong(this.#moment.others.paths);
  }

  /** A sentence that counts the documents that are not read, if there are many of a kind. */
  otherFilesNote(): string | undefined {
    return otherFilesNote(
      this.otherPaths().filter((path) => !this.files.at(path) || !formatOf(path)),
      this.files.isAllowed,
    );
  }

  otherFiles(): OtherFiles {
    return new OtherFiles(this.#moment.indexes.tree, this.#state, this.#access);
  }

  /** The folders with a SKILL.md, as far as this caller may read all that is in them. */
  readonly skillFolders: () => readonly SkillFolder[] = once(() =>
    skillFoldersIn(this.#moment.indexes.tree, this.#state.listing, this.#access),
  );

  /** Dates, authors and past versions, as far as this caller may see them. */
  readonly history: () => Promise<History> = once(async () => {
    const { indexes, state, others } = this.#moment;
    const { listing } = state;
    const present: Present = {
      state,
      listing,
      paths: () => listing.pages.map(({ path }) => path),
      has: (path) => listing.fileAt(path) !== undefined,
      page: (path) => {
        const file = listing.fileAt(path);
        return file && state.read(file);
      },
      load: (paths) =>
        paths ? state.load(paths.flatMap((path) => listing.fileAt(path) ?? [])) : indexes.pagesIn(state),
      isPagePath: (path) =>
        indexes.tree.fileFor(path) !== undefined &&
        !others.unreadableFolders.some((folder) => isWithin(folder, path)),
    };
    const files = presentFiles(indexes.tree, others, () => this.#allFiles());
    return (await this.#moment.history()).seenBy(this.#access, present, files, this.layout.settings.timeZone);
  });

  /** Lets the search index load while a call that is going to search does other things. */
  expectSearch(): void {
    this.#moment.indexes.startSearch();
  }

  /** Text alone is searched by words. */
  async search(search: string | Search<Page>): Promise<Matches<Page>> {
    const { indexes } = this.#moment;
    indexes.startSearch();
    const [{ names, links }, searched] = await Promise.all([this.#visible(), this.files.searched()]);
    const own = new Map(searched.pages.map((page) => [page.path, page]));
    // All callers share the index, so it keeps the texts that this one does not see.
    const texts = indexes.files
      .heldPages(this.#allFiles().values())
      .map((text) => own.get(text.path) ?? text);
    const isVisible = (page: Page): boolean =>
      isPageName(page.path) ? this.#scope.isVisible(page) : own.has(page.path);
    const asked = typeof search === "string" ? { wordings: [search] } : search;
    const keys = "wordings" in asked ? asked.wordings.slice(0, 1).map(nameKey) : [];
    return indexes.search(asked, {
      documents: indexes.corpusOf(await indexes.pagesIn(this.#state), texts),
      isVisible: this.#scope.seesAll && own.size === texts.length ? undefined : isVisible,
      named: [...names.named(keys), ...searched.pages.filter(({ title }) => keys.includes(nameKey(title)))],
      isDemoted: await this.#scope.exclusionTest(this.layout),
      linksIn: (page, isWanted) =>
        page.links.flatMap((link) => {
          const target = isWanted(link.label) && links.targetsOf(link, page)[0];
          return target ? { label: link.label, target } : [];
        }),
      backlinksOf: links.backlinksOf,
      headingFor,
    });
  }

  #allFiles(): ReadonlyMap<string, BrainFile> {
    return this.#moment.indexes.files.filesIn(this.#moment.others, this.layout);
  }

  #read(path: string): Page | undefined {
    const file = this.#state.listing.fileAt(path);
    return file && this.#scope.isVisible(file) ? this.#state.read(file) : undefined;
  }

  async #visible(): Promise<VisiblePages> {
    const { indexes } = this.#moment;
    const all = await indexes.pagesIn(this.#state);
    return this.#scope.among(all, this.layout, () => indexes.namesIn(this.#state, all));
  }
}
