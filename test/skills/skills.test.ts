import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { getPrompt, listPrompts } from "../../src/catalogue/prompts.js";
import { checkText } from "../../src/lsp/diagnostics.js";
import { LIMITS } from "../../src/platform/limits.js";
import { skillsOf } from "../../src/skills/skills.js";
import { EXAMPLE_BRAIN, type Files, makeFolder, skillPage, toolPage } from "../support/folders.js";
import { open } from "../support/in-process.js";
import { override } from "../support/overrides.js";
import { runCommand } from "../support/run-command.js";

async function look(source: string | Files, options = {}) {
  const opened = open(source, options);
  const snapshot = await opened.brain.snapshot(options.caller);
  const skills = await skillsOf(snapshot.reader);
  const warnings = (await opened.report()).diagnostics;
  return { ...opened, snapshot, skills, names: skills.map(({ name }) => name), warnings };
}

const front = (lines: string) => `---\n${lines}\n---\nDo it.\n`;

test("an invalid skill is not served, and a warning says so and why", async () => {
  const invalid = {
    bare: ["Do it.", "does not begin with YAML front matter"],
    toml: ['+++\nname = "toml"\ndescription = "x"\n+++\n', "does not begin with YAML front matter"],
    empty: ["---\n---\n", "`name` is missing"],
    silent: [front("name: silent"), "`description` is missing"],
    blank: [front('name: blank\ndescription: " "'), "`description` is empty"],
    long: [skillPage("long", "😀".repeat(1_025)), "has 1,025 characters, and the limit is 1,024"],
    Upper: [skillPage("Upper"), "`name` is not valid"],
    "a--b": [skillPage("a--b"), "`name` is not valid"],
    ["n".repeat(65)]: [skillPage("n".repeat(65)), "`name` is not valid"],
    2026: [front("name: 2026\ndescription: x"), "`name` is not text"],
    folder: [skillPage("other"), "its name `other` is not that of its folder, `folder`"],
    colon: [front("name: colon\ndescription: Use when: asked"), "not valid YAML"],
    twice: [front("name: twice\nname: twice\ndescription: x"), "not valid YAML"],
    meta: [front("name: meta\ndescription: x\nmetadata:\n  version: 1.0"), "`metadata.version` is not text"],
    needs: [front("name: needs\ndescription: x\ncompatibility: [git]"), "`compatibility` is not text"],
    unset: [front("name: unset\ndescription: x\ncompatibility:"), "`compatibility` is empty"],
    nan: [front("name: nan\ndescription: x\nscore: .nan"), "cannot be sent as JSON"],
    loop: [front("name: loop\ndescription: x\nall: &a [*a]"), "cannot be sent as JSON"],
    wide: [Buffer.from(`\uFEFF${skillPage("wide")}`, "utf16le"), "is not UTF-8"],
    latin: [Buffer.from(skillPage("latin", "Café"), "latin1"), "is not UTF-8"],
  };
  const files = Object.entries(invalid).map(([name, [content]]) => [`${name}/SKILL.md`, content]);
  const { names, warnings } = await look({
    ...Object.fromEntries(files),
    "full/SKILL.md": skillPage("full", "😀".repeat(1_024)),
  });
  expect(names).toEqual(["full"]);
  expect(warnings.filter(({ severity }) => severity === "error")).toEqual([]);
  const about = (name: string) =>
    warnings.filter(({ path, code }) => path === `${name}/SKILL.md` && code === "bad-skill");
  for (const [name, [, reason]] of Object.entries(invalid)) {
    expect(about(name)[0]?.message, name).toMatch(/^The skill is not served: /);
    expect(about(name)[0]?.message, name).toContain(reason);
  }
  expect(about("folder")).toMatchObject([{ line: 2, column: 7, endColumn: 12, suggestion: "folder" }]);
  expect(about("full")).toEqual([]);
});

