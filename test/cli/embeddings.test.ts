import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { downloadModel } from "../../src/search/meaning/hub.js";
import { weightsIn } from "../../src/search/meaning/model-files.js";
import { serve } from "../support/command.js";
import { startEndpoint } from "../support/embeddings.js";
import { makeFolder, writeFiles } from "../support/folders.js";
import { runCommand } from "../support/run-command.js";

const FILES = { "a.md": "You get 25 days of leave.", "b.csv": "item\nbike\n" };

test("a server embeds the pages at its start and when they are saved, with no search to prompt it", async () => {
  const { url, texts, requests } = await startEndpoint();
  const folder = makeFolder(FILES);
  const flags = ["--embeddings-url", url, "--embeddings", "toy"];
  const { call, toolNames } = await serve(folder, flags, { env: { PAGETOOLS_EMBEDDINGS_KEY: "k" } });
  await toolNames();
  await expect.poll(() => texts.join()).toContain("25 days");
  expect(requests[0]).toMatchObject({ path: "/v1/embeddings", key: "Bearer k", model: "toy" });
  writeFiles(folder, { "c.md": "Wages come monthly." });
  await expect.poll(() => texts.join()).toContain("Wages");
  await expect.poll(async () => (await call("search_pages", { query: "salary" })).text).toContain("(c.md)");
});

test("index builds ahead what call then uses", async () => {
  const { url, texts } = await startEndpoint();
  const folder = makeFolder(FILES);
  const indexed = await runCommand(["index", folder, "--embeddings-url", `${url}/embeddings`]);
  expect(indexed).toMatchObject({
    status: 0,
    stdout: "Indexed 1 page and 1 file, by words and by meaning.\n",
  });
  texts.length = 0;
  const call = ["call", "search_pages", "query=vacation", "--brain", folder];
  expect((await runCommand([...call, "--embeddings-url", url])).stdout).toContain(
    "by meaning\n  line 1: You get",
  );
  expect(texts).toEqual(["vacation"]);
});

test("index fails with what the endpoint said, but never with the key", async () => {
  const endpoint = await startEndpoint();
  endpoint.intercept = (_, response) => response.writeHead(401).end("wrong key sk-secret");
  const { status, stderr } = await runCommand(
    ["index", makeFolder(FILES), "--embeddings-url", endpoint.url],
    {
      env: { PAGETOOLS_EMBEDDINGS_KEY: "sk-secret" },
    },
  );
  expect(status).toBe(2);
  expect(stderr).toMatch(/answered 401.*PAGETOOLS_EMBEDDINGS_KEY.*wrong key …/);
  expect(endpoint.requests).toHaveLength(1);
});

test("without the runtime, a search goes by words and the operator gets the command", async () => {
  const { status, stdout, stderr } = await runCommand(
    ["call", "search_pages", "query=leave", "--embeddings"],
    {
      cwd: makeFolder(FILES),
    },
  );
  expect(status).toBe(0);
  expect(stdout).toMatch(/runtime is not installed.*by words alone.*\(a\.md\)/s);
  expect(stderr).toMatch(/npm install --ignore-scripts --prefix \S+ onnxruntime-node@/);
});

test("a brain's folder after --embeddings is not taken for a model", async () => {
  const { url, requests } = await startEndpoint();
  const folder = makeFolder(FILES);
  for (const flags of [[], ["--embeddings-url", url]]) {
    const { status, stderr } = await runCommand(["index", ...flags, "--embeddings", folder], { cwd: folder });
    expect([status, stderr]).toEqual([2, expect.stringContaining("put the flag last")]);
  }
  expect(requests).toEqual([]);
});

test("connect passes the flags on, with a model's folder made absolute", async () => {
  const cwd = makeFolder({ ...FILES, "m/tokenizer.json": "{}", "m/onnx/model.onnx": "" });
  const { stdout } = await runCommand(["connect", "cursor", ".", "--embeddings", "m"], { cwd });
  const [{ args }] = Object.values(JSON.parse(stdout).mcpServers);
  expect(args.slice(-2)).toEqual(["--embeddings", join(cwd, "m")]);
});

test("a download that breaks off leaves no model, and the next one does", async () => {
  let breaksOff = true;
  const hub = createServer(({ url }, response) => {
    if (!/tokenizer.json$|onnx\/model.onnx$/.test(url)) return response.writeHead(404).end();
    response.writeHead(200, { "content-length": 2 });
    if (breaksOff && url.endsWith(".onnx")) response.write("{", () => response.destroy());
    else response.end("{}");
  }).listen(0, "127.0.0.1");
  await once(hub, "listening");
  onTestFinished(() => void hub.close());
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${hub.address().port}`);
  const [folder, fractions] = [makeFolder(), []];
  const download = () =>
    downloadModel("a/b", folder, (done) => fractions.push(done), new AbortController().signal);
  await expect(download()).rejects.toThrow("could not be downloaded");
  expect(weightsIn(folder)).toBeUndefined();
  breaksOff = false;
  await download();
  expect(readdirSync(join(folder, "onnx"))).toEqual(["model.onnx"]);
  expect(fractions.at(-1)).toBe(1);
});
