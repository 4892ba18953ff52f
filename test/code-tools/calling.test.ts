import { expect, test } from "vitest";
import { dataOf, moduleTool, shellTool, valueTool } from "../support/code-tools.js";
import { operator } from "../support/run-command.js";

const GROUPED = {
  "always.js": valueTool("always", "1"),
  "dig.js": valueTool("dig", "input", { group: "research" }),
  "plain.js": valueTool("plain", "3", { group: undefined }),
};
const ours = (names) => names.filter((name) => `${name}.js` in GROUPED);

test("get_more_tools lists a group from then on, for that client alone", async () => {
  const { connect } = await operator(GROUPED).startHttp();
  const [server, other] = [await connect(), await connect()];
  const { tools } = await server.client.listTools();
  expect(tools.find(({ name }) => name === "get_more_tools").description).toContain(
    "core (always); research (dig); custom (plain)",
  );
  expect(ours(tools.map(({ name }) => name))).toEqual(["always"]);
  expect(tools.find(({ name }) => name === "always").annotations).toMatchObject({
    readOnlyHint: false,
    openWorldHint: true,
  });

  expect((await server.call("get_more_tools", { group: "research" })).text).toContain(
    '{"name":"dig","description":"The tool dig.","inputSchema":{"type":"object","properties":{}}}',
  );
  expect(ours(await server.toolNames())).toEqual(["always", "dig"]);
  expect(ours(await other.toolNames())).toEqual(["always"]);
  expect(dataOf(await other.call("run_code_tool", { name: "dig", arguments: { a: 1 } }))).toEqual({ a: 1 });
  expect((await other.call("run_code_tool", { name: "digg" })).text).toBe(
    "There is no code tool `digg`; did you mean `dig`?",
  );
});

test("get_more_tools sends a notice, and --all-code-tools needs none", async () => {
  const user = operator(GROUPED);
  const { call, toolNames, notices } = await user.serve();
  await toolNames();
  await call("get_more_tools", { group: "custom" });
  await expect.poll(() => notices).toContain("notifications/tools/list_changed");
  expect(ours(await (await user.serve(["--all-code-tools"])).toolNames())).toEqual([
    "always",
    "dig",
    "plain",
  ]);
});

test("--stateless lists every group", async () => {
  const { connect } = await operator(GROUPED).startHttp("--stateless");
  expect(ours(await (await connect()).toolNames())).toEqual(["always", "dig", "plain"]);
});

test("arguments are checked and given their defaults before a tool of either kind starts", async () => {
  const properties = {
    query: { type: "string" },
    limit: { type: "integer", minimum: 1, default: 5 },
    mode: { enum: ["fast", "slow"] },
    ids: { type: "array", items: { type: "number" } },
  };
  const schema = { $schema: "https://json-schema.org/draft/2020-12/schema", properties, required: ["query"] };
  const user = operator({
    "module.js": moduleTool("module", "return { success: true, message: JSON.stringify(input) };", {
      schema,
    }),
    program: shellTool("program", "cat", { parameters: properties, required: ["query"] }),
  });
  const { call } = await user.serve();
  for (const name of ["module", "program"]) {
    const query = "$(echo no); `x` 'é'\n";
    expect(JSON.parse((await call(name, { query, mode: undefined, limit: null })).text)).toEqual({
      query,
      limit: 5,
    });
    expect(await call(name, { limit: 0, mode: "odd" })).toEqual({
      isError: true,
      text: "`query` is required. `limit` must be >= 1. `mode` takes one of `fast`, `slow`. Accepted: `query`, `limit`, `mode`, `ids`.",
    });
    const { stdout } = await user.run(["call", name, "query=7", "limit=2", "ids=1", "ids=2", "--code-tools"]);
    expect(JSON.parse(stdout)).toEqual({ query: "7", limit: 2, ids: [1, 2] });
  }
});

test("display messages are filled once, logged, and stand in for a missing message", async () => {
  const display = { successMessage: "{count} for {query}", failureMessage: "No {name}: {error}" };
  const user = operator({ "show.js": moduleTool("show", "return input.result;", { display }) });
  const { call } = await user.serve();
  expect(
    (await call("show", { query: "{count}", result: { success: true, data: { results: [1, 2] } } })).text,
  ).toBe('2 for {count}\n\n{"results":[1,2]}');
  expect((await call("show", { query: "q", result: { success: true, created: [{ id: "a" }] } })).text).toBe(
    "1 for q",
  );
  expect(await call("show", { name: "Ada", result: { success: false, message: "gone" } })).toEqual({
    text: "gone",
    isError: true,
  });
  expect((await user.run(["code", "logs", "show"])).stdout).toMatch(
    /info 1 for q\n\S+ error No Ada: gone\n$/,
  );
});
