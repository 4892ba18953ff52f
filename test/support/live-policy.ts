import { cpSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { Accounts } from "../../src/auth/built-in/accounts.js";
import { LivePolicy } from "../../src/auth/live-policy.js";
import { Brain } from "../../src/brain/brain.js";
import { writeFiles } from "./folders.js";
import { makeTeam } from "./sign-in.js";

export const MENU = "wiki/menu.md";
export const PAY = "# Pay\n\nBands run from one to nine, and are reviewed each spring.\n";
export const PAGES = {
  [MENU]: "# Menu\n",
  "wiki/hr/pay.md": PAY,
  "wiki/hr/index.md": "# People\n",
  "wiki/hr/cases/one.md": "# A complaint\n",
};
export const rule = (path: string, ...allow: string[]) => ({ path, allow });

/** A brain under a live policy, as a server has it. */
export async function start(team, { poll = false, hasAccounts = false } = {}) {
  // A review that came in the middle of a test would add its warnings.
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const warnings: string[] = [];
  const warn = (message: string) => warnings.push(message);
  const policy = new LivePolicy(team.policyFile, team.state, warn);
  const brain = new Brain(team.folder, { policy: policy.at, poll });
  const accounts = hasAccounts ? new Accounts(team.state, warn) : undefined;
  const stopWatching = await policy.watch(brain, { accounts, onChange: () => undefined });
  const stop = () => stopWatching().then(() => brain.close());
  onTestFinished(stop);
  const snapshot = (...groups: string[]) => brain.snapshot({ kind: "user", name: "bo", groups });
  return {
    ...team,
    brain,
    warnings,
    stop,
    snapshot,
    seenBy: async (...groups: string[]) => (await snapshot(...groups)).reader.paths(),
    ...editorOf(team.folder),
  };
}

export const startWith = (...access) => start(makeTeam({ pages: PAGES, policy: { access } }));

/** Changes files as another program would. */
export function editorOf(folder: string) {
  const at = (path: string) => join(folder, path);
  return {
    write: (files) => writeFiles(folder, files),
    remove: (path: string) => rmSync(at(path), { recursive: true }),
    copy: (from: string, to: string) => cpSync(at(from), at(to), { recursive: true }),
    move(from: string, to: string) {
      mkdirSync(dirname(at(to)), { recursive: true });
      renameSync(at(from), at(to));
    },
  };
}
