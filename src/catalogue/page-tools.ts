import { renderRun } from "../tools/render-run.js";
import { runTool } from "../tools/run-tool.js";
import type { Tool } from "../tools/tool.js";
import { TOOL_PREFIX } from "../tools/tool-name.js";
import { findTool, toolboxOf } from "../tools/toolbox.js";
import { answerOfRun } from "./answer.js";
import { type CatalogueTool, definitionOf, type ToolSource } from "./catalogue-tool.js";
import { widgetMeta } from "./widget/resource.js";

function offer(tool: Tool): CatalogueTool {
  return {
    definition: definitionOf(tool, tool.widget ? { _meta: widgetMeta(tool.name) } : {}),
    call: async (given, { snapshot, recent }) => {
      const run = await runTool(snapshot.reader, tool, given);
      const text = renderRun(run);
      if (tool.widget) recent.keepResult(snapshot, { tool: tool.name, given, text }, run);
      return answerOfRun(text, run);
    },
  };
}

export const pageTools: ToolSource = {
  list: ({ snapshot }) => toolboxOf(snapshot).tools.map(offer),
  find: (name, { snapshot }) => (name.startsWith(TOOL_PREFIX) ? offer(findTool(snapshot, name)) : undefined),
};
