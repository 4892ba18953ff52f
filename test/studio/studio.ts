import { newTab } from "../support/browser.js";
import { startCommand } from "../support/command.js";
import { type Files, makeFolder } from "../support/folders.js";

/** The built command's `studio`, stopped when the test ends. */
export async function startStudio(source: string | Files, flags: string[] = [], env = {}) {
  const folder = typeof source === "string" ? source : makeFolder(source);
  const { line: url, stop } = await startCommand(["studio", folder, ...flags], env);
  return {
    url,
    folder,
    stop: () => stop("SIGINT"),
    addressOf: (name: string) => url.replace("/?", `/${name}?`),
  };
}

export async function openStudio(
  source: string | Files,
  place = "",
  { flags = [], env = {}, ...options } = {},
) {
  const studio = await startStudio(source, flags, env);
  const tab = await newTab({ origin: new URL(studio.url).origin, ...options });
  await tab.goto(studio.url + place);
  return { ...studio, tab, main: tab.getByRole("main") };
}
