import {
  type App,
  applyDocumentTheme,
  applyHostFonts,
  applyHostStyleVariables,
  type McpUiHostContext,
  type McpUiToolResultNotification,
} from "@modelcontextprotocol/ext-apps";
import type { Arguments, DataPart } from "../../screens/shapes.js";
import type { AskSubtotals } from "../components/subtotals.js";
import { type Answer, useAnswer } from "../components/use-answer.js";

const ATTEMPTS = 3;
/** A host does not tell a widget why a call failed. */
const UNREACHABLE =
  "The widget cannot reach the knowledge base. If your sign-in has ended, connect again and then try again.";

export function followHost({ theme, styles, safeAreaInsets: insets }: McpUiHostContext): void {
  if (theme) applyDocumentTheme(theme);
  if (styles?.variables) applyHostStyleVariables(styles.variables);
  if (styles?.css?.fonts) applyHostFonts(styles.css.fonts);
  if (insets)
    document.body.style.padding = `${insets.top}px ${insets.right}px ${insets.bottom}px ${insets.left}px`;
}

export function textOf({ content }: McpUiToolResultNotification["params"]): string {
  return content.map((block) => (block.type === "text" ? block.text : "")).join("");
}

/** The server's answer to a request, which is sent again whenever `inputs` change. */
export function useScreen<Screen>(
  app: App,
  request: Arguments,
  inputs: readonly unknown[],
): Answer<Screen> & { readonly askSubtotals: AskSubtotals } {
  const answer = useAnswer(() => fetchScreen<Screen>(app, request), inputs);
  return { ...answer, askSubtotals: (subtotals) => fetchScreen(app, { ...request, subtotals }) };
}

/** Fetches every part of a screen, and starts again if the brain changed between two of them. */
async function fetchScreen<Screen>(app: App, request: Arguments): Promise<Screen> {
  const fetchPart = async (part: number, digest?: string): Promise<DataPart> => {
    const call = { name: "widget_data", arguments: { ...request, part, digest } };
    const result = await app.callServerTool(call).catch((cause) => {
      throw new Error(UNREACHABLE, { cause });
    });
    if (result.isError) throw new Error(textOf(result));
    return JSON.parse(textOf(result));
  };
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const first = await fetchPart(0);
    const rest = await Promise.all(
      Array.from({ length: first.parts - 1 }, (_, index) => fetchPart(index + 1, first.digest)),
    );
    if (rest.every(({ digest }) => digest === first.digest))
      return JSON.parse([first, ...rest].map(({ json }) => json).join(""));
  }
  throw new Error("The pages kept changing while this was loading.");
}
