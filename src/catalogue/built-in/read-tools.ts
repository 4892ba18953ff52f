import * as z from "zod";
import { guideTo } from "../../authoring/guide.js";
import { guideOn, TOPICS } from "../../authoring/guide-topics.js";
import { OPS } from "../../ops/all-ops.js";
import { overviewOf } from "../../ops/overview.js";
import { queryArguments, queryPages } from "../../ops/query-pages.js";
import { pageFilters, text } from "../../ops/shared-arguments.js";
import { LIMITS } from "../../platform/limits.js";
import { describeToolbox } from "../../tools/describe-tools.js";
import { runTool } from "../../tools/run-tool.js";
import { findTool, toolboxOf } from "../../tools/toolbox.js";
import { checkDraft } from "../../validate/check-draft.js";
import { formatBrief } from "../../validate/formats/brief.js";
import { summarize } from "../../validate/report.js";
import { validate } from "../../validate/validate.js";
import { answerOf, answerOfRun, textOf } from "../answer.js";
import { type CatalogueTool, defineTool, type ToolSource } from "../catalogue-tool.js";
import { offersWidget } from "../widget/data-tool.js";
import { QUERY_TOOL, widgetMeta } from "../widget/resource.js";

const toolArguments = z.looseObject({}).optional();

const reads = OPS.map((op) =>
  defineTool(op, async (args, { snapshot }) => {
    const result = await op.run(snapshot.reader, args);
    return answerOf(textOf(result), [{ op, result }]);
  }),
);

const queryTool = defineTool(
  {
    name: QUERY_TOOL,
    title: "Query pages",
    description:
      "Filter, compute, group and total in one call: pages, tasks, sections, changes, or rows of tables and data files. With no arguments, returns the brain's folders, fields and tags, and how to ask.",
    args: queryArguments,
  },
  async (args, context) => {
    const { reader } = context.snapshot;
    const result = await queryPages(reader, args);
    if (!result) return overviewOf(reader);
    return { text: textOf(result), ...(offersWidget(context) && { forWidget: result }) };
  },
);

const validateTool = defineTool(
  {
    name: "validate",
    title: "Validate the brain",
    description:
      "Check the tool pages, views, links and front matter. Returns what is wrong, where, and a hint, errors first.",
    args: z.strictObject({ prefix: pageFilters.prefix }),
  },
  async ({ prefix }, { snapshot }) => {
    const report = await validate(snapshot, prefix);
    return `${summarize(report)}\n\n${formatBrief(report.diagnostics, LIMITS.resultBytes - 200)}`.trimEnd();
  },
);

const runPageTool = defineTool(
  {
    name: "run_tool",
    title: "Run a page tool",
    description:
      "Run one of the team's page tools by name, even one added since you connected. With no name, list them with their inputs.",
    args: z.strictObject({
      name: text.optional().describe("Such as tool_weekly_digest"),
      arguments: toolArguments,
    }),
  },
  async ({ name, arguments: given = {} }, { snapshot }) => {
    if (!name) return describeToolbox(toolboxOf(snapshot));
    return answerOfRun(await runTool(snapshot.reader, findTool(snapshot, name), given));
  },
);

const checkTool = defineTool(
  {
    name: "check_tool",
    title: "Check a draft tool",
    description:
      "Use this to make or change a page tool. With no source, returns a short guide to the language. With a draft, compiles it and runs it without saving.",
    args: z.strictObject({
      source: z.string().max(LIMITS.pageBytes).optional().describe("The whole page, with its front matter"),
      path: text.optional().describe("Where it would be saved, which gives its name"),
      arguments: toolArguments.describe("Values for the trial run"),
      topic: z.enum(TOPICS).optional().describe("With no source, a further part of the guide"),
    }),
  },
  async ({ source, topic, ...draft }, { snapshot }) => {
    if (source) return checkDraft(snapshot, { source, ...draft });
    return topic ? guideOn(topic) : guideTo(snapshot);
  },
);

/** The tools that every caller has. None of them changes anything. */
export const READ_TOOLS: readonly CatalogueTool[] = [
  ...reads,
  queryTool,
  validateTool,
  runPageTool,
  checkTool,
];

const queryWithWidget = {
  ...queryTool,
  definition: { ...queryTool.definition, _meta: widgetMeta(QUERY_TOOL) },
};

export const readTools: ToolSource = {
  list: (context) =>
    READ_TOOLS.map((tool) => (tool === queryTool && offersWidget(context) ? queryWithWidget : tool)),
  find: (name) => READ_TOOLS.find(({ definition }) => definition.name === name),
};
