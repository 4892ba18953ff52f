import { runTool } from "../tools/run-tool.js";
import type { Tool } from "../tools/tool.js";
import { TOOL_PREFIX } from "../tools/tool-name.js";
import { findTool, toolboxOf } from "../tools/toolbox.js";
import { answerOfRun } from "./answer.js";
import { type Callable, definitionOf, type ToolSource } from "./catalogue-tool.js";
import { widgetMeta } from "./widget/resource.js";

function callOf(tool: Tool): Callable["call"] {
  return async (given, { snapshot }) => {
    const run = await runTool(snapshot.reader, tool, given);
    return { ...answerOfRun(run), ...(tool.widget && { forWidget: run }) };
  };
}

export const pageTools: ToolSource = {
  list: ({ snapshot }) =>
    toolboxOf(snapshot).tools.map((tool) => ({
      definition: definitionOf(tool, tool.widget ? { _meta: widgetMeta(tool.name) } : {}),
      call: callOf(tool),
    })),
  find: (name, { snapshot }) =>
    name.startsWith(TOOL_PREFIX) ? { call: callOf(findTool(snapshot, name)) } : undefined,
};
