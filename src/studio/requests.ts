import * as z from "zod";
import type { Brain, Snapshot } from "../brain/brain.js";
import type { CodeToolHost } from "../code-tools/host.js";
import { checkArguments } from "../ops/arguments.js";
import { listChanges } from "../ops/list-changes.js";
import { listPages } from "../ops/list-pages.js";
import { searchPages } from "../ops/search-pages.js";
import { text } from "../ops/shared-arguments.js";
import { LIMITS } from "../platform/limits.js";
import { screenContext } from "../screens/context.js";
import type { Arguments, ShownListing } from "../screens/shapes.js";
import { showListing } from "../screens/show-listing.js";
import { pageAt, pageScreen } from "../screens/show-page.js";
import { showAlone } from "../screens/show-run.js";
import { codeToolHandlers } from "./code-tool-requests.js";
import { reportScreen } from "./report-screen.js";
import type { Handlers } from "./shapes.js";
import { overviewOf, sourceOf, toolScreen, trialOf } from "./tool-screens.js";
import { viewScreen } from "./view-trial.js";

const MAX_LISTED = 200;

export function handlersFor(brain: Brain, codeTools: CodeToolHost | undefined): Handlers {
  const handle =
    <Shape extends z.ZodRawShape, Answer>(
      shape: Shape,
      answer: (snapshot: Snapshot, args: z.output<z.ZodObject<Shape>>) => Answer | Promise<Answer>,
    ) =>
    async (given: Arguments): Promise<Answer> =>
      answer(await brain.snapshot(), checkArguments(z.object(shape), given));
  return {
    overview: handle({}, (snapshot) => overviewOf(snapshot, brain.name)),
    tool: handle({ path: text }, (snapshot, { path }) => toolScreen(snapshot, path)),
    source: handle({ path: text }, (snapshot, { path }) => sourceOf(snapshot, path)),
    run: handle({ tool: text, arguments: z.looseObject({}) }, (snapshot, args) =>
      trialOf(snapshot, args.tool, args.arguments),
    ),
    view: handle({ view: z.string().max(LIMITS.viewCharacters) }, ({ reader }, { view }) =>
      viewScreen(reader, view),
    ),
    report: handle({}, (snapshot) => reportScreen(snapshot, brain.root, codeTools)),
    search: handle({ query: text }, (snapshot, { query }) => search(snapshot, query)),
    page: handle({ path: text }, ({ reader }, { path }) => pageScreen(reader, path)),
    history: handle({ path: text }, async ({ reader }, { path }) =>
      showAlone(
        reader,
        await listChanges.run(reader, {
          path: { name: pageAt(reader, path).path },
          diff: true,
          limit: MAX_LISTED,
        }),
      ),
    ),
    ...codeToolHandlers(codeTools),
  };
}

/** With no words, the pages that changed last. */
async function search({ reader }: Snapshot, query: string): Promise<ShownListing> {
  const listing =
    query.trim() === ""
      ? {
          ...(await listPages.run(reader, { sort: "modified", limit: MAX_LISTED })),
          summary: "The pages that changed last.",
        }
      : await searchPages.run(reader, checkArguments(searchPages.args, { query, limit: MAX_LISTED }));
  return showListing(listing, await screenContext(reader));
}
