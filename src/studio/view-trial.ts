import type { Reader } from "../brain/reader.js";
import { compileViewText, viewLinesOf } from "../ops/query-pages.js";
import { LIMITS } from "../platform/limits.js";
import type { ViewResult } from "../results/result.js";
import { renderResult } from "../results/text/render.js";
import type { Trial } from "../screens/shapes.js";
import { asFailedTrial, showAlone } from "../screens/show-run.js";
import { runView } from "../views/view/standalone.js";
import type { ViewScreen } from "./shapes.js";

const MAX_DIAGNOSTICS = 50;

/** A view that is in no page, as it is being typed. */
export async function viewScreen(reader: Reader, text: string): Promise<ViewScreen> {
  const { syntax, diagnostics } = compileViewText(text);
  const show = async (result: ViewResult): Promise<Trial> => ({
    outcome: await showAlone(reader, result),
    text: renderResult(result, LIMITS.resultBytes),
  });
  return {
    diagnostics: diagnostics.slice(0, MAX_DIAGNOSTICS),
    trial: syntax && (await runView(reader, syntax, "").then(show, asFailedTrial)),
    toolPage: syntax && toolPageOf(viewLinesOf(text).map((line) => line.text)),
  };
}

function toolPageOf(viewLines: readonly string[]): string {
  return `---
description: Say when Claude should use this tool.
---

Say what Claude should do with the result.

\`\`\`tool
widget
view:
${viewLines.join("\n")}
\`\`\`
`;
}
