import { realpathSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { Command, Option } from "commander";
import { readPolicy } from "../auth/policy-file.js";
import type { Brain } from "../brain/brain.js";
import type { CodeToolHost } from "../code-tools/host.js";
import { RequestError, SetupError } from "../platform/errors.js";
import { brainPathOf } from "../platform/paths.js";
import { withCodeToolErrors } from "../validate/code-tools.js";
import { formatGithub } from "../validate/formats/github.js";
import { withUnmatchedRules } from "../validate/policy.js";
import { fails } from "../validate/report.js";
import { validate } from "../validate/validate.js";
import { brainArgument, notEmpty } from "./options.js";
import { print, untilStopped, usesColour, warn } from "./terminal.js";
import { withBrain } from "./with-brain.js";
import { addCodeLoadingFlags, type CodeToolFlags, withCodeTools } from "./with-code-tools.js";

interface ValidateFlags extends CodeToolFlags {
  readonly format: "text" | "json" | "github";
  readonly strict?: boolean;
  readonly policy?: string;
  readonly watch?: boolean;
  readonly poll?: boolean;
}

export const validateCommand = addCodeLoadingFlags(new Command("validate"))
  .description("report what is wrong in a brain, and where")
  .addArgument(brainArgument())
  .addOption(
    new Option("--format <format>", "how to print the report")
      .choices(["text", "json", "github"])
      .default("text"),
  )
  .option("--strict", "fail on warnings too")
  .option("--policy <file>", "also check that each rule of this policy matches a file", notEmpty)
  .option("--watch", "print the report again whenever it changes")
  .option("--poll", "with --watch, look for edits where file events don't arrive")
  .action((folder: string, flags: ValidateFlags) =>
    withBrain(folder, flags.watch ? { poll: flags.poll } : { isOneOff: true }, (brain) =>
      withCodeTools(brain.root, flags, async (codeTools) => {
        if (flags.watch) await watch(brain, codeTools, flags);
        else print(await reportOn(brain, codeTools, flags));
      }),
    ),
  );

/** Also sets the exit code. */
async function reportOn(
  brain: Brain,
  codeTools: CodeToolHost | undefined,
  flags: ValidateFlags,
): Promise<string> {
  const snapshot = await brain.snapshot();
  let report = await validate(snapshot);
  if (codeTools) report = await withCodeToolErrors(report, codeTools, brain.root);
  if (flags.policy) {
    const file = resolve(flags.policy);
    report = withUnmatchedRules(report, readPolicy(file), brainPathOf(brain.root, file) ?? file, brain.tree);
  }
  process.exitCode = fails(report, flags.strict ?? false) ? 1 : 0;
  switch (flags.format) {
    case "json":
      // With --watch, each report is one line of JSON.
      return JSON.stringify(report, undefined, flags.watch ? 0 : 2);
    case "github":
      return formatGithub(report, relative(realpathSync.native("."), brain.root).replaceAll(sep, "/"));
    case "text": {
      const { formatText } = await import("../validate/formats/text.js");
      return formatText(
        report,
        (path) => (snapshot.reader.page(path) ?? snapshot.reader.base(path))?.stored,
        usesColour(),
      );
    }
  }
}

async function watch(brain: Brain, codeTools: CodeToolHost | undefined, flags: ValidateFlags): Promise<void> {
  let shown: string | undefined;
  const show = async (): Promise<void> => {
    const report = await reportOn(brain, codeTools, flags);
    if (report === shown) return;
    shown = report;
    if (flags.format === "text") console.clear();
    print(flags.format === "text" ? `${report}\nWatching for changes; Ctrl-C stops.\n\n` : report);
  };
  const stopped = untilStopped();
  let latest = show();
  const refresh = (): void => {
    latest = latest.then(show).catch((error: unknown) => {
      // The watch goes on while the policy is invalid, or while the brain's folder is gone, which the brain warns of.
      if (error instanceof SetupError) warn(error.message);
      else if (!(error instanceof RequestError)) throw error;
    });
  };
  brain.onChange(refresh);
  codeTools?.onChange(refresh);
  await Promise.all([latest, stopped]);
}
