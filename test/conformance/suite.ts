// `npm run conformance`: the official suite, against the HTTP server with the tools and prompts that it asks for.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import * as z from "zod";
import { Catalogue } from "../../src/catalogue/catalogue.js";
import { defineTool } from "../../src/catalogue/catalogue-tool.js";
import { serveHttp } from "../../src/mcp/http/server.js";
import { RequestError } from "../../src/platform/errors.js";
import { type Files, makeFolder, PIXEL, skillPage, toolPage, writeFiles } from "../support/folders.js";
import { open } from "../support/in-process.js";

const SUITE = "@modelcontextprotocol/conformance@0.2.0-alpha.12";

const PAGES = {
  "index.md": "# Home\n",
  "tools/test_simple_prompt.md": "This is a simple prompt for testing.",
  "tools/test_prompt_with_arguments.md": `${toolPage("input: arg1 (string)\ninput: arg2 (string)")}\n{{arg1}}, {{arg2}}`,
};

const SKILLS = {
  "skills/refunds/SKILL.md": skillPage("refunds"),
  "skills/refunds/assets/logo.png": PIXEL,
  "skills/refunds/references/policy.md": "# Policy\n",
  "skills/triage/SKILL.md": skillPage("triage"),
};

function toolsFor(folder: string) {
  let added = 0;
  const addTool = () => {
    writeFiles(folder, { [`tools/added-${++added}.md`]: "New." });
    return "Added.";
  };
  const calls = {
    test_simple_text: () => "Text.",
    test_logging_tool: () => "Logged nothing.",
    test_streaming_elicitation: () => "Asked nothing.",
    test_error_handling: () => Promise.reject(new RequestError("It failed.")),
    test_trigger_tool_change: addTool,
    test_trigger_prompt_change: addTool,
    test_sampling: ({ prompt }, { sample, signal }) => sample({ prompt, maxTokens: 100, signal }),
    async test_tool_with_progress(_, { progress }) {
      for (const step of ["Begun", "Halfway", "Done"]) await delay(50, progress(step));
      return "Done.";
    },
  };
  const args = z.object({ prompt: z.string().optional() });
  return Object.entries(calls).map(([name, call]) =>
    defineTool({ name, title: name, description: "A fixture.", args }, call),
  );
}

/** Runs the suite against a brain, and expects it to pass. */
async function expectToPass(files: Files, args: string[]) {
  expect(Number.parseInt(process.versions.node, 10), "the suite's Node").toBeGreaterThanOrEqual(22);
  const { brain, folder } = open(files);
  const tools = toolsFor(folder);
  const options = {
    host: "127.0.0.1",
    port: 0,
    stateless: false,
    requestsPerMinute: 0,
    log: () => undefined,
  };
  const server = await serveHttp(new Catalogue(brain, { moreTools: [{ list: () => tools }] }), options);
  onTestFinished(() => server.close());
  const command = [process.env.npm_execpath, "exec", "--yes", "--", SUITE, "server", "--url", server.url];
  const suite = spawn(process.execPath, [...command, ...args], { cwd: makeFolder(), stdio: "inherit" });
  expect(await once(suite, "close")).toEqual([0, null]);
}

test.each(["2025-11-25", "2026-07-28"])("what revision %s requires", { timeout: 600_000 }, (revision) => {
  const leftOut = join(import.meta.dirname, `left-out-${revision}.yaml`);
  return expectToPass(PAGES, ["--requirements", revision, "--expected-failures", leftOut]);
});

test.each(["enumeration", "manifest", "directory"])("skills: %s", { timeout: 600_000 }, (scenario) =>
  expectToPass(SKILLS, ["--scenario", `sep-2640-skills-${scenario}`]),
);
