import { expect, onTestFinished } from "vitest";
import { PageWriter } from "../../src/authoring/page-writer.js";
import { OWNER } from "../../src/brain/access.js";
import { Brain } from "../../src/brain/brain.js";
import { Catalogue } from "../../src/catalogue/catalogue.js";
import { validate } from "../../src/validate/validate.js";
import { type Files, makeFolder } from "./folders.js";

/** A brain on real files with its catalogue, for tests that need no transport. */
export function open(source: string | Files, { caller = OWNER, commit = false, ...options } = {}) {
  const folder = typeof source === "string" ? source : makeFolder(source);
  const warnings: string[] = [];
  // Few tests open a folder twice, and to write caches takes longer than most of them do.
  const brain = new Brain(folder, {
    warn: (message) => warnings.push(message),
    savesCaches: false,
    ...options,
  });
  onTestFinished(() => brain.close());
  const catalogue = new Catalogue(brain, { writer: new PageWriter(brain, { commit }) });
  const call = (name: string, args = {}) => catalogue.callTool({ caller }, name, args);
  const outcome =
    (isError: boolean) =>
    async (name: string, args = {}) => {
      const result = await call(name, args);
      expect(result).toEqual({ text: result.text, isError });
      return result.text;
    };
  const report = async () => validate(await brain.snapshot(caller));
  return {
    folder,
    brain,
    catalogue,
    warnings,
    call,
    report,
    /** The text of a call that must succeed. */
    text: outcome(false),
    /** The text of a call that must fail. */
    refusal: outcome(true),
    paths: async (name: string, args = {}) => pathsIn(await outcome(false)(name, args)),
    codes: async () => (await report()).diagnostics.map(({ code }) => code),
  };
}

/** The destinations of the links in a list or table, in order. */
export function pathsIn(text: string) {
  const rows = text.split("\n").filter((line) => /^[-|] /.test(line));
  return rows.flatMap((row) =>
    [...row.matchAll(/(?<!\\)\]\((?:<([^>]+)>|([^)]+))\)/g)].map((match) => match[1] ?? match[2]),
  );
}
