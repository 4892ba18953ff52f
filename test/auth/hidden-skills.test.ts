import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { pick } from "es-toolkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod";
import { createServer } from "../../src/mcp/legacy/adapter.js";
import { connectClient } from "../support/command.js";
import { skillPage } from "../support/folders.js";
import { open } from "../support/in-process.js";

// The property of hidden-pages.test.ts, for skills. It needs another reduced brain, since one hidden file hides a
// whole skill, whereas one deleted file leaves it.

/** Two have one name, and one lies inside another. */
const SKILLS = ["hr/pay", "open/pay", "open/plan", "open/plan/inner"];
const PARTS = SKILLS.flatMap((skill) => ["a.md", "refs/b.md", "run.py"].map((name) => `${skill}/${name}`));
const MAIN_FILES = SKILLS.map((skill) => `${skill}/SKILL.md`);
const nameOf = (skill: string) => skill.split("/").at(-1);

const REQUESTS = [
  ["skills/list", {}],
  ["prompts/list", {}],
  ...SKILLS.flatMap((skill) => [
    ["skills/get", { uri: `skill://${skill}/SKILL.md` }],
    ["resources/directory/read", { uri: `skill://${skill}` }],
    ["resources/directory/read", { uri: `skill://${skill}/refs` }],
    ["prompts/get", { name: nameOf(skill) }],
  ]),
  ...[...MAIN_FILES, ...PARTS].map((path) => ["resources/read", { uri: `skill://${path}` }]),
];

const brains = fc.record({
  parts: fc.subarray(PARTS, { maxLength: 7 }),
  closed: fc.subarray([...PARTS, ...MAIN_FILES, "hr", "open/plan/refs"], { maxLength: 3 }),
  readsFiles: fc.boolean(),
});

/** All that a caller can learn of skills. */
async function answersOf(files: object, policy: object) {
  const caller = { kind: "user", name: "bo", groups: [] };
  const { catalogue, brain, text } = open(
    { "home.md": "# Home\n", ...files },
    { caller, policy: () => policy },
  );
  const [near, far] = InMemoryTransport.createLinkedPair();
  await createServer(catalogue, { caller: () => caller }, { isSessionless: true }).connect(far);
  const { client } = await connectClient(near);
  const answers = await Promise.all(
    REQUESTS.map(([method, params]) =>
      client.request({ method, params }, z.looseObject({})).catch(({ code, message }) => ({ code, message })),
    ),
  );
  const resources = (await client.listResources()).resources.filter(({ uri }) => uri.startsWith("skill:"));
  const lines = `${await text("query_pages")}\n${await text("validate")}`.split("\n");
  await brain.close();
  return { answers, resources, lines: lines.filter((line) => line.includes("SKILL.md")) };
}

test("a skill that a caller may not read all of is the same as none", { timeout: 120_000 }, async () => {
  const counts = new Set<number>();
  const property = fc.asyncProperty(brains, async ({ parts, closed, readsFiles }) => {
    const files = Object.fromEntries([
      ...SKILLS.map((skill) => [`${skill}/SKILL.md`, skillPage(nameOf(skill), `In ${skill}.`)]),
      ...parts.map((path) => [path, `In ${path}.`]),
    ]);
    const isHidden = (path: string) =>
      closed.some((start) => `${path}/`.startsWith(`${start}/`)) || !(readsFiles || path.endsWith(".md"));
    const filesOf = (skill: string) => Object.keys(files).filter((path) => path.startsWith(`${skill}/`));
    const kept = SKILLS.map(filesOf).filter((paths) => !paths.some(isHidden));
    const access = closed.map((path) => ({ path, allow: ["user:ada"] }));
    const restricted = await answersOf(files, { access, fileReaders: readsFiles ? ["user:bo"] : [] });
    expect(restricted).toEqual(await answersOf(pick(files, kept.flat()), { fileReaders: ["user:bo"] }));
    counts.add(restricted.resources.length);
  });
  await fc.assert(property, {
    seed: 7,
    numRuns: Number(process.env.PROPERTY_RUNS ?? 20),
    endOnFailure: true,
  });
  expect([...counts]).toEqual(expect.arrayContaining([1, 2, 3]));
});
