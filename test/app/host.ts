import { join } from "node:path";
import { buildSync } from "esbuild";
import { readWidget } from "../../src/catalogue/widget/resource.js";
import { newTab } from "../support/browser.js";
import { type Files, PROJECT } from "../support/folders.js";
import { open } from "../support/in-process.js";

const entryPoints = [join(PROJECT, "test/app/host-page.js")];
const hostScript = buildSync({ entryPoints, bundle: true, minify: true, write: false }).outputFiles[0].text;

/**
 * Opens a tool's widget in a host that sizes the frame to it. The host gives no `toolInfo`, and passes on
 * only the text of a result. `relay` stands between the widget and the server.
 */
export async function openWidget(
  source: string | Files,
  name: string,
  args: object | null = {},
  { theme = "light", width = 1200, relay = (send, _params) => send() } = {},
) {
  const { folder, call } = open(source);
  const tab = await newTab({ viewport: { width, height: 800 } });
  const callTool = async (params) => {
    const { text, isError } = await call(params.name, params.arguments);
    return { content: [{ type: "text", text }], isError };
  };
  const { text: html } = await readWidget(`ui://pagetools/${name}`);
  const openedLinks: string[] = [];
  await tab.exposeFunction("callTool", (params) => relay(() => callTool(params), params));
  await tab.exposeFunction("openLink", (url) => openedLinks.push(url) && {});
  await tab.evaluate(hostScript);
  await tab.evaluate(([text, context]) => window.openWidget(text, context), [html, { theme }]);
  const tell = (method: string, params) =>
    tab.evaluate(([key, value]) => window.bridge[key](value), [method, params]);
  if (args) {
    // The result is ready first, since a widget that has to wait for it starts a run of its own.
    const result = await callTool({ name, arguments: args });
    await tell("sendToolInput", { arguments: args });
    await tell("sendToolResult", result);
  }
  const widget = tab.frames()[1];
  const look = async (theme: string, width: number) => {
    await tab.setViewportSize({ width, height: 800 });
    await tell("sendHostContextChange", { theme });
    await widget.waitForFunction(
      ([theme, width]) => document.documentElement.dataset.theme === theme && innerWidth === width,
      [theme, width],
    );
  };
  return { tab, widget, folder, tell, look, callTool, openedLinks };
}
