import { join } from "node:path";
import { range } from "es-toolkit";
import { expect, onTestFinished, test } from "vitest";
import { Catalogue } from "../../src/catalogue/catalogue.js";
import { CodeToolSource } from "../../src/catalogue/code-tools.js";
import { CodeToolHost } from "../../src/code-tools/host.js";
import { CODE_LIMITS } from "../../src/code-tools/limits.js";
import { shellTool, valueTool, writeTools } from "../support/code-tools.js";
import { writeFiles } from "../support/folders.js";
import { open } from "../support/in-process.js";
import { override, waitForCodeTools } from "../support/overrides.js";

const HANGS = "#!/bin/sh\nexec sleep 600\n";

function brainWith(tools) {
  const { brain, folder } = open({ "a.md": "# A\n" }, { policy: () => ({ codeToolUsers: ["user:bo"] }) });
  writeTools(join(folder, ".pagetools/custom-tools"), tools);
  const start = (caller = { kind: "owner" }) => {
    const host = new CodeToolHost({ brainFolder: brain.root, mayRun: true, trustsProject: true });
    onTestFinished(() => host.close());
    const source = new CodeToolSource(host, { brain, writer: undefined, listsAll: true });
    const catalogue = new Catalogue(brain, { moreTools: [source] });
    return {
      host,
      names: async () => (await catalogue.listTools({ caller })).map(({ name }) => name),
      call: async (name: string) => (await catalogue.callTool({ caller }, name, {})).text,
    };
  };
  return { folder, start };
}

test("tools that never finish loading delay only themselves", async () => {
  override(CODE_LIMITS, { loadSeconds: 600, slowLoadSeconds: 0.2 });
  const { start, folder } = brainWith({
    ...Object.fromEntries(range(5).map((index) => [`hangs${index}`, HANGS])),
    late: shellTool("tardy", "echo here").replace("\n", "\nuntil [ -e go ]; do sleep 0.05; done\n"),
    well: shellTool("well", "echo fine"),
  });
  const first = start();
  expect(await first.call("well")).toBe("fine");
  expect((await first.names()).filter((name) => /hangs|tardy|well/.test(name))).toEqual(["well"]);
  const answer = first.call("tardy");
  writeFiles(folder, { go: "" });
  expect(await answer).toBe("here");
});

test("loading is given up when its time is over", async () => {
  override(CODE_LIMITS, { loadSeconds: 0.3, slowLoadSeconds: 0.1 });
  const { host } = brainWith({ "hangs.js": "await new Promise(() => {});" }).start();
  expect(await host.list()).toMatchObject([
    { status: "error", problem: "Loading it did not finish within 0.3 s, and was stopped." },
  ]);
});

test("only the owner is shown the paths in a load error", async () => {
  waitForCodeTools();
  const { start, folder } = brainWith({
    "early.js": 'import "./absent.js";',
    "late.js": valueTool("late", 'await import("./absent.js")'),
    "far.js": valueTool("far", 'await import("../elsewhere/absent.js")'),
  });
  const [owner, bo] = [start(), start({ kind: "user", name: "bo", groups: [] })];
  for (const name of ["early", "late", "far"]) {
    expect(await owner.call(name)).toContain(folder);
    expect(await bo.call(name)).toMatch(new RegExp(`^\`${name}\` (cannot run|failed)\\.[^/]*$`));
  }
});
