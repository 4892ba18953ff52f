import { readFile } from "node:fs/promises";
import { builtFile } from "../../platform/build-info.js";

interface WidgetResource {
  readonly uri: string;
  readonly mimeType: string;
  readonly text: string;
  readonly _meta: Record<string, unknown>;
}

export const QUERY_TOOL = "query_pages";
const URI_START = "ui://pagetools/";

/** Hosts need not tell a widget which tool opened it, so each tool has an address that says so. */
export function widgetMeta(toolName: string): Record<string, unknown> {
  const resourceUri = URI_START + toolName;
  return { ui: { resourceUri }, "ui/resourceUri": resourceUri };
}

/** Any well-formed name is answered, so this does not reveal which tools exist, and an old conversation still opens. */
export async function readWidget(uri: string): Promise<WidgetResource | undefined> {
  const toolName = uri.slice(URI_START.length);
  const isName = toolName === QUERY_TOOL || /^tool_\w{1,64}$/.test(toolName);
  if (!uri.startsWith(URI_START) || !isName) return undefined;
  const html = await readFile(builtFile("widget.html"), "utf8");
  return {
    uri,
    mimeType: "text/html;profile=mcp-app",
    text: html.replace("<html", `<html data-tool="${toolName}"`),
    _meta: { ui: { prefersBorder: true } },
  };
}
