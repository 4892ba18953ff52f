import { createHash } from "node:crypto";
import * as z from "zod";
import { text } from "../../ops/shared-arguments.js";
import { RequestError } from "../../platform/errors.js";
import type { DataPart } from "../../screens/shapes.js";
import { toolboxOf } from "../../tools/toolbox.js";
import { type CallContext, defineTool, type ToolSource } from "../catalogue-tool.js";

export const DATA_TOOL = "widget_data";

/** Even with every character escaped, a part stays under the 150,000 that Claude's apps pass on. */
const PART_CHARACTERS = 64_000;

const args = z.strictObject({
  tool: text.optional(),
  arguments: z.looseObject({}).optional(),
  /** What the model got. */
  text: text.optional(),
  /** Asks for a new run, of arguments as a person typed them. */
  fresh: z.boolean().optional(),
  page: text.optional(),
  /** Where to open that page. */
  at: z.looseObject({}).optional(),
  /** Asks for these in place of the screen. */
  subtotals: z.looseObject({}).optional(),
  part: z.int().min(0).optional(),
  /** That of the first part, to get another of the same screen. */
  digest: text.optional(),
});

type Request = z.output<typeof args>;

// Some hosts strip all but the text from a result, so the widget fetches its data as text.
const widgetData = defineTool(
  { name: DATA_TOOL, title: "Widget data", description: "For the widget only. Do not call it.", args },
  async (request, context) => JSON.stringify(await partFor(request, context).catch(forPeople)),
  { _meta: { ui: { visibility: ["app"] } } },
);

/** Listed only beside a tool that opens the widget. A widget that is already open can still call it. */
export const widgetTools: ToolSource = {
  list: (context) => (offersWidget(context) ? [widgetData] : []),
  find: (name) => (name === widgetData.definition.name ? widgetData : undefined),
  choicesOf: ({ showsWidgets }) => (showsWidgets ? ["widgets"] : []),
};

/** Where the client says that it shows widgets, or a tool page asks for one. */
export function offersWidget({ connection, snapshot }: CallContext): boolean {
  return connection.showsWidgets || toolboxOf(snapshot).tools.some(({ widget }) => widget);
}

function forPeople(error: unknown): never {
  throw error instanceof RequestError ? new RequestError(error.forPeople) : error;
}

async function partFor(request: Request, context: CallContext): Promise<DataPart> {
  const { part = 0, digest: wanted = "" } = request;
  const { snapshot, recent } = context;
  const { screenFor } = await import("./screen-for.js");
  const kept = recent.screen(snapshot, wanted);
  const json = kept ?? JSON.stringify(await screenFor(request, context));
  const digest = kept ? wanted : createHash("sha256").update(json).digest("base64url");
  const parts = Math.ceil(json.length / PART_CHARACTERS);
  if (parts > 1) recent.keepScreen(snapshot, digest, json);
  return { digest, parts, json: json.slice(part * PART_CHARACTERS, (part + 1) * PART_CHARACTERS) };
}
