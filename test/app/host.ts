import { join } from "node:path";
import { getToolUiResourceUri } from "@modelcontextprotocol/ext-apps/app-bridge";
import { buildSync } from "esbuild";
import { newTab } from "../support/browser.js";
import { serve } from "../support/command.js";
import { type Files, makeFolder, PROJECT } from "../support/folders.js";

const entryPoints = [join(PROJECT, "test/app/host-page.js")];
const hostScript = buildSync({ entryPoints, bundle: true, write: false }).outputFiles[0].text;

/**
 * Opens a tool's widget from the built server. The host gives no `toolInfo`, and passes on only the text
 * of a result. `relay` stands between the widget and the server.
 */
export async function openWidget(
  source: string | Files,
  name: string,
  args: object | null = {},
  { theme = "light", width = 1200, relay = (send, _params) => send() } = {},
) {
  const folder = typeof source === "string" ? source : makeFolder(source);
  const [{ client }, tab] = await Promise.all([serve(folder), newTab({ viewport: { width, height: 800 } })]);
  const callTool = async (params) => {
    const { content, isError } = await client.callTool(params);
    return { content, isError };
  };
  const tool = (await client.listTools()).tools.find((listed) => listed.name === name);
  const { contents } = await client.readResource({ uri: getToolUiResourceUri(tool) });
  const openedLinks: string[] = [];
  await tab.exposeFunction("callTool", (params) => relay(() => callTool(params), params));
  await tab.exposeFunction("openLink", (url) => openedLinks.push(url) && {});
  await tab.addScriptTag({ content: hostScript });
  await tab.evaluate(([html, context]) => window.openWidget(html, context), [contents[0].text, { theme }]);
  const tell = (method: string, params) =>
    tab.evaluate(([key, value]) => window.bridge[key](value), [method, params]);
  if (args) {
    await tell("sendToolInput", { arguments: args });
    await tell("sendToolResult", await callTool({ name, arguments: args }));
  }
  return { tab, widget: tab.frames()[1], folder, tell, openedLinks };
}
