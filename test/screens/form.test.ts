import { expect, test } from "vitest";
import { toolPage } from "../support/folders.js";
import { open } from "../support/in-process.js";
import { screenOf } from "./sketch.js";

test.for([
  ["integer", "{{most}}", "0", /^Most takes a whole number from 1( up to \d+)?\.$/],
  ["number", "{{most}}", "2.5", /^Most takes a whole number from 1( up to \d+)?\.$/],
  ["integer", "{{most}}", "1,5", /^Most takes a whole number\. With its comma, `1,5` is 1\.5\.$/],
  ["number", "{{most}}", "1,,5", /^Most takes a number\. The comma in `1,,5` marks neither/],
  ["integer", "{{most}}0", "-3", /^`limit` takes a whole number[^:]*, not -30\.$/],
])(
  "a refused %s in `limit = %s`, typed as %s, is explained without the op's signature",
  async ([type, limit, most, message]) => {
    const brain = open({
      "tools/t.md": toolPage(`input: most (${type})\nop: list_pages\narg: limit = ${limit}`),
    });
    const { outcome } = await screenOf(brain, { tool: "tool_t", arguments: { most }, fresh: true });
    expect(outcome.message).toMatch(message);
  },
);
