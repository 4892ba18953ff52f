import { readFileSync } from "node:fs";
import { split } from "shlex";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { LocalModel } from "../../src/search/meaning/local-model.js";
import { cosine, quantize } from "../../src/search/meaning/vector.js";
import { run } from "../install/installing.js";
import { pagetools } from "../support/command.js";
import { makeFolder, PROJECT } from "../support/folders.js";
import { pathsIn } from "../support/in-process.js";

// It fetches the runtime and the model as a user would, so it is not part of `npm test`, which needs no network.

const FILES = {
  "leave.md":
    "# Annual leave\n\nEveryone gets 25 days of paid holiday a year. Ask your manager before you book.\n",
  "laptop.md": "# Equipment\n\nIf your laptop breaks, the helpdesk lends you a spare.\n",
  "expenses.md": "# Expenses\n\nKeep the receipts, and finance refunds you with your next salary.\n",
};

beforeAll(async () => {
  const { stderr } = pagetools(["connect", "cursor", `${PROJECT}/brain-fixtures/example`, "--embeddings"]);
  const [command, ...args] = split(/Install it with: (.*)/.exec(stderr)[1]);
  await run(PROJECT, command, ...args);
});

test("the default model finds pages by meaning, and none for nonsense", () => {
  const folder = makeFolder(FILES);
  const indexed = pagetools(["index", folder, "--embeddings"]);
  expect(indexed).toMatchObject({ status: 0, stderr: expect.stringContaining("Downloading") });
  const found = (query: string) =>
    pathsIn(pagetools(["call", "search_pages", `query=${query}`, "--brain", folder, "--embeddings"]).stdout);
  expect(found("vacation")).toEqual(["leave.md"]);
  expect(found("broken computer")).toEqual(["laptop.md"]);
  expect(found("frobnak zzyqt")).toEqual([]);
  expect(found("volcanoes of Iceland")).toEqual([]);
});

test("its vectors are those of sentence-transformers, but for quantization", async () => {
  const { cases } = JSON.parse(readFileSync(new URL("reference.json", import.meta.url), "utf8"));
  const model = new LocalModel({
    model: "Xenova/all-MiniLM-L6-v2",
    threads: 1,
    commandLine: String,
    onDownload() {},
  });
  onTestFinished(() => model.close());
  // The reference has 32-bit weights and this model 8-bit ones, which costs up to 0.02.
  for (const { text, vector } of cases) {
    const [ours] = await model.embed([text], "passage");
    expect(cosine(quantize(ours), quantize(Float32Array.from(vector.split(" ")))), text).toBeGreaterThan(
      0.97,
    );
  }
  // More tokens than the model has positions.
  expect(await model.embed(["予".repeat(2_000)], "query")).toEqual([
    expect.objectContaining({ length: 384 }),
  ]);
});