test("a skill in YAML that the official client cannot read is served, with a warning at the value", async () => {
  const beyond = {
    wrapped: 'description: "Use it\n  when asked"',
    listed: "description: x\ntags: [a,\n  b]",
    anchored: "description: &d x\nsummary: *d",
    tagged: "description: !!str x",
    indented: "description: |2\n   x",
  };
  const within = {
    folded: "description: >-\n  Use it\n  when asked\ntags: [a, b]",
    plain: "description: a\n  b",
  };
  const { names, warnings } = await look(
    Object.fromEntries(
      Object.entries({ ...beyond, ...within }).map(([name, lines]) => [
        `${name}/SKILL.md`,
        front(`name: ${name}\n${lines}`),
      ]),
    ),
  );
  expect(names).toHaveLength(7);
  expect(warnings.map(({ path, line }) => `${path}:${line}`)).toEqual([
    "anchored/SKILL.md:3",
    "indented/SKILL.md:3",
    "listed/SKILL.md:4",
    "tagged/SKILL.md:3",
    "wrapped/SKILL.md:3",
  ]);
  expect(warnings[0].message).toContain("may refuse the skill");
});

test("a write or a move that leaves a skill unserved says so", async () => {
  const { text } = open({ "a/SKILL.md": skillPage("a"), "b/SKILL.md": skillPage("b"), "c/SKILL.md": "" });
  expect(await text("write_page", { path: "a/SKILL.md", append: "More." })).not.toContain("not served");
  expect(await text("write_page", { path: "a/SKILL.md", set: { description: null } })).toContain(
    "The skill is not served: `description` is missing.",
  );
  expect(await text("move_page", { path: "b", to: "d" })).toMatch(
    /\nd\/SKILL.md:2:7 warning bad-skill: .* its name `b` is not that of its folder, `d`[^\n]*$/,
  );
});

test("a SKILL.md in the wrong place, or a second skill of one name, is not served", async () => {
  const { skills, warnings } = await look({
    "SKILL.md": skillPage("top"),
    "small/skill.md": skillPage("small"),
    "notes/skill.md": "# What a skill is\n",
    "a/same/SKILL.md": skillPage("same"),
    "b/same/SKILL.md": skillPage("same"),
  });
  expect(skills.map(({ folder }) => folder)).toEqual(["a/same"]);
  expect(warnings.map(({ path, message }) => `${path}: ${message}`).sort()).toEqual([
    "SKILL.md: The skill is not served: it needs a folder of its own, `top/`.",
    "b/same/SKILL.md: The skill is not served: its name is taken by `a/same/SKILL.md`.",
    "small/skill.md: The skill is not served: its file must be named `SKILL.md`, in capitals.",
  ]);
});

test("a skill is served up to the limits, and not past them", async () => {
  override(LIMITS, { skillFiles: 2, skillBytes: 200 });
  const room = (name: string) => 200 - skillPage(name).length;
  const { names, warnings } = await look({
    "fits/SKILL.md": skillPage("fits"),
    "fits/a.txt": "x".repeat(room("fits")),
    "heavy/SKILL.md": skillPage("heavy"),
    "heavy/a.txt": "x".repeat(room("heavy") + 1),
    "many/SKILL.md": skillPage("many"),
    "many/a.txt": "",
    "many/b/c.txt": "",
  });
  expect(names).toEqual(["fits"]);
  expect(warnings.map(({ message }) => message)).toEqual([
    expect.stringContaining("its files have over"),
    expect.stringContaining("it has over 2 files"),
  ]);
});

test("a skill's files leave out dot files, ignored files and links that lead out", async () => {
  const folder = makeFolder({
    "pagetools.json": JSON.stringify({ ignore: ["**/*.bak"] }),
    ".gitignore": "*.pyc\nbuild/\n",
    "secret.md": skillPage("linked"),
    "linked/a.txt": "",
    "s/SKILL.md": skillPage("s"),
    "s/inner/SKILL.md": skillPage("inner"),
    ...Object.fromEntries(
      ["run.py", "run.pyc", "a.bak", ".env", ".a.md", ".git/a", "build/a"].map((name) => [`s/${name}`, "x"]),
    ),
  });
  const links = {
    "s/same.py": "run.py",
    "s/out.md": "../secret.md",
    "s/out.txt": join(makeFolder({ "a.txt": "x" }), "a.txt"),
    "s/env.txt": ".env",
    "s/up": "..",
    "linked/SKILL.md": "../secret.md",
  };
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(folder, path));
  const { skills, warnings } = await look(folder);
  expect(skills.map(({ files }) => files.map(({ path }) => path))).toEqual([
    ["s/SKILL.md", "s/inner/SKILL.md", "s/run.py", "s/same.py"],
    ["s/inner/SKILL.md"],
  ]);
  expect(warnings.find(({ code }) => code === "bad-skill")?.message).toContain("leads out of its folder");
});

