import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import { onTestFinished } from "vitest";
import { Endpoint } from "../../src/search/meaning/endpoint.js";
import { MeaningIndex } from "../../src/search/meaning/meaning-index.js";
import { makeFolder } from "./folders.js";

const SYNONYMS = [
  ["leave", "holiday", "vacation", "sabbatical"],
  ["salary", "pay", "wages"],
  ["bicycle", "bike", "cycling"],
];

/** A model that knows a few synonyms, and for which all other words have little to do with each other. */
export function toyVector(text: string, dimensions = 512) {
  const vector = new Array(dimensions).fill(0);
  for (const word of text.toLowerCase().match(/\p{L}+/gu) ?? []) {
    const sense = SYNONYMS.findIndex((words) => words.includes(word));
    if (sense >= 0) vector[sense] += 4;
    else vector[SYNONYMS.length + (crc32(word) % (dimensions - SYNONYMS.length))] += 1;
  }
  return vector;
}

/** OpenAI's embeddings API on loopback. `intercept` may answer in its place, by returning true. */
export async function startEndpoint() {
  const endpoint = {
    url: "",
    requests: [],
    /** Every text that has been embedded. */
    texts: [] as string[],
    vectorOf: toyVector,
    intercept: (_input: string[], _response): unknown => false,
  };
  const server = createServer(async (request, response) => {
    const { model, input } = await json(request);
    endpoint.requests.push({ path: request.url, key: request.headers.authorization, model, input });
    if (await endpoint.intercept(input, response)) return;
    endpoint.texts.push(...input);
    const data = input.map((text, index) => ({ index, embedding: endpoint.vectorOf(text) }));
    response.end(JSON.stringify({ data: data.reverse() }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  endpoint.url = `http://127.0.0.1:${server.address().port}/v1`;
  return endpoint;
}

/** What a brain takes as its option `meaning`. With no endpoint's address, the toy model runs in this process. */
export function toyMeaning({ url = "", folder = makeFolder(), warn = () => undefined } = {}) {
  const embedder = url
    ? new Endpoint({ url: new URL(url), model: "toy", key: undefined })
    : {
        batchSize: 32,
        open: async () => "toy",
        embed: async (texts) => texts.map((text) => Float32Array.from(toyVector(text))),
        close: async () => undefined,
      };
  const meaning = new MeaningIndex(embedder, { folder, isOneOff: false, warn });
  onTestFinished(() => meaning.close());
  return meaning;
}
