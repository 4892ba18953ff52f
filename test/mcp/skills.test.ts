import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { SkillsClient } from "@modelcontextprotocol/client/ext/skills";
import { mapValues, range } from "es-toolkit";
import { expect, test, vi } from "vitest";
import { listSkills } from "../../src/catalogue/skills.js";
import { LIMITS } from "../../src/platform/limits.js";
import { connectClient } from "../support/command.js";
import { makeFolder, PIXEL, skillPage, writeFiles } from "../support/folders.js";
import { open } from "../support/in-process.js";
import { connectModernHttp, serveModern } from "../support/modern-client.js";
import { override } from "../support/overrides.js";
import { makeTeam } from "../support/sign-in.js";

const ROOT = "Équipe A/refunds";
const ROOT_URI = "skill://%C3%89quipe%20A/refunds";
const FRONT_MATTER =
  'name: refunds\ndescription: >\n  Refund a cafe\u0301.\nmetadata: { version: "1.10" }\nrank: 3';

/** Each would lose a byte if it were cleaned or decoded as a page is. */
const FILES = {
  "SKILL.md": `\uFEFF---\n${FRONT_MATTER}\n---\nDo it.  \n`.replaceAll("\n", "\r\n"),
  "Q&A #1 (50%).md": Buffer.from("\uFEFFWhy?", "utf16le"),
  "assets/empty": "",
  "assets/logo.png": PIXEL,
  "scripts/run.py": "\uFEFFprint('é')\r\n",
};
const REFUNDS = Object.fromEntries(Object.entries(FILES).map(([path, bytes]) => [`${ROOT}/${path}`, bytes]));

async function expectExactFiles(skills: SkillsClient) {
  const { skill } = await skills.get(`${ROOT_URI}/SKILL.md`);
  expect((await skills.list()).skills).toContainEqual(skill);
  const read = await Promise.all(skill.resources.map(({ uri }) => skills.read(skill, uri)));
  const byPath = read.map(({ uri, bytes, verified }) => [
    decodeURIComponent(uri.slice(ROOT_URI.length + 1)),
    verified && Buffer.from(bytes),
  ]);
  expect(Object.fromEntries(byPath)).toEqual(mapValues(FILES, (bytes) => Buffer.from(bytes)));
}

test("on stdio the official client verifies every file, and an edit shows in the next list", async () => {
  const folder = makeFolder(REFUNDS);
  const { client, notices } = await serveModern(folder);
  const skills = new SkillsClient(client);
  await expectExactFiles(skills);
  expect(
    (await skills.readDirectory(ROOT_URI)).resources.map(({ name, mimeType }) => [name, mimeType]),
  ).toEqual([
    ["SKILL.md", "text/markdown"],
    ["Q&A #1 (50%).md", "text/markdown"],
    ["assets", "inode/directory"],
    ["scripts", "inode/directory"],
  ]);

  const more = range(100).map((count) => [`s${count}/SKILL.md`, skillPage(`s${count}`)]);
  writeFiles(folder, { ...Object.fromEntries(more), [`${ROOT}/scripts/run.py`]: "pass" });
  const listed = (await skills.list()).skills;
  expect(listed).toHaveLength(101);
  expect(await skills.read(listed.at(-1), "scripts/run.py")).toMatchObject({ text: "pass", verified: true });
  await vi.waitFor(() => expect(notices).toContain("notifications/prompts/list_changed"), 10_000);
});

test("behind sign-in a caller gets the skills that they may read all of, in either era", async () => {
  const team = makeTeam({
    pages: {
      ...REFUNDS,
      "open/SKILL.md": skillPage("open"),
      "part/SKILL.md": skillPage("part"),
      "part/pay.md": "Bands.",
    },
    policy: { access: [{ path: "part/pay.md", allow: ["user:ada"] }], fileReaders: ["user:ada"] },
  });
  const [ada, bo] = [team.addUser("ada"), team.addUser("bo")];
  const { url } = await team.start();
  const legacy = new StreamableHTTPClientTransport(new URL(url), {
    requestInit: { headers: { authorization: `Bearer ${ada}` } },
  });
  for (const { client } of [
    await connectModernHttp(url, { token: ada }),
    await connectClient(legacy, {}, Client),
  ])
    await expectExactFiles(new SkillsClient(client));

  const { client } = await connectModernHttp(url, { token: bo });
  const skills = new SkillsClient(client);
  expect(await skills.list()).toMatchObject({
    skills: [{ uri: "skill://open/SKILL.md" }],
    cacheScope: "private",
  });
  expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual(["open", "make_tool"]);
  const refusals = (root: string) =>
    Promise.all(
      [
        skills.get(`${root}/SKILL.md`),
        skills.readDirectory(root),
        client.readResource({ uri: `${root}/SKILL.md` }),
      ].map((asked) => asked.catch(({ code, message }) => [code, message.replace(root, "")])),
    );
  const ofNone = await refusals("skill://none");
  expect(ofNone.map(([code]) => code)).toEqual([-32602, -32602, -32602]);
  for (const root of [ROOT_URI, "skill://part"]) expect(await refusals(root)).toEqual(ofNone);
  await expect(client.readResource({ uri: "skill://open/..%2Fpart/pay.md" })).rejects.toThrow("no resource");
});

test("listing skills reads no other page", async () => {
  const { brain } = open({ "a.md": "# A\n", "s/SKILL.md": skillPage("s") });
  // Whatever waits for all pages is refused in a brain with too many.
  override(LIMITS, { pages: 1 });
  const snapshot = await brain.snapshot();
  expect((await listSkills(snapshot, undefined)).skills).toHaveLength(1);
  await expect(snapshot.reader.pages()).rejects.toThrow();
});
