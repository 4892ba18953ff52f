import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { PageWriter } from "../../../src/authoring/page-writer.js";
import { OWNER } from "../../../src/brain/access.js";
import { Catalogue } from "../../../src/catalogue/catalogue.js";
import { commit, git, makeFolder, PROJECT, writeFiles } from "../../support/folders.js";
import { editorOf, MENU, PAGES, PAY, rule, start, startWith } from "../../support/live-policy.js";
import { makeTeam, POLICY } from "../../support/sign-in.js";

const LONG = Array.from({ length: 40 }, (_, line) => `Band ${line} pays ${line * 7}.\n`).join("");
const BO = { kind: "user", name: "bo", groups: [] };

describe.each([
  ["is running", false],
  ["is stopped", true],
])("while the server %s", (_, isStopped) => {
  /** Makes each change in turn, with a look or a restart after it. */
  async function after(changes, { pages = {}, policy = POLICY as object, isInGit = false } = {}) {
    const team = makeTeam({ pages: { ...PAGES, ...pages }, policy });
    if (isInGit) commit(team.folder, "Ada", "2026-01-01");
    let server = await start(team);
    for (const change of changes) {
      if (isStopped) await server.stop();
      change({ ...team, ...editorOf(team.folder), git: (...args) => git(team.folder, args) });
      if (isStopped) server = await start(team);
      await server.seenBy();
    }
    return server;
  }

  test("a renamed folder stays closed, with what is added to it, and the log says how to open it", async () => {
    const { seenBy, warnings } = await after([
      ({ move }) => move("wiki/hr", "wiki/people"),
      ({ move, write }) => [move("wiki/people", "wiki/org/team"), write({ "wiki/hr/again.md": "Again." })],
      ({ write }) => write({ "wiki/org/team/later.md": "Later.", "wiki/news.md": "News." }),
    ]);
    expect(await seenBy()).toEqual([MENU, "wiki/news.md"]);
    expect(await seenBy("people")).toHaveLength(7);
    expect(warnings[0]).toMatch(/rule for `wiki\/hr\/`: `wiki\/people`.*neverHeld/);
  });

  test("one page that is moved or copied out stays closed, until the policy lifts its hold", async () => {
    const { seenBy, setPolicy } = await after([
      ({ move }) => move("wiki/hr/pay.md", "wiki/bands.md"),
      ({ copy }) => copy("wiki/hr/cases", "wiki/cases"),
    ]);
    expect(await seenBy()).toEqual([MENU]);
    setPolicy({ ...POLICY, neverHeld: ["bands.md", "wiki/cases/one.md"] });
    expect(await seenBy()).toEqual(["wiki/bands.md", "wiki/cases/one.md", MENU]);
  });

  test("a page that goes and comes back elsewhere stays closed, though its file is empty at first", async () => {
    const { seenBy } = await after([
      ({ remove }) => remove("wiki/hr/pay.md"),
      ({ write }) => write({ "wiki/bands.md": "" }),
      ({ write }) => write({ "wiki/bands.md": PAY }),
    ]);
    expect(await seenBy()).toEqual([MENU]);
  });

  test("pictures, bases and other files stay closed, also outside the content roots", async () => {
    const names = ["scan.png", "Staff.base", "pay.csv"];
    const pages = Object.fromEntries([...names, "chart.png"].map((name) => [`wiki/hr/${name}`, name]));
    const { snapshot } = await after(
      [
        ({ move }) => names.map((name) => move(`wiki/hr/${name}`, `wiki/new-${name}`)),
        ({ move }) => move("wiki/hr/chart.png", "assets/a.png"),
      ],
      { pages: { ...pages, "assets/logo.png": "Logo" } },
    );
    const { reader } = await snapshot();
    expect([...reader.basePaths(), ...reader.otherPaths()]).toEqual([]);
    const read = (path: string) => reader.otherFiles().read(path, 100)?.toString();
    expect([read("assets/a.png"), read("assets/logo.png")]).toEqual([undefined, "Logo"]);
  });

  test.each([
    ["as they are", ""],
    ["with edits", "Edited.\n"],
  ])("a merge that swaps two pages %s opens neither", async (_, edit) => {
    const pages = { "wiki/hr/index.md": LONG, "wiki/pub/index.md": "Welcome to all of you.\n".repeat(40) };
    const swap = ({ git, write }) => {
      git("switch", "--quiet", "--create", "swap");
      write({ "wiki/hr/index.md": pages["wiki/pub/index.md"] + edit, "wiki/pub/index.md": LONG + edit });
      git("commit", "--all", "--message=Swap");
      git("switch", "--quiet", "main");
      git("merge", "--no-ff", "--message=Merge", "swap");
    };
    expect(await (await after([swap], { pages, isInGit: true })).seenBy()).toEqual([MENU]);
  });

  test.each(["staged", "committed"])(
    "a page that git renames stays closed when %s with edits",
    async (stage) => {
      const rename = ({ git, write }) => {
        git("mv", "wiki/hr/long.md", "wiki/bands.md");
        write({ "wiki/bands.md": `${LONG}Edited.\n` });
        if (stage === "committed") git("commit", "--all", "--message=Rename");
      };
      const { seenBy } = await after([rename], { pages: { "wiki/hr/long.md": LONG }, isInGit: true });
      expect(await seenBy()).toEqual([MENU]);
    },
  );

  test("a page that was guarded only between two commits stays closed", async () => {
    const pull = ({ folder, git }) => {
      commit(folder, "Ada", "2026-01-02", { "wiki/hr/long.md": LONG });
      git("mv", "wiki/hr/long.md", "wiki/bands.md");
      commit(folder, "Ada", "2026-01-03");
      commit(folder, "Ada", "2026-01-04", { "wiki/bands.md": "Rewritten." });
    };
    expect(await (await after([pull], { isInGit: true })).seenBy()).toEqual([MENU]);
  });

  test("a page that is rewritten on its way stays closed by its name", async () => {
    const { seenBy } = await after([
      ({ remove, write }) => [remove("wiki/hr/pay.md"), write({ "wiki/people/pay.md": "Rewritten." })],
      ({ write }) => write({ "wiki/shop/pay.md": "How to pay." }),
    ]);
    expect(await seenBy()).toEqual([MENU, "wiki/shop/pay.md"]);
  });

  test("what is new is held while a rule has lost its files, and what was open stays so", async () => {
    const { seenBy, setPolicy, warnings } = await after([
      ({ remove }) => remove("wiki/hr"),
      ({ write, move }) => [
        write({ "wiki/people/bands.md": "Rewritten." }),
        move(MENU, "wiki/people/food.md"),
      ],
    ]);
    expect(await seenBy()).toEqual(["wiki/people/food.md"]);
    expect(warnings).toContainEqual(expect.stringContaining("has lost all its files"));
    setPolicy({});
    expect(await seenBy()).toHaveLength(2);
  });

  test("a folder that is archived and begun afresh stays closed", async () => {
    const { seenBy } = await after([
      ({ move, write }) => [
        move("wiki/hr", "wiki/hr-2025"),
        write({ "wiki/hr/index.md": "# This year\n", "wiki/hr/pay.md": "To be set." }),
      ],
    ]);
    expect(await seenBy()).toEqual([MENU]);
  });

  test("namesakes of edited pages, empty files and copies of an open template are open", async () => {
    const pages = { "wiki/template.md": "# Title\n", "wiki/hr/new.md": "# Title\n", "wiki/hr/empty.md": "" };
    const added = { "wiki/eng/empty.md": "", "wiki/eng/new.md": "# Title\n", "wiki/eng/pay.md": "B" };
    const { seenBy } = await after([({ write }) => write({ ...added, "wiki/hr/pay.md": "A" })], { pages });
    expect(await seenBy()).toEqual([...Object.keys(added), MENU, "wiki/template.md"]);
  });

  test("an open page stays open beside guarded ones, in an old folder or a new one", async () => {
    const { seenBy } = await after([
      ({ move }) => move("wiki/hr/pay.md", "wiki/pay.md"),
      ({ move }) => [move("wiki/hr/index.md", "wiki/all/index.md"), move(MENU, "wiki/all/menu.md")],
    ]);
    expect(await seenBy()).toEqual(["wiki/all/menu.md"]);
  });

  test("a folder keeps the rules inside it", async () => {
    const policy = { access: [...POLICY.access, rule("wiki/hr/cases", "group:legal")] };
    const { seenBy } = await after([({ move }) => move("wiki/hr", "wiki/people")], { policy });
    expect(await seenBy("people")).toEqual([MENU, "wiki/people/index.md", "wiki/people/pay.md"]);
    expect(await seenBy("legal")).toEqual([MENU, "wiki/people/cases/one.md"]);
  });

  test("a short rule keeps its pages when the content roots change", async () => {
    const widen = ({ write }) => write({ "pagetools.json": '{ "content": ["."] }' });
    expect(await (await after([widen], { policy: { access: [rule("hr/")] } })).seenBy()).toEqual([MENU]);
  });

  describe.each([
    ["with", (team) => team.move("wiki/hr", "wiki/people")],
    ["without one page of", (team) => team.move("wiki/hr/index.md", "wiki/people/index.md")],
  ])("when a rule moves %s its folder", (_, move) => {
    const update = (team) => team.setPolicy({ access: [rule("wiki/people/", "group:people")] });
    test.each([
      ["after it", [move, update]],
      ["before it", [update, move]],
      ["and is then removed", [move, update, (team) => team.setPolicy({})]],
      ["at once", [(team) => [move(team), update(team)]]],
    ])("%s, a deleted page stays closed", async (_, changes) => {
      const restore = ({ write }) => write({ "wiki/hr/pay.md": PAY });
      const { seenBy } = await after([({ remove }) => remove("wiki/hr/pay.md"), ...changes, restore]);
      expect(await seenBy()).not.toContain("wiki/hr/pay.md");
      expect(await seenBy("people")).toContain("wiki/hr/pay.md");
    });
  });
});

