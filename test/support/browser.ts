import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { type BrowserContext, chromium } from "playwright-core";
import { afterAll, describe, expect, onTestFinished } from "vitest";

const DESKTOP = { width: 1200, height: 800 };

/** The headless shell comes first, since it opens a tab in half the time. */
const executablePath = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
  .find((file) => existsSync(file));

if (!executablePath && !process.env.CI)
  console.warn("Browser tests are skipped: there is no chromium on PATH.");

/** Chromium draws its address bar's popups for each new window, at more cost than most tests have. */
const COSTLY_FEATURES = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess";
/** Our list replaces Playwright's, so it repeats what keeps a browser off the network and steady. */
const UNWANTED_FEATURES = [
  "AimEnabled,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PreconnectToSearch,Translate",
  "AvoidCorsURLLoaderRestartOnRedirect,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose",
  "HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,PaintHolding,SkipListAccountsWithoutGaiaCookies",
];
const args = [
  "--disable-gpu",
  "--disable-quic",
  `--disable-features=${[COSTLY_FEATURES, ...UNWANTED_FEATURES]}`,
  // Every tab and frame shares one process, which then compiles the app, Playwright and axe-core only once.
  "--disable-site-isolation-trials",
  "--renderer-process-limit=1",
  "--js-flags=--max-optimized-bytecode-size=0 --no-maglev --no-flush-bytecode",
];
const axeSource = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

let shared: Promise<BrowserContext> | undefined;

async function launch() {
  if (!executablePath) throw new Error("There is no chromium on PATH.");
  const browser = await chromium.launch({ executablePath, args });
  const context = await browser.newContext({ viewport: DESKTOP, reducedMotion: "reduce" });
  // This tab keeps the process alive between tests.
  await context.newPage();
  return context;
}

/** Tests that share a browser. In CI a missing one is a failure. */
export function describeInBrowser(name: string, tests: () => void) {
  describe.skipIf(!executablePath && !process.env.CI)(name, () => {
    afterAll(async () => {
      const launched = shared;
      shared = undefined;
      await (await launched)?.browser().close();
    });
    tests();
  });
}

/** A tab that is closed when the test ends. An uncaught error, a dialog or a foreign request fails the test. */
export async function newTab({ origin = "", viewport = DESKTOP, colorScheme = undefined } = {}) {
  shared ??= launch();
  const context = await shared;
  const tab = await context.newPage();
  const faults: string[] = [];
  onTestFinished(async () => {
    await tab.close();
    await context.clearCookies();
    expect(faults).toEqual([]);
  });
  tab.on("pageerror", (error) => faults.push(String(error.stack)));
  tab.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  await tab.route(
    (url) => url.origin !== origin,
    (route) => faults.push(`request: ${route.request().url()}`) && route.abort(),
  );
  await tab.setViewportSize(viewport);
  if (colorScheme) await tab.emulateMedia({ colorScheme });
  return tab;
}

/** What axe-core rates serious or critical in a tab or a frame. */
export async function seriousFaults(frame) {
  await frame.waitForFunction(() => !document.querySelector('[aria-busy="true"], .loading'));
  if (!(await frame.evaluate(() => "axe" in window))) await frame.evaluate(axeSource);
  const { violations } = await frame.evaluate("axe.run({ resultTypes: ['violations'] })");
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}

/** Waits until the elements hold these texts. */
export function expectTexts(locator, texts: unknown[]) {
  return expect.poll(() => locator.allTextContents()).toEqual(texts);
}

export async function expectAccessibleAndFitting(frame, place?: string) {
  expect(await seriousFaults(frame), place).toEqual([]);
  expect(await overflowsSideways(frame), place).toBe(false);
}

export function overflowsSideways(frame) {
  return frame.evaluate(() => document.documentElement.scrollWidth > document.documentElement.clientWidth);
}

/** Waits until the element is within the tab's window, through any frame. */
export function expectInSight(locator) {
  const pixelsOutside = async () => {
    const { y, height } = await locator.boundingBox();
    return Math.max(-y, y + height - locator.page().viewportSize().height, 0);
  };
  return expect.poll(pixelsOutside).toBeLessThan(1);
}
