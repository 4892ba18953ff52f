import { renameSync } from "node:fs";
import { join } from "node:path";
import { range } from "es-toolkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { OWNER } from "../../src/brain/access.js";
import { makeFolder, toolPage, writeFiles } from "../support/folders.js";
import { open } from "../support/in-process.js";

test("a change is worked out once for each distinct access, and told to those who can see it", async () => {
  const policy = { access: [{ path: "hr", allow: ["group:people"] }] };
  const { catalogue, brain, folder } = open({ "a.md": "# A\n" }, { policy: () => policy });
  const listTools = vi.spyOn(catalogue, "listTools");
  const clients = range(200).map((index) => {
    const connection = { caller: { kind: "user", name: `u${index}`, groups: index % 2 ? ["people"] : [] } };
    const heard: string[] = [];
    onTestFinished(catalogue.notices.listen(connection, async (list) => void heard.push(list)));
    return { connection, heard };
  });
  await expect.poll(() => listTools.mock.settledResults.filter(({ value }) => value)).toHaveLength(2);

  const snapshot = vi.spyOn(brain, "snapshotForLists");
  writeFiles(folder, { "hr/tools/review.md": toolPage("op: list_pages") });
  const all = ["tools", "prompts", "resources"];
  await expect
    .poll(() => clients.map(({ heard }) => heard))
    .toEqual(range(200).map((index) => (index % 2 ? all : [])));
  expect(snapshot.mock.calls.length).toBeLessThan(10);

  clients[2].connection.caller = { kind: "user", name: "u2", groups: ["people"] };
  catalogue.notices.accessChanged();
  await expect.poll(() => clients[2].heard).toEqual(all);
  expect([clients[0].heard, clients[1].heard]).toEqual([[], all]);
});

test("a client that connects while the brain's folder is gone hears when it is back, and of later changes", async () => {
  const home = makeFolder({ "brain/a.md": "# A\n" });
  const { catalogue, folder, call } = open(join(home, "brain"));
  renameSync(folder, join(home, "away"));
  const heard: string[] = [];
  await new Promise((ready) =>
    onTestFinished(catalogue.notices.listen({ caller: OWNER }, async (list) => void heard.push(list), ready)),
  );
  renameSync(join(home, "away"), folder);
  await call("list_pages");
  await expect.poll(() => heard).toEqual(["tools", "prompts", "resources"]);
  writeFiles(folder, { "b.md": "# B\n" });
  await expect.poll(() => heard.slice(3)).toEqual(["resources"]);
});