test("after a folder and its rule have moved, neither an undo nor the past gives its deleted page away", async () => {
  const grants = { writers: ["user:bo"], historyReaders: ["user:bo"] };
  const team = makeTeam({ pages: PAGES, policy: { ...POLICY, ...grants } });
  commit(team.folder, "Ada", "2026-01-01");
  const { brain, move, setPolicy } = await start(team);
  const catalogue = new Catalogue(brain, { writer: new PageWriter(brain) });
  const call = async (caller, name, args) => (await catalogue.callTool({ caller }, name, args)).text;
  const { id } = await new PageWriter(brain).delete(OWNER, { path: "wiki/hr/pay.md" });
  commit(team.folder, "Ada", "2026-01-02");
  move("wiki/hr/index.md", "wiki/people/index.md");
  commit(team.folder, "Ada", "2026-01-03");
  setPolicy({ access: [rule("wiki/people/", "group:people")], ...grants });

  const past = { path: "wiki/hr/pay.md", at: "2026-01-01" };
  expect(await call(OWNER, "read_page", past)).toContain("Bands");
  expect(await call(BO, "read_page", past)).not.toContain("Bands");
  expect(await call(BO, "undo_change", { id })).toContain("There is no change");
  await call({ ...BO, groups: ["people"] }, "undo_change", { id });
  expect(readFileSync(join(team.folder, past.path), "utf8")).toBe(PAY);
  expect(await call(BO, "read_page", { path: past.path })).not.toContain("Bands");
});

