import { expect, test } from "vitest";
import { handlersFor } from "../../src/studio/requests.js";
import { writeFiles } from "../support/folders.js";
import { open } from "../support/in-process.js";

test.for([
  "under: ./deals",
  'under: "../deals"',
  "kind: folders\nwhere: title != tools",
  "kind: folders\nunder: .\nwhere: title != tools",
  "kind: sections\nof: ./deals/a",
])("the tool page that is copied from %j gives the trial's rows", async (view) => {
  const { brain, folder, text } = open({
    "deals/a.md": "## Deals",
    "tools/deals/x.md": "---\ntool: no\n---",
  });
  const { trial, toolPage } = await handlersFor(brain, undefined).view({ view });
  expect(trial.text).toMatch(/^- .*deals/m);
  writeFiles(folder, { "tools/copy.md": toolPage });
  expect(await text("tool_copy")).toContain(trial.text);
});
