import { expect, test } from "vitest";
import { open } from "../support/in-process.js";

test.each([
  ["Tools/new.md", "`tools` exists"],
  ["people/ADA.md", "`people/ada.md` exists"],
  ["Drafts/new.md", "`drafts` exists"],
])("%s is not made beside a name that differs only in case", async (path, reason) => {
  const brain = open({
    "tools/a.md": "Do it.",
    "people/ada.md": "Ada",
    "drafts/a.md": "Draft",
    "pagetools.json": '{ "ignore": ["drafts"] }',
  });
  expect(await brain.refusal("write_page", { path, content: "Text" })).toContain(reason);
});

test("a folder that holds only hidden pages answers as an absent one does, in any spelling", async () => {
  const policy = () => ({ writers: ["user:ada"], access: [{ path: "merger/hr/", allow: ["user:bo"] }] });
  const answers = async (files) => {
    const brain = open(
      { "open/a.md": "", ...files },
      { policy, caller: { kind: "user", name: "ada", groups: [] } },
    );
    const results = [];
    for (const path of ["Merger/x.md", "MERGER/HR/x.md", "Open/x.md", "MERGER~1/hr/x.md"])
      results.push((await brain.call("write_page", { path, content: "x" })).text.replace(/id: \w+/, ""));
    return results;
  };
  const absent = await answers({});
  expect(absent).toEqual(
    [/^Created/, /may not write/, /`open` exists/, /on Windows/].map((one) => expect.stringMatching(one)),
  );
  // Where the disk ignores case, the write would land in the hidden folder, and is refused.
  const skipped = process.platform === "linux" ? 0 : 1;
  expect((await answers({ "merger/hr/a.md": "" })).slice(skipped)).toEqual(absent.slice(skipped));
});