test("a link to a file that the skill lacks gets one warning, and the skill is served", async () => {
  const links = ["refs/a%20b.md#top", "refs/", "./run.py", "gone.py", "refs/A%20B.md", "../home.md", ".env"];
  const { names, warnings } = await look({
    "home.md": "# Home\n",
    "s/SKILL.md": `${skillPage("s")}\n${links.map((link) => `[it](${link})`).join("\n")}\n[[home]]\n`,
    "s/refs/a b.md": "# Top\n\n[back](../SKILL.md)\n",
    "s/run.py": "",
    "s/.env": "",
  });
  expect(names).toEqual(["s"]);
  expect(warnings.map(({ code, message }) => [code, /`(.*?)`/.exec(message)[1]])).toEqual(
    ["gone.py", "refs/A B.md", "../home.md", ".env"].map((target) => ["broken-link", target]),
  );
});

test("a page in a skill's folder is no tool, and the tools beside it stay", async () => {
  const tool = toolPage("op: list_pages");
  const { report, names, warnings } = await look({
    "wiki/SKILL.md": "# Not a skill\n",
    "wiki/tools/kept.md": tool,
    "wiki/tools/s/SKILL.md": skillPage("s"),
    "wiki/tools/s/tools/inner.md": tool,
  });
  expect(names).toEqual(["s"]);
  expect((await report()).tools.map(({ name }) => name)).toEqual(["tool_kept"]);
  expect(warnings).toMatchObject([
    { path: "wiki/tools/s/tools/inner.md", code: "ignored-block", hint: expect.stringContaining("SKILL.md") },
  ]);
});

test("a skill that a caller cannot read whole takes no name, and gets no warning", async () => {
  const { skills, warnings } = await look(
    {
      "a/same/SKILL.md": skillPage("same"),
      "a/same/pay.md": "Bands.",
      "b/same/SKILL.md": skillPage("same"),
      "c/invalid/SKILL.md": skillPage("other"),
      "c/invalid/run.py": "",
    },
    {
      caller: { kind: "user", name: "bo", groups: [] },
      policy: () => ({ access: [{ path: "a/same/pay.md", allow: ["user:ada"] }] }),
    },
  );
  expect(skills.map(({ folder }) => folder)).toEqual(["b/same"]);
  expect(warnings).toEqual([]);
});

test("without the extension, the example's skill is a prompt, and the overview leads to it", async () => {
  const { snapshot, text } = await look(EXAMPLE_BRAIN);
  const prompts = (await listPrompts(snapshot)).map(({ name }) => name);
  const prompt = (await getPrompt(snapshot, "renewal-call", { request: "Acme" }, false)).text;
  const tools = prompt.match(/tool_\w+/g);
  expect(tools).toHaveLength(2);
  expect(prompts).toEqual(expect.arrayContaining(["renewal-call", ...tools]));
  expect(prompt).toMatch(/\n- references\/follow-up.md\n\nMy request: Acme$/);
  expect(prompt).not.toContain("description:");
  const [, path] = /^- (\S+SKILL\.md): Prepare a call/m.exec(await text("query_pages"));
  expect(await text("read_page", { path })).toContain("tool_renewals");
});

