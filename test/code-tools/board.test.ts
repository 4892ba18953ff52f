import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { expect, onTestFinished, test } from "vitest";
import { PageWriter } from "../../src/authoring/page-writer.js";
import { Catalogue } from "../../src/catalogue/catalogue.js";
import { CodeToolSource } from "../../src/catalogue/code-tools.js";
import { CodeToolHost } from "../../src/code-tools/host.js";
import { createServer } from "../../src/mcp/legacy/adapter.js";
import { CTX_TOOL, dataOf, valueTool, writeTools } from "../support/code-tools.js";
import { connectClient } from "../support/command.js";
import { commit, toolPage } from "../support/folders.js";
import { open } from "../support/in-process.js";
import { waitForCodeTools } from "../support/overrides.js";
import { operator } from "../support/run-command.js";

const PAGES = {
  "wiki/ada.md": "---\ntype: person\ntags: [staff]\n---\n\n# Ada\n\nRuns billing.\n",
  "wiki/hr/pay.md": "# Pay\n\nBilling pays well.\n",
  "wiki/story #1 (50%).md": "---\ntype: Narrative\ntitle: A [story]\n---\nOnce.",
  "wiki/tools/ask.md": toolPage("", { prose: "Ask about billing." }),
};

async function board(flags = ["--allow-write"]) {
  const user = operator({ "use.js": CTX_TOOL }, PAGES);
  const { call } = await user.serve(flags);
  const attempt = (member, argument) => call("use", { member, argument });
  return {
    ...user,
    call,
    attempt,
    use: async (member, argument) => dataOf(await attempt(member, argument)),
    read: (path) => readFileSync(join(user.brain, path), "utf8"),
  };
}

test("pages are read as nodes", async () => {
  const { use, attempt, brain } = await board([]);
  commit(brain, "Ada", "2026-01-05");
  commit(brain, "Ada", "2026-02-06", { "wiki/ada.md": `${PAGES["wiki/ada.md"]}More.\n` });
  const ids = async (member, argument) => (await use(member, argument)).map(({ id }) => id);
  expect(await use("getNode", "wiki/ada.md")).toEqual({
    id: "wiki/ada.md",
    type: "person",
    title: "Ada",
    content: "# Ada\n\nRuns billing.\nMore.",
    tags: ["staff"],
    createdAt: "2026-01-05T12:00:00.000Z",
    updatedAt: "2026-02-06T12:00:00.000Z",
  });
  expect(await use("getNode", "nobody")).toBeNull();
  expect(await ids("getNodes")).toEqual(["wiki/ada.md", "wiki/hr/pay.md", "wiki/story #1 (50%).md"]);
  expect(await ids("getNodes", { types: ["note", "narrative"], limit: 1 })).toEqual(["wiki/hr/pay.md"]);
  expect(await ids("getNarratives")).toEqual(["wiki/story #1 (50%).md"]);
  expect((await ids("searchBoard", { query: "billing" })).sort()).toEqual(["wiki/ada.md", "wiki/hr/pay.md"]);
  commit(brain, "Ada", "2026-02-07", { "wiki/tools/cli.md": "---\ndescription: Flags\n---\nThe terminal." });
  expect(await ids("searchBoard", { query: "terminal" })).toEqual(["wiki/tools/cli.md"]);
  expect(await ids("searchBoard", { query: "billing", type: "person" })).toEqual(["wiki/ada.md"]);
  expect(await ids("searchBoard", { query: "billing", limit: 0 })).toEqual([]);
  expect((await attempt("getNodes", { limit: "all" })).text).toContain(
    "`ctx.getNodes` was misused. `limit`: ",
  );
});

test("createNode makes a new page under nodes/, whatever the title says", async () => {
  const { use, attempt, read } = await board();
  const create = async (node) => (await use("createNode", { type: "note", ...node })).id;
  const twins = await Promise.all(
    [1, 2, 3].map((n) => create({ title: "Café", content: `Text ${n}`, x: 1, y: 2 })),
  );
  expect(twins.toSorted()).toEqual(["wiki/nodes/cafe-2.md", "wiki/nodes/cafe-3.md", "wiki/nodes/cafe.md"]);
  expect(twins.map((path) => read(path).split("\n").at(-2))).toEqual(["Text 1", "Text 2", "Text 3"]);
  expect(await create({ title: "../tools/x" })).toBe("wiki/nodes/tools-x.md");
  expect(await create({ title: "東京".repeat(200) })).toMatch(/^wiki\/nodes\/[東京]{33}.md$/);
  expect(await create({ title: "???" })).toBe("wiki/nodes/node.md");

  const id = await create({
    title: "a\n---\nb: 1",
    url: "https://example.com/",
    content: { role: "CTO", type: "x" },
  });
  expect(read(id)).toMatch(
    /\nurl: https:\/\/example.com\/\ncreated: \S+\nrole: CTO\ncontent-type: x\n---\n$/,
  );
  expect(await use("getNode", id)).toMatchObject({ title: "a --- b: 1", type: "note", content: "" });
  expect((await attempt("createNode", { type: "region", title: "R" })).text).toContain("a brain has none");
});