test("a first start asks git where the files of a rule that matches none have gone", async () => {
  const team = makeTeam({
    pages: { ...PAGES, "wiki/legal/a.md": "A", "wiki/legal/b.md": "B" },
    policy: { access: [rule("hr"), rule("legal")] },
  });
  commit(team.folder, "Ada", "2026-01-01");
  for (const [from, to] of [
    ["hr", "people"],
    ["people", "staff"],
    ["legal/a.md", "published.md"],
  ]) {
    git(team.folder, ["mv", `wiki/${from}`, `wiki/${to}`]);
    commit(team.folder, "Ada", "2026-01-02");
  }
  expect(await (await start(team)).seenBy()).toEqual([MENU, "wiki/published.md"]);
});

describe("a hold", () => {
  test("is made by a server that polls", async () => {
    const { seenBy, move } = await start(makeTeam({ pages: PAGES }), { poll: true });
    move("wiki/hr", "wiki/people");
    expect(await seenBy()).toEqual([MENU]);
  });

  test("is on disk before a call is answered, so that a crash loses none", async () => {
    const team = makeTeam({ pages: PAGES });
    const { seenBy, move } = await start(team);
    move("wiki/hr", "wiki/people");
    await seenBy();
    const { holds } = JSON.parse(readFileSync(join(team.state, "holds.json"), "utf8"));
    expect(holds).toEqual([{ rule: "wiki/hr/", path: "wiki/people" }]);
  });

  test.each(['{ "version": 1, "holds": [', '{ "version": 2 }'])(
    "in %s stops the start, and is kept",
    async (text) => {
      const team = makeTeam();
      writeFiles(team.state, { "holds.json": text });
      await expect(start(team)).rejects.toThrow("holds.json");
      expect(readFileSync(join(team.state, "holds.json"), "utf8")).toBe(text);
    },
  );

  test("opens nothing that the rules of the new path close", async () => {
    const { seenBy, move } = await startWith(...POLICY.access, rule("wiki/board"));
    move("wiki/hr", "wiki/board/hr");
    expect(await seenBy("people")).toEqual([MENU]);
  });

  test("outlives a change to `allow`, and ends with the rule's path", async () => {
    const { seenBy, move, setPolicy } = await startWith(...POLICY.access);
    move("wiki/hr", "wiki/people");
    setPolicy({ access: [rule("wiki/hr/", "group:legal")] });
    expect([(await seenBy()).length, (await seenBy("legal")).length]).toEqual([1, 4]);
    setPolicy({ access: [rule("wiki/people/cases")] });
    expect(await seenBy()).toHaveLength(3);
  });

  test("that version 0.1.0 stored still holds, also once the file has been written anew", async () => {
    const pages = { [MENU]: "# Menu\n", "wiki/people/pay.md": PAY, "wiki/people/new.md": "New." };
    const team = makeTeam({ pages });
    cpSync(join(PROJECT, "test/fixtures/released-0.1.0/state/holds.json"), join(team.state, "holds.json"));
    await (await start(team)).stop();
    const { seenBy, warnings } = await start(team);
    expect([await seenBy(), (await seenBy("people")).length]).toEqual([[MENU], 3]);
    expect(warnings[0]).toContain("`wiki/people`");
  });
});

