import { renderRun } from "../tools/render-run.js";
import { runTool } from "../tools/run-tool.js";
import type { Tool } from "../tools/tool.js";
import { TOOL_PREFIX } from "../tools/tool-name.js";
import { findTool, toolboxOf } from "../tools/toolbox.js";
import { type CatalogueTool, definitionOf, type ToolSource } from "./catalogue-tool.js";
import { widgetMeta } from "./widget/resource.js";

function offer(tool: Tool): CatalogueTool {
  return {
    definition: definitionOf(tool, tool.widget ? { _meta: widgetMeta(tool.name) } : {}),
    call: async (given, { visit }) => renderRun(await runTool(visit.reader, tool, given)),
  };
}

export const pageTools: ToolSource = {
  list: ({ visit }) => toolboxOf(visit).tools.map(offer),
  find: (name, { visit }) => (name.startsWith(TOOL_PREFIX) ? offer(findTool(visit, name)) : undefined),
};