test("createConnection appends a link that resolves, and its words stay words", async () => {
  const { use, attempt, read, call } = await board();
  const targetId = "wiki/story #1 (50%).md";
  await use("createConnection", {
    sourceId: "wiki/hr/pay.md",
    targetId,
    label: "# [[x]]",
    description: "a\nb",
  });
  expect(
    await use("createConnection", { sourceId: "wiki/hr/pay.md", targetId: "Ada", type: "pays" }),
  ).toEqual({
    id: "wiki/hr/pay.md -> wiki/ada.md",
  });
  expect(read("wiki/hr/pay.md")).toBe(
    `${PAGES["wiki/hr/pay.md"]}\n- \\# \\[\\[x\\]\\]: [A \\[story\\]](<../story %231 (50%25).md>) — a b\n- pays: [Ada](../ada.md)\n`,
  );
  expect((await call("find_inbound_links", { path: targetId })).text).toContain("wiki/hr/pay.md");
  expect((await attempt("createConnection", { sourceId: "ada", targetId: "nobody" })).text).toContain(
    "There is no page",
  );
  expect((await attempt("createConnection", { sourceId: "wiki/tools/ask.md", targetId })).text).toContain(
    "tools folder",
  );
});

test("writes need --allow-write", async () => {
  const { attempt, brain } = await board([]);
  expect((await attempt("createNode", { type: "note", title: "N" })).text).toContain("needs `--allow-write`");
  expect((await attempt("createConnection", { sourceId: "ada", targetId: "pay" })).text).toContain(
    "needs `--allow-write`",
  );
  expect(readdirSync(join(brain, "wiki"))).not.toContain("nodes");
});

test("a write that is not awaited still happens, and boardId is the brain's name", async () => {
  const user = operator({
    "t.js": valueTool("t", '(ctx.createNode({ type: "note", title: "N" }), ctx.boardId)'),
  });
  expect((await user.run(["call", "t", "--code-tools", "--allow-write"])).stdout).toBe(
    `ok\n\n"${basename(user.brain)}"\n`,
  );
  expect(readdirSync(join(user.brain, "nodes"))).toEqual(["n.md"]);
});

test("ctx acts for the caller of that very call, also when calls overlap", async () => {
  const policy = {
    access: [{ path: "wiki/hr/", allow: ["user:ada"] }],
    writers: ["user:ada"],
    codeToolUsers: ["user:ada", "user:bo"],
  };
  const { brain, folder } = open(PAGES, { policy: () => policy });
  const wait = "await new Promise((go) => setTimeout(go, 20))";
  writeTools(join(folder, ".pagetools/custom-tools"), {
    "use.js": CTX_TOOL,
    "slow.js": valueTool("slow", `(${wait}, (await ctx.searchBoard({ query: "billing" })).length)`),
    "hoard.js": valueTool(
      "hoard",
      '(await (first ??= ctx).getNode("wiki/hr/pay.md")).title',
      {},
      "let first;",
    ),
  });
  waitForCodeTools();
  const host = new CodeToolHost({ brainFolder: brain.root, mayRun: true, trustsProject: true });
  onTestFinished(() => host.close());
  const writer = new PageWriter(brain);
  const catalogue = new Catalogue(brain, {
    writer,
    moreTools: [new CodeToolSource(host, { brain, writer, listsAll: false })],
  });
  const [ada, bo, cy] = await Promise.all(
    ["ada", "bo", "cy"].map(async (name) => {
      const [near, far] = InMemoryTransport.createLinkedPair();
      await createServer(catalogue, {
        caller: () => ({ kind: "user", name, groups: [] }),
      }).connect(far);
      return connectClient(near);
    }),
  );

  const callers = Array.from({ length: 20 }, (_, index) => (index % 2 ? bo : ada));
  const hits = await Promise.all(callers.map(async ({ call }) => dataOf(await call("slow"))));
  expect(hits).toEqual(callers.map((caller) => (caller === ada ? 2 : 1)));
  expect(dataOf(await bo.call("use", { member: "getNode", argument: "wiki/hr/pay.md" }))).toBeNull();
  expect(dataOf(await ada.call("hoard"))).toBe("Pay");
  expect((await bo.call("hoard")).text).toContain("after the call that it belongs to had ended");

  const create = { member: "createNode", argument: { type: "note", title: "N" } };
  expect((await bo.call("use", create)).text).toContain("not one of this brain's writers");
  expect(dataOf(await ada.call("use", create))).toEqual({ id: "wiki/nodes/n.md" });

  expect((await cy.toolNames()).filter((name) => /slow|code|more/.test(name))).toEqual([]);
  for (const name of ["slow", "run_code_tool", "get_more_tools"])
    expect((await cy.call(name, { name: "slow" })).text).toMatch(/^There is no tool/);
});
