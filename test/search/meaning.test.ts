import { appendFileSync, readdirSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startEndpoint, toyMeaning, toyVector } from "../support/embeddings.js";
import { makeFolder, writeFiles } from "../support/folders.js";
import { open, pathsIn } from "../support/in-process.js";

const FILES = {
  "handbook.md": "# Handbook\n\n## Desks\n\nBook one by Friday.\n\n## Absence\n\nYou get 25 days of leave.\n",
  "hr/sabbatical.md": "---\nstatus: draft\n---\n# Long breaks\n\nA sabbatical is unpaid.\n",
  "salary.md": "# Money\n\nWages come monthly. See OPS-142 and `find -name`.\n",
  "shed.md": "# Shed\n\nA bike stands here. See OPS-143.\n",
  "prices.csv": "item,cost\nbicycle,300\n",
};

async function embedded(files = FILES, { endpoint = undefined, caches = makeFolder() } = {}) {
  endpoint ??= await startEndpoint();
  const warnings = [];
  const meaning = toyMeaning({
    url: endpoint.url,
    folder: caches,
    warn: (message) => warnings.push(message),
  });
  const opened = open(files, { meaning });
  const catchUp = async () => {
    await opened.brain.buildIndexes();
    return meaning.complete();
  };
  const search = (query, more = {}) => opened.text("search_pages", { query, ...more });
  return { ...opened, endpoint, caches, meaning, warnings, catchUp, search, isComplete: await catchUp() };
}

test("a page or a file that has none of the words is found, with its passage", async () => {
  const { search } = await embedded();
  const text = await search("vacation");
  expect(text).toContain("No page has the words. Found 2 pages by meaning");
  expect(text).toMatch(
    /\(handbook.md\).* · by meaning\n {2}section "Absence", line 9: You get 25 days of leave/,
  );
  expect(text).not.toContain("Friday");
  expect(pathsIn(await search("cycling")).sort()).toEqual(["prices.csv", "shed.md"]);
  expect(await search("zebra quantum")).toBe("No pages match.");
});

test("counts go by words, and filters, exclusions and cursors hold for hits by meaning", async () => {
  const { search, text } = await embedded();
  expect(await search("leave")).toContain("Found 1 page, the best first. Meaning adds 1 more.");
  expect(pathsIn(await search("leave", { cursor: "1" }))).toEqual(["hr/sabbatical.md"]);
  expect(pathsIn(await search("vacation", { prefix: "hr/" }))).toEqual(["hr/sabbatical.md"]);
  expect(pathsIn(await search("vacation", { where: "status = draft" }))).toEqual(["hr/sabbatical.md"]);
  expect(pathsIn(await search("vacation -unpaid"))).toEqual(["handbook.md"]);
  expect(pathsIn(await search("desks", { also: ["wages"] })).sort()).toEqual(["handbook.md", "salary.md"]);
  expect(pathsIn(await text("query_pages", { view: "search: leave" }))).toEqual(["handbook.md"]);
});

test("a phrase, an identifier, a flag and a bare exclusion are answered as without meaning", async () => {
  const { search, folder } = await embedded();
  const byWords = open(folder);
  for (const query of ['"of leave"', '"vacation"', "OPS-142", "holiday_days", "pay find -name", "-leave"])
    expect(await search(query)).toBe(await byWords.text("search_pages", { query }));
});

test("a title still picks its page", async () => {
  const filler = "Nothing here is about the subject at all. ".repeat(20);
  const { search } = await embedded({ "a.md": "Leave, leave, leave.", "b.md": `# Leave\n\n${filler}` });
  expect(pathsIn(await search("leave"))).toEqual(["b.md", "a.md"]);
});

test("a search does not wait for an edit to be embedded, and never goes by its old text", async () => {
  const { search, endpoint, folder, catchUp } = await embedded();
  let release: () => void;
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  endpoint.intercept = ([text]) => text.includes("\n") && held;
  writeFiles(folder, { "handbook.md": "# Handbook\n\nYour pay is secret.\n" });
  const text = await search("vacation");
  expect(pathsIn(text)).toEqual(["hr/sabbatical.md"]);
  expect(text).toContain("not ready yet for 1 of 5 pages");
  expect(pathsIn(await search("secret"))).toEqual(["handbook.md"]);
  release();
  await catchUp();
  expect(pathsIn(await search("wages"))).toEqual(["salary.md", "handbook.md"]);
});

