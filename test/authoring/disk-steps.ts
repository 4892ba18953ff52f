import childProcess from "node:child_process";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { onTestFinished, vi } from "vitest";

/**
 * Calls `before` and `after` around each call that changes the disk or starts git, until the returned function
 * is called. They get the call's name and arguments.
 */
export function aroundEachStep({ before = () => undefined, after = () => undefined }) {
  let isInHook = false;
  const run = (hook, name, args) => {
    isInHook = true;
    try {
      hook(name, args);
    } finally {
      isInHook = false;
    }
  };
  const watch = (owner, name, matters = () => true) => {
    const original = owner[name];
    return vi.spyOn(owner, name).mockImplementation((...args) => {
      if (isInHook || !matters(...args)) return original(...args);
      run(before, name, args);
      const result = original(...args);
      run(after, name, args);
      return result;
    });
  };
  const changing = [
    "mkdirSync",
    "renameSync",
    "linkSync",
    "rmSync",
    "rmdirSync",
    "writeFileSync",
    "truncateSync",
  ];
  const gitCommands = ["hash-object", "update-index", "fast-import"];
  const spies = [
    ...changing.map((name) => watch(fs, name)),
    watch(fs.promises, "open", (_, flags) => flags === "wx"),
    watch(fs.promises, "writeFile"),
    watch(childProcess, "execFile", (_, args) => gitCommands.some((command) => args.includes(command))),
  ];
  syncBuiltinESMExports();
  const stop = () => {
    for (const spy of spies) spy.mockRestore();
    syncBuiltinESMExports();
  };
  onTestFinished(stop);
  return stop;
}