test("a page that gets a new name and a new text at once is open until git calls it a rename", async () => {
  const team = makeTeam({ pages: { ...PAGES, "wiki/hr/long.md": LONG } });
  commit(team.folder, "Ada", "2026-01-01");
  const { seenBy, remove, write } = await start(team);
  remove("wiki/hr/long.md");
  write({ "wiki/bands.md": `${LONG}Edited.\n` });
  expect(await seenBy()).toEqual(["wiki/bands.md", MENU]);
  git(team.folder, ["add", "--all"]);
  expect(await seenBy()).toEqual([MENU]);
});

test("a page that is renamed and edited stays closed where git looks past the brain's own .git", async () => {
  const team = makeTeam({ pages: { ...PAGES, "wiki/hr/long.md": LONG }, policy: POLICY });
  const top = makeFolder();
  const folder = join(top, "brain");
  cpSync(team.folder, folder, { recursive: true });
  commit(top, "Ada", "2026-01-01");
  writeFiles(folder, { ".git/HEAD": "" });
  const { seenBy } = await start({ ...team, folder });
  expect(await seenBy()).toEqual([MENU]);
  editorOf(folder).remove("wiki/hr/long.md");
  commit(top, "Bo", "2026-01-02", { "brain/wiki/bands.md": `${LONG}More.\n` });
  expect(await seenBy()).toEqual([MENU]);
});