test("`new` writes a valid skill and displaces nothing, and `list` shows it", async () => {
  const folder = makeFolder({
    "wiki/old/taken/SKILL.md": skillPage("taken"),
    "wiki/old/bad/SKILL.md": "Do it.",
    "wiki/skills/busy/tools/a.md": toolPage("op: list_pages"),
  });
  const add = (name: string) => runCommand(["new", name, "--kind", "skill", "--brain", folder]);
  for (const name of ["Release Notes", "2026"]) expect(await add(name)).toMatchObject({ status: 0 });
  const path = join(folder, "wiki/skills/release-notes/SKILL.md");
  const written = readFileSync(path, "utf8");
  const refusals = {
    "release-notes": "exists",
    taken: "is taken",
    busy: "stop being a tool",
    "../a": "cannot name",
  };
  for (const [name, reason] of Object.entries(refusals)) expect((await add(name)).stderr).toContain(reason);
  expect(readFileSync(path, "utf8")).toBe(written);

  const { stdout, stderr } = await runCommand(["list", folder]);
  expect(stdout).toContain("skill · wiki/skills/release-notes/SKILL.md · 1 file\n\n3 skills.");
  expect(stderr).toContain("Not served: 1 skill.");
  const { skills } = JSON.parse((await runCommand(["list", folder, "--json"])).stdout);
  expect(skills.map(({ name }) => name)).toEqual(["taken", "2026", "release-notes"]);
});

test("a new SKILL.md may lie below a tools folder, but never above a tool", async () => {
  const tool = toolPage("op: list_pages");
  const { text, refusal } = open({ "team/tools/a.md": tool });
  expect(await text("write_page", { path: "team/tools/s/SKILL.md", content: skillPage("s") })).toContain(
    "Created",
  );
  for (const path of ["team/SKILL.md", "team/tools/SKILL.md"])
    expect(await refusal("write_page", { path, content: skillPage("team") })).toContain(
      "`tool_a` (team/tools/a.md) would lie in the skill's folder, and stop being a tool",
    );
  expect(await refusal("check_tool", { path: "team/tools/s/b.md", source: tool })).toContain(
    "has a SKILL.md",
  );
});

test("a new SKILL.md above a guarded folder is refused, whether or not a tool is in it", async () => {
  const options = {
    caller: { kind: "user", name: "bo", groups: [] },
    policy: () => ({ access: [{ path: "Team/tools" }], writers: ["user:bo"] }),
  };
  const write = (path: string, files: Files) =>
    open({ "a.md": "", ...files }, options).call("write_page", { path, content: skillPage("team") });
  const above = await write("team/SKILL.md", {});
  expect(JSON.stringify(above)).toContain("closed to you");
  expect(await write("team/SKILL.md", { "team/tools/b.md": toolPage("op: list_pages") })).toEqual(above);
  expect(JSON.stringify(await write("skills/team/SKILL.md", {}))).toContain("Created");
});

test("a draft in a hidden skill's folder is checked as if there were no such skill", async () => {
  const options = {
    caller: { kind: "user", name: "bo", groups: [] },
    policy: () => ({ access: [{ path: "tools/s" }] }),
  };
  const check = (files: Files) =>
    open({ "a.md": "", ...files }, options).call("check_tool", {
      path: "tools/s/b.md",
      source: toolPage("op: list_pages"),
    });
  expect(await check({ "tools/s/SKILL.md": skillPage("s") })).toEqual(await check({}));
});

test("a SKILL.md with no title goes by its skill's name", async () => {
  const { text } = open({ "refunds/SKILL.md": skillPage("refunds") });
  expect(await text("list_pages")).toContain("[refunds](refunds/SKILL.md)");
  expect(await text("read_page", { path: "refunds" })).toMatch(/^refunds\/SKILL.md/);
});

test("the editor checks a skill's unsaved text", async () => {
  const { brain } = open({ "s/SKILL.md": skillPage("s") });
  const snapshot = (await brain.snapshot()).overlay(new Map([["s/SKILL.md", skillPage("t")]]));
  const found = await checkText({ snapshot, page: snapshot.reader.page("s/SKILL.md") });
  expect(found).toMatchObject([{ code: "bad-skill", severity: "warning", line: 2, suggestion: "s" }]);
});
