import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { newTab } from "../support/browser.js";
import { CLI } from "../support/command.js";
import { type Files, makeFolder } from "../support/folders.js";

/** The built command's `studio`, stopped when the test ends. */
export async function startStudio(source: string | Files, flags: string[] = [], env = {}) {
  const folder = typeof source === "string" ? source : makeFolder(source);
  const child = spawn(process.execPath, [CLI, "studio", folder, ...flags], {
    env: { ...process.env, ...env },
  });
  const stderr = child.stderr.setEncoding("utf8").toArray();
  const exited = once(child, "close").then(([code]) => code);
  const stop = () => {
    child.kill("SIGINT");
    return exited;
  };
  onTestFinished(async () => void (await stop()));
  const [url]: string[] = await Promise.race([
    once(createInterface(child.stdout), "line"),
    exited.then(async () => Promise.reject(new Error((await stderr).join("")))),
  ]);
  return { url, folder, stop, addressOf: (name: string) => url.replace("/?", `/${name}?`) };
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
