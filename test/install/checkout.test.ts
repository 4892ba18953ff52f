import { once } from "node:events";
import { cpSync, readdirSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { DEFAULTS } from "../../src/cli/http-flags.js";
import { makeFolder, PROJECT } from "../support/folders.js";
import { connectHttp } from "../support/http.js";
import { npmStart } from "../support/npm-start.js";

test("npm start builds a fresh checkout, and finds a port when the usual one is taken", async () => {
  const checkout = makeFolder();
  const needed = readdirSync(PROJECT).filter((name) => /^(src|scripts|brain-fixtures|.*\.json)$/.test(name));
  for (const name of needed) cpSync(join(PROJECT, name), join(checkout, name), { recursive: true });
  symlinkSync(join(PROJECT, "node_modules"), join(checkout, "node_modules"));
  const squatter = createServer().listen(DEFAULTS.port, "127.0.0.1");
  // If something else has the port, it is taken all the same.
  await once(squatter, "listening").catch(() => undefined);
  onTestFinished(() => void squatter.close());
  const { output, mcpUrl } = await npmStart(checkout);
  expect(output).not.toContain("is in use");
  expect(new URL(mcpUrl).port).not.toBe(String(DEFAULTS.port));
  expect(await (await connectHttp(mcpUrl)).toolNames()).toContain("tool_renewals");
});
