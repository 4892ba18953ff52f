import { symlinkSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Accounts } from "../../src/auth/built-in/accounts.js";
import { writeFiles } from "../support/folders.js";
import { MENU, rule, start, startWith } from "../support/live-policy.js";
import { runCommand, startHttpHere } from "../support/run-command.js";
import { makeTeam, PAGES, PASSWORD } from "../support/sign-in.js";

describe("a rule's path", () => {
  test.each(["wiki/hr/**", "wiki/hr/*", "hr/", "hr/**", "\\HR\\*"])("%s guards wiki/hr/", async (path) => {
    const { seenBy, warnings } = await startWith(rule(path, "group:people"));
    expect(await seenBy()).toEqual([MENU]);
    expect(await seenBy("people")).toHaveLength(4);
    expect(warnings).toEqual([]);
  });

  test.each([
    ["STRASSE", "Straße"],
    ["ΜΙΣΘΟΣ", "μισθοσ"],
  ])("%s guards %s, which is one folder with it on some disks", async (path, folder) => {
    const pages = { [MENU]: "", [`wiki/${folder}/pay.md`]: "" };
    const { seenBy } = await start(makeTeam({ pages, policy: { access: [rule(path)] } }));
    expect(await seenBy()).toEqual([MENU]);
  });

  test.each(["wiki/*/pay.md", "wiki/hr/*.md", "wiki/hr*", "**/hr"])("%s is invalid", async (path) => {
    await expect(startWith(rule(path))).rejects.toThrow(/access\.0\.path.*such as `wiki\/hr\/`/);
  });

  test.each(["wiki/hr/**", "hr"])("%s yields to the plain spelling", async (path) => {
    const { seenBy } = await startWith(rule(path, "group:a"), rule("wiki/hr", "group:b"));
    expect([(await seenBy("a")).length, (await seenBy("b")).length]).toEqual([1, 4]);
  });

  test("takes brackets as plain characters, and `/` as the whole brain", async () => {
    const { seenBy, write, snapshot } = await startWith(rule("/"), rule("wiki/[hr]", "user:bo"));
    write({ "wiki/[hr]/a.md": "", "wiki/h/a.md": "" });
    expect(await seenBy()).toEqual(["wiki/[hr]/a.md"]);
    const { hasSameReaders } = (await snapshot()).access;
    expect([hasSameReaders(MENU, "wiki/h/a.md"), hasSameReaders(MENU, "wiki/[hr]/a.md")]).toEqual([
      true,
      false,
    ]);
  });
});

test("the log names a user or group that no account has", async () => {
  const team = makeTeam({
    policy: { access: [rule("wiki/hr", "group:people", "group:poeple")], writers: ["user:ada", "user:al"] },
  });
  await new Accounts(team.state, () => undefined).add("ada", ["people"], async () => PASSWORD);
  const { warnings } = await start(team, { hasAccounts: true });
  expect(warnings).toEqual([expect.stringContaining("`group:poeple`"), expect.stringContaining("`user:al`")]);
});

test("a server whose state folder would change with a repointed link says so", async () => {
  const { folder, state } = makeTeam();
  const link = `${folder}-current`;
  symlinkSync(folder, link, "junction");
  const logOf = async (...flags: string[]) => (await startHttpHere(link, ["--auth", ...flags])).stderr();
  expect(await logOf()).toContain("is a symbolic link");
  expect(await logOf("--state-dir", state)).not.toContain("is a symbolic link");
});

test("validate --policy makes an error of a rule that matches no file", async () => {
  const { folder, policyFile } = makeTeam({ policy: { access: [rule("hr/**"), rule("wiki/legal/")] } });
  const { status, stdout } = await runCommand(["validate", folder, "--policy", policyFile]);
  expect(status).toBe(1);
  expect(stdout).toMatch(/unmatched-rule.*`wiki\/legal\/`|`wiki\/legal\/`.*unmatched-rule/s);
  expect(stdout).toContain("1 error");
});

test("validate --policy counts a base or a picture as a rule's file, also outside the content roots", async () => {
  const pages = { ...PAGES, "wiki/legal/Cases.base": "", "wiki/board/plan.png": "", "scans/pay.png": "" };
  const { folder, policyFile } = makeTeam({
    pages,
    policy: { access: ["legal", "board", "scans"].map((path) => rule(path)) },
  });
  expect((await runCommand(["validate", folder, "--policy", policyFile])).stdout).not.toContain(
    "unmatched-rule",
  );
});

test.each([
  ['{ "access": [{ "path": "wiki/hr/" }], "access": [] }', "access"],
  ['{ "access": [{ "path": "wiki/hr/", "p\\u0061th": "wiki/menu.md" }] }', "path"],
])("a policy with a key twice is invalid: %s", async (text, key) => {
  const team = makeTeam();
  const { seenBy, warnings } = await start(team);
  writeFileSync(team.policyFile, text);
  expect(await seenBy()).toEqual([MENU]);
  expect(warnings).toEqual([expect.stringContaining(`has the key \`${key}\` twice`)]);
  await expect(start(team)).rejects.toThrow("twice");
});

test("a server with sign-in does not guess whether a vault is all of the brain", async () => {
  const team = makeTeam();
  writeFiles(team.folder, { ".obsidian/app.json": "{}", "private.md": "Private." });
  await expect(team.start()).rejects.toThrow("content");
});

test("callers share a key only if they see the same, files included", async () => {
  const { brain, snapshot } = await start(
    makeTeam({ policy: { access: [rule("hr", "group:people")], fileReaders: ["group:files"] } }),
  );
  const groups = [[], ["files"], ["people"], ["people", "files"]];
  const accesses = await Promise.all(groups.map(async (own) => (await snapshot(...own)).access));
  expect(accesses.map(({ readsFiles }) => readsFiles)).toEqual([false, true, false, true]);
  expect(new Set(accesses.map(({ key }) => key)).size).toBe(4);
  expect(accesses[3].key).toBe((await brain.snapshot()).access.key);
});
