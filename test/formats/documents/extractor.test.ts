import { readdirSync, renameSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Extractor, type ExtractorOptions } from "../../../src/formats/extractor.js";
import { brainId } from "../../../src/platform/cache.js";
import { userFolder } from "../../../src/platform/user-folders.js";
import { makeFolder, writeFiles } from "../../support/folders.js";
import { makeDocx, makePdf, makeXlsx, streamOf } from "./make.js";

function open(root: string, options: Partial<ExtractorOptions> = {}) {
  const extractor = new Extractor(root, { savesCaches: true, ...options });
  onTestFinished(() => extractor.close());
  return extractor;
}

const saying = (text: string) => ({ kind: "read", markdown: expect.stringContaining(text) });

/** Every page draws the same million empty operators. */
const ENDLESS = makePdf(Array(5_000).fill({ content: "", entries: "/Contents 3 0 R" }), {
  objects: [streamOf("q Q ".repeat(500_000))],
});

test("a warm start extracts nothing, not even a moved file, but a changed file is read again", async () => {
  const root = makeFolder({ "a.pdf": makePdf(["Alpha"]), "b.txt": "Beta", "c.txt": "Gamma" });
  // Files written just now are never trusted by their times.
  vi.spyOn(Date, "now").mockReturnValue(Date.now() + 60_000);
  const cold = open(root);
  await Promise.all(["a.pdf", "b.txt", "c.txt"].map((path) => cold.extract(path)));
  expect(cold.progress).toEqual({ done: 3, total: 3 });
  await cold.close();
  renameSync(join(root, "b.txt"), join(root, "moved.txt"));
  writeFiles(root, { "c.txt": "Changed" });

  const warm = open(root);
  expect(await warm.extract("a.pdf")).toMatchObject(saying("Alpha"));
  expect(await warm.extract("moved.txt")).toMatchObject(saying("Beta"));
  expect(warm.extractions).toBe(0);
  expect(await warm.extract("c.txt")).toMatchObject(saying("Changed"));

  await warm.keepOnly(new Set(["c.txt"]));
  const kept = readdirSync(join(userFolder("cache"), brainId(root), "documents"));
  expect(kept.sort()).toEqual(["index", expect.stringMatching(/^txt-/)]);
});

test("a workbook's cells come from the thread, and then from the cache", async () => {
  const extractor = open(makeFolder({ "a.xlsx": makeXlsx({ Q1: [["Ops", 5]] }) }));
  const expected = { sheets: [{ name: "Q1", rows: [{ cells: ["Ops", 5] }] }] };
  expect([await extractor.extract("a.xlsx"), await extractor.extract("a.xlsx")]).toMatchObject([
    expected,
    expected,
  ]);
  expect(extractor.extractions).toBe(1);
});

test("a wanted file goes first", async () => {
  const names = ["a.txt", "b.txt", "c.txt"];
  const extractor = open(makeFolder(Object.fromEntries(names.map((name) => [name, name]))));
  const order: string[] = [];
  const all = names.map((name) => extractor.extract(name).then(() => order.push(name)));
  extractor.hurry("c.txt");
  await Promise.all(all);
  expect(order).toEqual(["c.txt", "a.txt", "b.txt"]);
});

test("a slow file is given up once, and closing ends one under way", async () => {
  const root = makeFolder({ "slow.pdf": ENDLESS });
  const patient = open(root);
  const underWay = patient.extract("slow.pdf");
  await expect.poll(() => patient.progress.done).toBeGreaterThan(0);
  await patient.close();
  expect(await underWay).toMatchObject({ problem: "unavailable" });

  const hasty = open(root, { limits: { seconds: 0.2, heapMegabytes: 256 } });
  expect(await hasty.extract("slow.pdf")).toMatchObject({ problem: "too-slow" });
  expect(await hasty.extract("slow.pdf")).toMatchObject({ problem: "too-slow" });
  expect(hasty.extractions).toBe(1);
});

test("a file that fills the heap is given up, and the next is read", async () => {
  const root = makeFolder({ "big.docx": makeDocx(["<w:p/>".repeat(1_000_000)]), "next.txt": "Next" });
  const extractor = open(root, { limits: { seconds: 60, heapMegabytes: 32 } });
  expect(await Promise.all([extractor.extract("big.docx"), extractor.extract("next.txt")])).toMatchObject([
    { problem: "too-large", reason: expect.stringContaining("32 MB of memory") },
    saying("Next"),
  ]);
});

test.skipIf(process.platform === "win32")("a huge file, a missing one and a link are not read", async () => {
  const root = makeFolder({ "huge.pdf": "", "secret.txt": "Secret" });
  truncateSync(join(root, "huge.pdf"), 101 * 1024 * 1024);
  symlinkSync(join(root, "secret.txt"), join(root, "link.txt"));
  const extractor = open(root);
  expect(
    await Promise.all(["huge.pdf", "gone.pdf", "link.txt"].map((path) => extractor.extract(path))),
  ).toMatchObject([
    { problem: "too-large" },
    { reason: "could not be read (ENOENT)" },
    { reason: "could not be read (ELOOP)" },
  ]);
  expect(extractor.extractions).toBe(0);
});
