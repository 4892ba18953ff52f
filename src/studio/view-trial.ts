import { compileViewText, viewLinesOf } from "../ops/query-pages.js";
import { LIMITS } from "../platform/limits.js";
import type { ViewResult } from "../results/result.js";
import { renderResult } from "../results/text/render.js";
import type { ScreenContext } from "../screens/context.js";
import type { Trial } from "../screens/shapes.js";
import { asFailedTrial, showAlone } from "../screens/show-run.js";
import { runView } from "../views/view/standalone.js";
import type { ViewScreen } from "./shapes.js";

const MAX_DIAGNOSTICS = 50;

/** A view that is in no page, as it is being typed. */
export async function viewScreen(context: ScreenContext, text: string): Promise<ViewScreen> {
  const typed = compileViewText(text);
  const lines = fromTop(viewLinesOf(text).map((line) => line.text));
  const syntax = typed.syntax && compileViewText(lines.join("\n")).syntax;
  const show = async (result: ViewResult): Promise<Trial> => ({
    outcome: await showAlone(context, result),
    text: renderResult(result, LIMITS.resultBytes),
  });
  return {
    diagnostics: typed.diagnostics.slice(0, MAX_DIAGNOSTICS),
    trial: syntax && (await runView(context.reader, syntax, "").then(show, asFailedTrial)),
    toolPage: syntax && toolPageOf(lines),
  };
}

/** In a page, `./` and `kind: folders` start at the page's folder. These lines mean the brain's top wherever they are saved. */
function fromTop(viewLines: readonly string[]): string[] {
  const lines = viewLines.map((line) =>
    line.replace(/^(under|of)\s*:\s*(["']?)(?:\.\.?(?:[/\\]|(?=\2$)))+/i, "$1: $2/"),
  );
  const has = (pattern: RegExp): boolean => lines.some((line) => pattern.test(line));
  return has(/^kind\s*:\W*folders/i) && !has(/^under\s*:/i) ? [...lines, "under: /"] : lines;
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
