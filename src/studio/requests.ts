import { once } from "es-toolkit";
import * as z from "zod";
import type { Brain, Snapshot } from "../brain/brain.js";
import type { CodeToolHost } from "../code-tools/host.js";
import { checkArguments } from "../ops/arguments.js";
import { listChanges } from "../ops/list-changes.js";
import { listPages } from "../ops/list-pages.js";
import { searchPages } from "../ops/search-pages.js";
import { text } from "../ops/shared-arguments.js";
import { LIMITS } from "../platform/limits.js";
import { type ScreenContext, screenContext } from "../screens/context.js";
import { readForm } from "../screens/form.js";
import type { Arguments, ShownChanges, ShownListing } from "../screens/shapes.js";
import { showChanges } from "../screens/show-changes.js";
import { showListing } from "../screens/show-listing.js";
import { pageAt, pageScreen, placeRequest } from "../screens/show-page.js";
import { tryTool } from "../screens/show-run.js";
import { subtotalsIn, subtotalsRequest } from "../screens/subtotals.js";
import { findTool } from "../tools/toolbox.js";
import { codeToolHandlers } from "./code-tool-requests.js";
import { reportScreen } from "./report-screen.js";
import type { Handlers } from "./shapes.js";
import { overviewOf, sourceOf, toolScreen } from "./tool-screens.js";
import { viewScreen } from "./view-trial.js";

const MAX_LISTED = 200;
const CHANGES_AT_ONCE = 20;

/** What one request is answered from. The context is made when first wanted, and collects the views that are shown. */
interface Call {
  readonly snapshot: Snapshot;
  readonly context: () => Promise<ScreenContext>;
}

export function handlersFor(brain: Brain, codeTools: CodeToolHost | undefined): Handlers {
  const newCall = async (): Promise<Call> => {
    const snapshot = await brain.snapshot();
    return { snapshot, context: once(() => screenContext(snapshot.reader)) };
  };
  const handle =
    <Shape extends z.ZodRawShape, Answer>(
      shape: Shape,
      answer: (call: Call, args: z.output<z.ZodObject<Shape>>) => Answer | Promise<Answer>,
    ) =>
    async (given: Arguments, call?: Call): Promise<Answer> =>
      answer(call ?? (await newCall()), checkArguments(z.object(shape), given));

  const withViews = {
    run: handle({ tool: text, arguments: z.looseObject({}) }, async ({ snapshot, context }, args) => {
      const tool = findTool(snapshot, args.tool);
      return tryTool(await context(), tool, readForm(tool, args.arguments));
    }),
    view: handle({ view: z.string().max(LIMITS.viewCharacters) }, async ({ context }, { view }) =>
      viewScreen(await context(), view),
    ),
    page: handle({ path: text, ...placeRequest.shape }, async ({ context }, to) =>
      pageScreen(await context(), to),
    ),
  };
  return {
    ...withViews,
    subtotals: handle(
      { screen: z.enum(["run", "view", "page"]), args: z.looseObject({}), request: subtotalsRequest },
      async (call, { screen, args, request }) => {
        await withViews[screen](args, call);
        return subtotalsIn(await call.context(), request);
      },
    ),
    overview: handle({}, ({ snapshot }) => overviewOf(snapshot, brain.name)),
    tool: handle({ path: text }, ({ snapshot }, { path }) => toolScreen(snapshot, path)),
    source: handle({ path: text }, ({ snapshot }, { path }) => sourceOf(snapshot, path)),
    report: handle({}, ({ snapshot }) => reportScreen(snapshot, brain.root, codeTools)),
    search: handle({ query: text }, async ({ context }, { query }) => search(await context(), query)),
    history: handle(
      { path: text, cursor: z.int().min(0).default(0) },
      async ({ context }, { path, cursor }) => history(await context(), path, cursor),
    ),
    ...codeToolHandlers(codeTools),
  };
}

async function history(
  context: ScreenContext,
  path: string,
  cursor: number,
): Promise<ShownChanges | ShownListing> {
  const { reader } = context;
  const name = pageAt(reader, path).path;
  const result = await listChanges.run(reader, {
    path: { name },
    diff: true,
    limit: CHANGES_AT_ONCE,
    cursor: String(cursor),
  });
  return result.kind === "changes" ? showChanges(result, context) : showListing(result, context);
}

/** With no words, the pages that changed last. Between slashes, a regular expression. */
async function search(context: ScreenContext, query: string): Promise<ShownListing> {
  const { reader } = context;
  const pattern = /^\/(.+)\/$/.exec(query.trim())?.[1];
  const question = { ...(pattern ? { pattern } : { query }), limit: MAX_LISTED };
  const listing =
    query.trim() === ""
      ? {
          ...(await listPages.run(reader, { sort: "modified", limit: MAX_LISTED })),
          summary: "The pages that changed last.",
        }
      : await searchPages.run(reader, checkArguments(searchPages.args, question));
  return showListing(listing, context);
}