test("an insertion embeds the passages around it, and no others", async () => {
  const lines = Array.from({ length: 400 }, (_, n) => `- Item number ${n} of a very long list`);
  const { endpoint, folder, catchUp } = await embedded({ "list.md": lines.join("\n") });
  expect(endpoint.texts.splice(0).length).toBeGreaterThan(20);
  writeFiles(folder, { "list.md": lines.toSpliced(3, 0, "- A newcomer ".repeat(15)).join("\n") });
  await catchUp();
  expect(endpoint.texts.join()).toContain("newcomer");
  expect(endpoint.texts.length).toBeLessThanOrEqual(3);
});

test("a new start embeds nothing again, and a torn cache only what it lost", async () => {
  const { endpoint, folder, caches, meaning } = await embedded();
  await meaning.close();
  endpoint.texts.length = 0;
  await embedded(folder, { endpoint, caches });
  expect(endpoint.texts).toEqual([]);
  const vectors = join(
    caches,
    readdirSync(caches).find((name) => name.startsWith("vectors")),
  );
  truncateSync(vectors, statSync(vectors).size - 5);
  appendFileSync(vectors, "torn");
  await embedded(folder, { endpoint, caches });
  const { search } = await embedded(folder, { endpoint, caches });
  expect(endpoint.texts).toHaveLength(1);
  expect(await search("vacation")).toContain("Found 2 pages by meaning");
});

test("vectors of another width replace all the old ones", async () => {
  const { endpoint, search } = await embedded();
  endpoint.vectorOf = (text) => toyVector(text, 400);
  expect(await search("vacation")).toContain("not ready yet for 5 of 5");
  await expect.poll(() => search("vacation")).toContain("Found 2 pages by meaning, the closest first.\n");
});

test("when the endpoint fails, search goes on by words, and only the operator learns what it said", async () => {
  const { endpoint, search, warnings } = await embedded();
  endpoint.intercept = (_, response) => response.writeHead(500).end("out of memory");
  const text = await search("leave");
  expect(text).toContain("Search by meaning failed (the endpoint answered 500), so this is by words alone.");
  expect(pathsIn(text)).toEqual(["handbook.md"]);
  expect(text).not.toContain("memory");
  await search("leave");
  expect(warnings).toEqual([expect.stringContaining("out of memory")]);
  endpoint.intercept = () => false;
  expect(await search("leave")).toContain("Meaning adds 1 more.");
});

test("an endpoint that does not answer is not asked again meanwhile", async () => {
  const { endpoint, search } = await embedded();
  endpoint.requests.length = 0;
  endpoint.intercept = () => true;
  for (const query of ["leave", "wages"]) expect(await search(query)).toContain("slow to answer");
  expect(endpoint.requests).toHaveLength(1);
});

test("a rate limit is waited out, and a batch or a text that is too large is cut down", async () => {
  const endpoint = await startEndpoint();
  endpoint.intercept = (input, response) => {
    if (endpoint.requests.length === 1) return response.writeHead(429, { "retry-after": "0" }).end();
    return (input.length > 2 || input.some(({ length }) => length > 300)) && response.writeHead(400).end();
  };
  const long = `Holiday rules. ${"More on leave. ".repeat(50)}`;
  const { search, isComplete, warnings } = await embedded({ ...FILES, "long.md": long }, { endpoint });
  expect([isComplete, warnings]).toEqual([true, []]);
  expect(await search("vacation")).toContain("Found 3 pages by meaning, the closest first.\n");
});

test("a page that the endpoint refuses holds up no other", async () => {
  const endpoint = await startEndpoint();
  endpoint.intercept = (input, response) => input.join().includes("Shed") && response.writeHead(403).end();
  const { search, isComplete } = await embedded(FILES, { endpoint });
  expect(isComplete).toBe(false);
  await expect.poll(() => search("vacation")).toContain("not ready yet for 1 of 5 pages");
});

test("like goes by meaning too", async () => {
  const { text } = await embedded({ "a.md": "Holiday", "b.md": "Vacation", "c.md": "Wages" });
  const reply = await text("search_pages", { like: "a" });
  expect(pathsIn(reply)).toEqual(["b.md"]);
  expect(reply).toContain("by meaning");
});
