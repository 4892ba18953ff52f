import { join } from "node:path";
import { expect, test } from "vitest";
import { pagetools } from "../support/command.js";
import { makeFolder } from "../support/folders.js";

test("`validate --watch` ends with a message if its policy cannot be read", () => {
  const policy = join(makeFolder({ "policy.json": "{" }), "policy.json");
  expect(pagetools(["validate", makeFolder({ "a.md": "" }), "--watch", "--policy", policy])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^pagetools: .*policy.json is not valid JSON/),
  });
});
