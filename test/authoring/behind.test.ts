import { renameSync } from "node:fs";
import { expect, test } from "vitest";
import { syncBrain } from "../../src/authoring/git/sync.js";
import { commit, git, makeFolder } from "../support/folders.js";
import { open } from "../support/in-process.js";

test.each([
  ["the next sync", ({ brain }) => syncBrain(brain, {})],
  ["a pull by hand", ({ folder }) => git(folder, ["pull", "--quiet"])],
])(
  "while the remote cannot be fetched, results say that the brain is behind, until %s",
  async (_, catchUp) => {
    const [remote, folder] = [makeFolder(), makeFolder()];
    commit(remote, "Bo", "2026-01-01", { "a.md": "a\n" });
    git(remote, ["clone", "-q", ".", folder]);
    const served = open(folder);
    await syncBrain(served.brain, {});

    renameSync(`${remote}/.git`, `${remote}/away`);
    await expect(syncBrain(served.brain, {})).rejects.toThrow("git fetch failed");
    const since = await served.catalogue.behindSince();
    await expect(syncBrain(served.brain, {})).rejects.toThrow("git fetch failed");
    expect(await served.catalogue.behindSince()).toBe(since);
    const text = await served.text("list_pages");
    expect([text.includes("behind since"), text.includes(remote)]).toEqual([true, false]);

    renameSync(`${remote}/away`, `${remote}/.git`);
    commit(remote, "Bo", "2026-01-02", { "a.md": "newer\n" });
    git(folder, ["fetch", "--quiet"]);
    expect(await served.text("list_pages")).toContain("behind since");
    await catchUp(served);
    expect(await served.text("list_pages")).not.toContain("behind");
  },
);
