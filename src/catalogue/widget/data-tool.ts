import { createHash } from "node:crypto";
import type { Snapshot } from "../../brain/brain.js";
import { RequestError } from "../../platform/errors.js";
import type { DataPart } from "../../screens/shapes.js";
import { toolboxOf } from "../../tools/toolbox.js";
import { type CallContext, defineTool, type ToolSource } from "../catalogue-tool.js";
import { type DataRequest, dataRequest } from "./data-request.js";
import type { Recent } from "./recent.js";

export const DATA_TOOL = "widget_data";

/** Even with every character escaped, a part stays under the 150,000 that Claude's apps pass on. */
const PART_CHARACTERS = 64_000;

const OUTLINE = {
  name: DATA_TOOL,
  title: "Widget data",
  description: "For the widget only. Do not call it.",
  args: dataRequest,
};

/** Some hosts strip all but the text from a result, so the widget fetches its data as the text of this tool. */
export function widgetTools(recent: Recent): ToolSource {
  const tool = defineTool(
    OUTLINE,
    async (request, { snapshot }) =>
      JSON.stringify(await partFor(request, snapshot, recent).catch(forPeople)),
    { _meta: { ui: { visibility: ["app"] } } },
  );
  return {
    list: (context) => (offersWidget(context) ? [tool] : []),
    // A widget that is already open can call it though it is no longer listed.
    find: (name) => (name === DATA_TOOL ? tool : undefined),
    choicesOf: ({ showsWidgets }) => (showsWidgets ? ["widgets"] : []),
  };
}

/** Where the client says that it shows widgets, or a tool page asks for one. */
export function offersWidget({ connection, snapshot }: CallContext): boolean {
  return connection.showsWidgets || toolboxOf(snapshot).tools.some(({ widget }) => widget);
}

function forPeople(error: unknown): never {
  throw error instanceof RequestError ? new RequestError(error.forPeople) : error;
}

async function partFor(request: DataRequest, snapshot: Snapshot, recent: Recent): Promise<DataPart> {
  const { part = 0, digest: wanted = "" } = request;
  const { screenFor } = await import("./screen-for.js");
  const kept = recent.screen(snapshot, wanted);
  const json = kept ?? JSON.stringify(await screenFor(request, snapshot, recent));
  const digest = kept ? wanted : createHash("sha256").update(json).digest("base64url");
  const parts = Math.ceil(json.length / PART_CHARACTERS);
  if (parts > 1) recent.keepScreen(snapshot, digest, json);
  return { digest, parts, json: json.slice(part * PART_CHARACTERS, (part + 1) * PART_CHARACTERS) };
}
