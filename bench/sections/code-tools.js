import { strictEqual } from "node:assert";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { row, timesFaster } from "../rows.js";
import { run } from "../server.js";
import { mediansInTurn, medianTime, timeOf } from "../timing.js";

export const title = "Code tools";

const ECHO = `export const manifest = {
  name: "echo", displayName: "Echo", description: "Say it back.", version: "1.0.0", group: "core",
  schema: { type: "object", properties: { text: { type: "string" } }, required: ["text"] },
};
export const call = async ({ text }) => ({ success: true, message: text });
`;

export async function* measure(bench) {
  const env = bench.newHome();
  const tools = join(env.XDG_CONFIG_HOME, "pagetools/custom-tools");
  mkdirSync(tools, { recursive: true });
  writeFileSync(join(tools, "echo.js"), ECHO);
  const brain = bench.newFolder();
  writeFileSync(join(brain, "index.md"), "# Home\n");
  const [rounds, calls] = [bench.size(25), bench.size(40, 3)];
  bench.note(
    `Medians of ${rounds} rounds taken in turn, each of ${calls} calls over stdio and one \`node -e 0\`.`,
  );

  const server = await bench.start(bench.product(brain, env).command("serve", brain, "--code-tools"));
  await server.client.listTools();
  const echo = async (text) => strictEqual((await server.call("echo", { text })).text, text);
  yield row("First call to a trivial module", await timeOf(() => echo("first")));

  const texts = Array.from({ length: calls }, (_, index) => `call ${index}`);
  const { warm, node } = await mediansInTurn(rounds, {
    warm: () => medianTime(texts, echo),
    node: () => timeOf(() => run({ command: process.execPath, args: ["-e", "0"], env })),
  });
  yield row("Warm call to a trivial module", warm, { versus: ["node -e 0", node], target: timesFaster(10) });
}
