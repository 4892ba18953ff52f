import { describeBehind, watchSync } from "../authoring/git/behind.js";
import type { PageWriter } from "../authoring/page-writer.js";
import type { Brain, Snapshot } from "../brain/brain.js";
import { RequestError, type Warn } from "../platform/errors.js";
import { didYouMean, endWith } from "../platform/suggest.js";
import { quote } from "../platform/text.js";
import type { Answer } from "./answer.js";
import { readTools } from "./built-in/read-tools.js";
import { WRITE_TOOL_NAMES, writeTools } from "./built-in/write-tools.js";
import type {
  Callable,
  CallContext,
  CallOptions,
  Connection,
  ToolDefinition,
  ToolSource,
} from "./catalogue-tool.js";
import { Notices } from "./notices.js";
import { pageTools } from "./page-tools.js";
import { DATA_TOOL, widgetTools } from "./widget/data-tool.js";
import { Recent } from "./widget/recent.js";

interface CatalogueOptions {
  /** Given only when the operator allows writes. */
  readonly writer?: PageWriter | undefined;
  readonly moreTools?: readonly ToolSource[];
  readonly warn?: Warn;
}

interface ToolResult extends Pick<Answer, "text" | "pictures"> {
  readonly isError: boolean;
}

export const INSTRUCTIONS = `This server is a team's knowledge base: a folder of Markdown pages, documents and data files, called its brain.
Tools named tool_* are the team's own procedures. Prefer one when it fits the request, and follow the instructions that it returns.
To count, total or tabulate over pages, tables or data files, use query_pages. To say what changed, and who changed it, use list_changes.
Otherwise, find pages with search_pages (words, or a pattern for exact lines) or list_pages (a folder, a date, front matter), read them with read_page, and see what refers to them with find_inbound_links. Every link in a list is a path that read_page accepts. Name the pages that you rely on.
run_tool lists the page tools and runs any of them, even one added since you connected.
The team may also keep skills, each a SKILL.md. If your client lists none, query_pages with no arguments names them.
To make or change a tool, call check_tool with no source for the guide, then with your draft.`;

/** The tools on offer, the same behind MCP, the command line, the studio and the library. */
export class Catalogue {
  readonly brain: Brain;
  readonly allowsWrites: boolean;
  /** If the brain lacks commits that `sync` could not pull, the time when that began. */
  readonly behindSince: () => Promise<string | undefined>;
  readonly notices: Notices = new Notices(this);
  readonly #recent = new Recent();
  readonly #sources: readonly ToolSource[];

  constructor(brain: Brain, { writer, moreTools = [], warn = () => undefined }: CatalogueOptions = {}) {
    this.brain = brain;
    this.allowsWrites = writer !== undefined;
    this.behindSince = watchSync(brain, warn);
    this.#sources = [
      readTools,
      ...(writer ? [writeTools(brain, writer)] : []),
      pageTools,
      widgetTools(this.#recent),
      ...moreTools,
    ];
  }

  async listTools(connection: Connection, given?: Snapshot): Promise<ToolDefinition[]> {
    const snapshot = given ?? (await this.brain.snapshotForLists(connection.caller));
    const lists = await Promise.all(this.#sources.map((source) => source.list({ connection, snapshot })));
    return lists.flat().map(({ definition }) => definition);
  }

  async callTool(
    connection: Connection,
    name: string,
    args: Readonly<Record<string, unknown>>,
    options: CallOptions = {},
  ): Promise<ToolResult> {
    const stopReporting = this.brain.onProgress(({ message, percent }) =>
      options.progress?.(`${message}: ${percent}%`),
    );
    let isOnOffer = true;
    try {
      const snapshot = await this.brain.snapshot(connection.caller);
      const context = { ...options, connection, snapshot };
      const tool = await this.#find(name, context).catch((error: unknown) => {
        isOnOffer = false;
        throw error;
      });
      const answer = await tool.call(args, context);
      const { hits, forWidget, ...content }: Answer = typeof answer === "string" ? { text: answer } : answer;
      const text = name === DATA_TOOL ? content.text : await this.withSyncNote(content.text);
      options.onHits?.(hits);
      if (forWidget) this.#recent.keepResult(snapshot, { tool: name, given: args, text }, forWidget);
      return { ...content, text, isError: false };
    } catch (error) {
      if (error instanceof RequestError && (isOnOffer || !options.throwsIfUnknown))
        return { text: await this.withSyncNote(error.message), isError: true };
      throw error;
    } finally {
      stopReporting();
    }
  }

  /** Adds a warning while the brain lacks commits that `sync` could not pull. */
  async withSyncNote(text: string): Promise<string> {
    const since = await this.behindSince();
    return since ? `${text}\n\n${describeBehind(since)}` : text;
  }

  /** The options by which this client's tools differ from those of others with the same access. */
  choicesOf(connection: Connection): string[] {
    return this.#sources.flatMap((source) => source.choicesOf?.(connection) ?? []);
  }

  /** Calls `listener` when what is on offer may have changed: for one client, or for all. Returns a way to stop. */
  onChange(listener: (connection?: Connection) => void): () => void {
    const stops = this.#sources.flatMap((source) => source.onChange?.(listener) ?? []);
    stops.push(this.brain.onChange(listener));
    return () => {
      for (const stop of stops) stop();
    };
  }

  async #find(name: string, context: CallContext): Promise<Callable> {
    for (const source of this.#sources) {
      const tool = source.find
        ? await source.find(name, context)
        : (await source.list(context)).find(({ definition }) => definition.name === name);
      if (tool) return tool;
    }
    if (WRITE_TOOL_NAMES.includes(name))
      throw new RequestError(
        `There is no tool ${quote(name)} here: it needs \`--allow-write\`, and a caller who may write.`,
      );
    const names = (await this.listTools(context.connection, context.snapshot)).map((tool) => tool.name);
    const hint = didYouMean(name, names) ?? didYouMean(`tool_${name}`, names);
    throw new RequestError(`There is no tool ${quote(name)}${endWith(hint)}`);
  }
}
