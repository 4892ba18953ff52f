import { describe, expect, test } from "vitest";
import { commit, makeFolder, writeFiles } from "../support/folders.js";
import { open } from "../support/in-process.js";
import { changeId } from "./files.js";

const canvas = JSON.stringify({ nodes: [{ type: "text", text: "[[a]]" }] });
const MOVE = { path: "n/", to: "m/" };

/** Each gives a reply that is about the file `layoffs`. */
const REPLIES = {
  "a file that would get other readers": (brainOf) =>
    brainOf({ "n/layoffs.pdf": "" }, [{ path: "n/layoffs.pdf", allow: ["user:bo"] }]).call("move_page", MOVE),
  "a file whose new place is taken": (brainOf) =>
    brainOf({ "n/layoffs.pdf": "", "m/layoffs.pdf": "" }).call("move_page", MOVE),
  "a canvas whose link cannot be written": (brainOf) =>
    brainOf({ "layoffs.canvas": canvas }).call("move_page", { path: "n/a.md", to: "n/a#b.md" }),
  async "a file that is left out of the commit"(brainOf) {
    const brain = brainOf({});
    writeFiles(brain.folder, { "n/layoffs.pdf": "" });
    return brain.call("move_page", MOVE);
  },
  async "a file that stops an undo"(brainOf) {
    const brain = brainOf({ "n/layoffs.pdf": "" });
    const id = changeId(await brain.text("move_page", MOVE));
    writeFiles(brain.folder, { "n/layoffs.pdf": "" });
    return brain.call("undo_change", { id });
  },
};

describe.each(Object.entries(REPLIES))("%s", (_, replyIn) => {
  const replyTo = async (fileReaders) => {
    const brainOf = (files, access = []) => {
      const folder = makeFolder();
      commit(folder, "Ada", "2026-01-01", { "n/a.md": "A.\n", ...files });
      const caller = { kind: "user", name: "bo", groups: [] };
      return open(folder, {
        caller,
        commit: true,
        policy: () => ({ access, writers: ["user:bo"], fileReaders }),
      });
    };
    return (await replyIn(brainOf)).text;
  };

  test("is named only to `fileReaders`", async () => {
    expect(await replyTo(["user:bo"])).toContain("layoffs");
    const reply = await replyTo([]);
    expect([reply.includes("layoffs"), reply.includes("a file that is no page")]).toEqual([false, true]);
  });
});
