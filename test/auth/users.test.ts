import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { Accounts } from "../../src/auth/built-in/accounts.js";
import { CLI } from "../support/command.js";
import { makeFolder, writeFiles } from "../support/folders.js";
import { runCommand, startHttpHere } from "../support/run-command.js";
import { makeTeam, PASSWORD, signIn, statusWith } from "../support/sign-in.js";

describe("pagetools users", () => {
  test("says which brain it adds to", async () => {
    const { folder } = makeTeam();
    const { stdout } = await runCommand(["users", "add", "ada"], { cwd: folder, input: `${PASSWORD}\n` });
    expect(stdout).toContain(`Added ada to the brain at ${folder}.`);
  });

  test("adds, changes, lists and removes", async () => {
    const { users } = makeTeam();
    await users(["add", "bo"]);
    await users(["add", "ada", "--group", "people", "--group", "editors,sales"]);
    expect((await users(["list"])).stdout).toBe("ada  people, editors, sales\nbo\n");
    await users(["update", "bo", "--group", "sales"]);
    await users(["update", "ada", "--no-group"]);
    expect((await users(["list"])).stdout).toBe("ada\nbo   sales\n");
    await users(["remove", "ada"]);
    expect((await users(["list"])).stdout).toBe("bo  sales\n");
    expect(await users(["token", "bo"])).toEqual({
      status: 0,
      stdout: expect.stringMatching(/^\S{40,}\n$/),
      stderr: "",
    });
  });

  test("keeps an email address, and refuses what is none", async () => {
    const { users } = makeTeam();
    await users(["add", "ada", "--email", "ada@example.com", "--group", "people"]);
    await users(["add", "bo"]);
    await users(["update", "bo", "--email", " bo@example.org "]);
    expect((await users(["update", "ada", "--email", "Ada <a@example.com>"])).stderr).toContain(
      "Give it alone",
    );
    expect((await users(["list"])).stdout).toBe("ada <ada@example.com>  people\nbo <bo@example.org>\n");
  });

  test("shares a brain's own state folder with a running server", async () => {
    const { folder } = makeTeam();
    const { url, stderr } = await startHttpHere(folder, ["--auth"]);
    await expect.poll(stderr).toContain("pagetools users add NAME");
    await runCommand(["users", "add", "ada", "--brain", folder], { input: PASSWORD });
    const token = (await runCommand(["users", "token", "ada"], { cwd: folder })).stdout.trim();
    expect(await statusWith(url, token)).toBe(200);
    expect((await runCommand(["users", "list", "--brain", makeTeam().folder])).stdout).toBe("");
  });

  test("takes a password as Windows pipes it, and hashes it at full cost", async () => {
    const state = makeFolder();
    await runCommand(["users", "add", "ada", "--state-dir", state], { input: `\uFEFF${PASSWORD}\r\n` });
    expect(await new Accounts(state, expect.fail).withPassword("ada", PASSWORD)).toMatchObject({
      name: "ada",
      password: { scrypt: { N: 32_768, r: 8, p: 3 } },
    });
  });

  test("refuses bad input and changes nothing", async () => {
    const { users, state } = makeTeam();
    await users(["add", "grace"]);
    const before = readFileSync(join(state, "users.json"), "utf8");
    for (const [args, words, input] of [
      [["add", "Grace"], "already a user", "short\n"],
      [["update", "bo", "--password"], "There is no user", "short\n"],
      [["add", "a b"], "cannot be a name"],
      [["add", "bo", "--group", ""], "cannot be a name"],
      [["add", "bo"], "8 to 1000 characters", "short\n"],
      [["remove", "grase"], "did you mean `grace`?"],
      [["token", "bo"], "There is no user"],
    ])
      expect(await users(args, input)).toEqual({
        status: 1,
        stdout: "",
        stderr: expect.stringContaining(words),
      });
    expect(readFileSync(join(state, "users.json"), "utf8")).toBe(before);
  });

  test.each([
    ['{ "version": 2, "people": [] }', "format version 2"],
    ['{ "version": 1, "us', "not valid JSON"],
  ])("leaves alone a store that it cannot read: %s", async (content, words) => {
    const { users, state, start } = makeTeam();
    writeFiles(state, { "users.json": content });
    expect(await users(["add", "ada"])).toMatchObject({ status: 2, stderr: expect.stringContaining(words) });
    await expect(start()).rejects.toThrow(words);
    expect(readFileSync(join(state, "users.json"), "utf8")).toBe(content);
  });

  test("loses nothing when commands and the server write at once", async () => {
    const { addUser, state, start } = makeTeam();
    addUser("ada");
    const { url } = await start();
    const args = [CLI, "users", "token", "ada", "--state-dir", state];
    const byCommand = async () => (await promisify(execFile)(process.execPath, args)).stdout.trim();
    const bySignIn = async () => (await signIn(url, "ada")).saved.tokens.access_token;
    const tokens = await Promise.all(
      Array.from({ length: 12 }, (_, turn) => (turn % 3 ? byCommand() : bySignIn())),
    );
    for (const token of tokens) expect(await statusWith(url, token)).toBe(200);
  });
});
