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
import type { Arguments, ShownChanges, ShownListing } from "../screens/shapes.js";
import { showChanges } from "../screens/show-changes.js";
import { showListing } from "../screens/show-listing.js";
import { pageAt, pageScreen, placeRequest } from "../screens/show-page.js";
import { subtotalsIn, subtotalsRequest } from "../screens/subtotals.js";
import { codeToolHandlers } from "./code-tool-requests.js";
import { reportScreen } from "./report-screen.js";
import type { Handlers } from "./shapes.js";
import { overviewOf, sourceOf, toolScreen, trialOf } from "./tool-screens.js";
import { viewScreen } from "./view-trial.js";

const MAX_LISTED = 200;
const CHANGES_AT_ONCE = 20;

/** The requests whose answers may hold views. Each is made in a context, which then knows their summaries. */
const SCREENS = {
  run: screen({ tool: text, arguments: z.looseObject({}) }, (context, args, snapshot) =>
    trialOf(snapshot, context, args.tool, args.arguments),
  ),
  view: screen({ view: z.string().max(LIMITS.viewCharacters) }, (context, { view }) =>
    viewScreen(context, view),
  ),
  page: screen({ path: text, ...placeRequest.shape }, pageScreen),
};

type Screen<Answer> = (
  snapshot: Snapshot,
  given: Arguments,
) => Promise<{ answer: Answer; context: ScreenContext }>;

function screen<Shape extends z.ZodRawShape, Answer>(
  shape: Shape,
  show: (context: ScreenContext, args: z.output<z.ZodObject<Shape>>, snapshot: Snapshot) => Promise<Answer>,
): Screen<Answer> {
  return async (snapshot, given) => {
    const context = await screenContext(snapshot.reader);
    return { answer: await show(context, checkArguments(z.object(shape), given), snapshot), context };
  };
}

export function handlersFor(brain: Brain, codeTools: CodeToolHost | undefined): Handlers {
  const handle =
    <Shape extends z.ZodRawShape, Answer>(
      shape: Shape,
      answer: (snapshot: Snapshot, args: z.output<z.ZodObject<Shape>>) => Answer | Promise<Answer>,
    ) =>
    async (given: Arguments): Promise<Answer> =>
      answer(await brain.snapshot(), checkArguments(z.object(shape), given));
  const answerOf =
    <Answer>(make: Screen<Answer>) =>
    async (given: Arguments): Promise<Answer> =>
      (await make(await brain.snapshot(), given)).answer;
  return {
    overview: handle({}, (snapshot) => overviewOf(snapshot, brain.name)),
    tool: handle({ path: text }, (snapshot, { path }) => toolScreen(snapshot, path)),
    source: handle({ path: text }, (snapshot, { path }) => sourceOf(snapshot, path)),
    run: answerOf(SCREENS.run),
    view: answerOf(SCREENS.view),
    page: answerOf(SCREENS.page),
    subtotals: handle(
      { screen: z.enum(["run", "view", "page"]), args: z.looseObject({}), request: subtotalsRequest },
      async (snapshot, { screen, args, request }) =>
        subtotalsIn((await SCREENS[screen](snapshot, args)).context, request),
    ),
    report: handle({}, (snapshot) => reportScreen(snapshot, brain.root, codeTools)),
    search: handle({ query: text }, (snapshot, { query }) => search(snapshot, query)),
    history: handle({ path: text, cursor: z.int().min(0).default(0) }, (snapshot, { path, cursor }) =>
      history(snapshot, path, cursor),
    ),
    ...codeToolHandlers(codeTools),
  };
}

async function history(
  { reader }: Snapshot,
  path: string,
  cursor: number,
): Promise<ShownChanges | ShownListing> {
  const name = pageAt(reader, path).path;
  const result = await listChanges.run(reader, {
    path: { name },
    diff: true,
    limit: CHANGES_AT_ONCE,
    cursor: String(cursor),
  });
  const context = await screenContext(reader);
  return result.kind === "changes" ? showChanges(result, context) : showListing(result, context);
}

/** With no words, the pages that changed last. Between slashes, a regular expression. */
async function search({ reader }: Snapshot, query: string): Promise<ShownListing> {
  const pattern = /^\/(.+)\/$/.exec(query.trim())?.[1];
  const question = { ...(pattern ? { pattern } : { query }), limit: MAX_LISTED };
  const listing =
    query.trim() === ""
      ? {
          ...(await listPages.run(reader, { sort: "modified", limit: MAX_LISTED })),
          summary: "The pages that changed last.",
        }
      : await searchPages.run(reader, checkArguments(searchPages.args, question));
  return showListing(listing, await screenContext(reader));
}
