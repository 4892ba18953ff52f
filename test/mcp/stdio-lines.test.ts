import { expect, test } from "vitest";
import { messageLines } from "../../src/mcp/stdio-lines.js";
import { serve } from "../support/command.js";
import { makeFolder } from "../support/folders.js";

const PING = '{"jsonrpc":"2.0","id":1,"method":"ping"}\n';

async function answersTo(line) {
  const answers = [];
  const lines = messageLines((answer) => answers.push(answer));
  lines.end(`${PING}${line}\n${PING}`);
  expect((await lines.toArray()).map(String)).toEqual([PING, PING]);
  return answers;
}

test("a message over the limit on stdio is refused, and the server goes on", async () => {
  const { call } = await serve(makeFolder({ "a.md": "# A\n" }));
  await expect(call("search_pages", { query: "x".repeat(11 * 2 ** 20) })).rejects.toThrow("at most 10 MB");
  expect((await call("read_page", { path: "a" })).isError).toBe(false);
});

test.each([
  ['{"jsonrpc": "2.0", "id": "a\\"b", "method": "ping", "params": {"x": "FILL", "id": 1}}\r', 'a"b'],
  ['{"method":"ping","params":{"id":1,"x":"FILL"},"id":0,"jsonrpc":"2.0"}', 0],
  ['{"method":"notifications/x","params":{"x":"FILL","id":1}}', undefined],
  ['{"id":1,"result":{"x":"FILL"}}', undefined],
])("the answer to an overlong %s has the id %j", async (line, id) => {
  const answers = await answersTo(line.replace("FILL", "x".repeat(10 * 2 ** 20)));
  expect(answers.map((answer) => answer.id)).toEqual([id]);
});

test.each([
  ['{"jsonrpc":"2.0","id":7,"method":', -32700, undefined],
  ["hello", -32700, undefined],
  ["[]", -32600, undefined],
  ['{"id":7,"method":"ping"}', -32600, 7],
  ['{"jsonrpc":"2.0","id":"a","method":"tools/call","params":5}', -32600, "a"],
])("the malformed line %s gets the error %i", async (line, code, id) => {
  expect((await answersTo(line)).map((answer) => [answer.error.code, answer.id])).toEqual([[code, id]]);
});
