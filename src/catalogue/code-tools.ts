import * as z from "zod";
import type { PageWriter } from "../authoring/page-writer.js";
import type { Brain } from "../brain/brain.js";
import { withinResultLimit } from "../code-tools/display.js";
import type { CodeToolHost } from "../code-tools/host.js";
import { GROUPS, type Group, type Manifest } from "../code-tools/manifest.js";
import type { CallSite } from "../code-tools/runner.js";
import { text } from "../ops/shared-arguments.js";
import { plural, shorten } from "../platform/text.js";
import {
  type Callable,
  type CallContext,
  type CatalogueTool,
  type Connection,
  defineTool,
  type ToolDefinition,
  type ToolSource,
} from "./catalogue-tool.js";

interface CodeToolOptions {
  readonly brain: Brain;
  readonly writer: PageWriter | undefined;
  readonly listsAll: boolean;
}

/** Nothing is known of what a code tool does, so the worst is assumed. */
const WORST_CASE: ToolDefinition["annotations"] = {
  readOnlyHint: false,
  destructiveHint: true,
  idempotentHint: false,
  openWorldHint: true,
};
const OVERVIEW_CHARACTERS = 1_500;

/** The code tools as a client sees them: the core group at first, and the others on request. */
export class CodeToolSource implements ToolSource {
  readonly #host: CodeToolHost;
  readonly #options: CodeToolOptions;
  readonly #groups = new WeakMap<Connection, Set<Group>>();
  readonly #listeners = new Set<(connection: Connection) => void>();
  readonly #runCodeTool = defineTool(
    {
      name: "run_code_tool",
      title: "Run a code tool",
      description:
        "Run a code tool by name, even one that is not in your list. get_more_tools gives their definitions.",
      args: z.strictObject({ name: text, arguments: z.looseObject({}).optional() }),
    },
    ({ name, arguments: given = {} }, context) => this.#host.call(name, given, this.#siteOf(context)),
    { annotations: WORST_CASE },
  );

  constructor(host: CodeToolHost, options: CodeToolOptions) {
    this.#host = host;
    this.#options = options;
  }

  async list({ snapshot, connection }: CallContext): Promise<CatalogueTool[]> {
    if (!snapshot.access.usesCodeTools) return [];
    const manifests = await this.#offered();
    const groups = this.#groupsOf(connection);
    const listed = manifests.filter(({ group }) => groups.has(group));
    return [
      this.#getMoreTools(manifests),
      this.#runCodeTool,
      ...listed.map((manifest) => this.#offer(manifest)),
    ];
  }

  /** A tool can be called before its group is listed, and one that cannot run says why. */
  async find(name: string, { snapshot }: CallContext): Promise<Callable | undefined> {
    if (!snapshot.access.usesCodeTools) return undefined;
    if (name === this.#runCodeTool.definition.name) return this.#runCodeTool;
    if (name === "get_more_tools") return this.#getMoreTools(await this.#offered());
    const tool = await this.#host.lookUp(name);
    return tool && { call: (args, context) => tool.call(args, this.#siteOf(context)) };
  }

  choicesOf(connection: Connection): Group[] {
    return GROUPS.filter((group) => this.#groupsOf(connection).has(group));
  }

  onChange(listener: (connection?: Connection) => void): () => void {
    const stopWatching = this.#host.onChange(listener);
    this.#listeners.add(listener);
    return () => {
      this.#listeners.delete(listener);
      stopWatching();
    };
  }

  /**
   * A tool that lacks a setting is offered too, since its error says what to set. One that is still loading is
   * described by its last manifest.
   */
  async #offered(): Promise<Manifest[]> {
    return (await this.#host.listPromptly()).flatMap(({ status, isLoading, manifest }) =>
      manifest && (isLoading || status === "loaded" || status === "missing config") ? manifest : [],
    );
  }

  #offer({ name, displayName, description, schema }: Manifest): CatalogueTool {
    return {
      definition: { name, title: displayName, description, inputSchema: schema, annotations: WORST_CASE },
      call: (args, context) => this.#host.call(name, args, this.#siteOf(context)),
    };
  }

  #siteOf({ snapshot: { caller }, signal, progress, sample }: CallContext): CallSite {
    const { brain, writer } = this.#options;
    return { brain, writer, caller, signal, progress, sample };
  }

  #getMoreTools(manifests: readonly Manifest[]): CatalogueTool {
    const inGroup = (wanted: Group): Manifest[] => manifests.filter(({ group }) => group === wanted);
    const groups = GROUPS.flatMap((group) => {
      const names = inGroup(group).map(({ name }) => name);
      return names.length > 0 ? `${group} (${names.join(", ")})` : [];
    });
    const overview = shorten(`Groups with tools: ${groups.join("; ") || "none"}.`, OVERVIEW_CHARACTERS);
    return defineTool(
      {
        name: "get_more_tools",
        title: "Get more tools",
        description: `Add a group of the operator's code tools to your list, and return their definitions. ${overview}`,
        args: z.strictObject({ group: z.enum(GROUPS) }),
      },
      async ({ group }, { connection }) => {
        this.#groupsOf(connection).add(group);
        for (const listener of this.#listeners) listener(connection);
        const definitions = inGroup(group).map(({ name, description, schema }) =>
          JSON.stringify({ name, description, inputSchema: schema }),
        );
        if (definitions.length === 0) return `The group ${group} has no tools. ${overview}`;
        const lead = `The group ${group} has ${plural(definitions.length, "tool")}. Call one by its name, or through run_code_tool if your list does not show it.`;
        return withinResultLimit([lead, ...definitions].join("\n\n"));
      },
    );
  }

  #groupsOf(connection: Connection): Set<Group> {
    // Without a session, nothing could remember which groups a client has asked for.
    const listsAll = this.#options.listsAll || connection.isSessionless;
    const groups = this.#groups.get(connection) ?? new Set<Group>(listsAll ? GROUPS : ["core"]);
    this.#groups.set(connection, groups);
    return groups;
  }
}
