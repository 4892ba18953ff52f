import { realpathSync } from "node:fs";
import { relative, sep } from "node:path";
import { Command, Option } from "commander";
import type { Brain } from "../brain/brain.js";
import { formatGithub } from "../validate/formats/github.js";
import { fails } from "../validate/report.js";
import { validate } from "../validate/validate.js";
import { print, untilStopped, usesColour } from "./terminal.js";
import { withBrain } from "./with-brain.js";

interface ValidateFlags {
  readonly format: "text" | "json" | "github";
  readonly strict?: boolean;
  readonly watch?: boolean;
  readonly poll?: boolean;
}

export const validateCommand = new Command("validate")
  .description("report what is wrong in a brain, and where")
  .argument("[brain]", "the brain's folder", ".")
  .addOption(
    new Option("--format <format>", "how to print the report")
      .choices(["text", "json", "github"])
      .default("text"),
  )
  .option("--strict", "fail on warnings too")
  .option("--watch", "print the report again whenever it changes")
  .option("--poll", "with --watch, look for edits where file events don't arrive")
  .action((folder: string, flags: ValidateFlags) =>
    withBrain(folder, { poll: flags.poll || !flags.watch }, async (brain) => {
      if (flags.watch) await watch(brain, flags);
      else print(await reportOn(brain, flags));
    }),
  );

/** Also sets the exit code. */
async function reportOn(brain: Brain, flags: ValidateFlags): Promise<string> {
  const visit = await brain.visit();
  const report = await validate(visit);
  process.exitCode = fails(report, flags.strict ?? false) ? 1 : 0;
  switch (flags.format) {
    case "json":
      // A watch prints one report to a line.
      return JSON.stringify(report, undefined, flags.watch ? 0 : 2);
    case "github":
      return formatGithub(report, relative(realpathSync.native("."), brain.root).replaceAll(sep, "/"));
    case "text": {
      const { formatText } = await import("../validate/formats/text.js");
      return formatText(report, (path) => visit.reader.page(path)?.text, usesColour());
    }
  }
}

async function watch(brain: Brain, flags: ValidateFlags): Promise<void> {
  let shown: string | undefined;
  let latest = Promise.resolve();
  const refresh = (): void => {
    latest = latest.then(async () => {
      const report = await reportOn(brain, flags);
      if (report === shown) return;
      shown = report;
      if (flags.format === "text") console.clear();
      print(flags.format === "text" ? `${report}\nWatching for changes; Ctrl-C stops.\n\n` : report);
    });
  };
  const stopped = untilStopped();
  brain.onChange(refresh);
  refresh();
  await stopped;
}
