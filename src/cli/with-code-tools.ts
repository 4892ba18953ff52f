import { type Command, InvalidArgumentError } from "commander";
import type { CodeToolHost } from "../code-tools/host.js";
import { CODE_LIMITS } from "../code-tools/limits.js";
import { SetupError, type Warn } from "../platform/errors.js";
import { apiUrl } from "./options.js";

export interface CodeToolFlags {
  readonly codeTools?: boolean;
  readonly trustProject?: boolean;
  readonly allCodeTools?: boolean;
  readonly codeTimeout?: number;
  readonly scrapePrivate?: boolean;
  readonly summarizerUrl?: string;
  readonly summarizerModel?: string;
}

/** `warn` is told of each tool that does not load. */
type HostFlags = CodeToolFlags & { readonly warn?: Warn };

const MAX_TIMEOUT_SECONDS = 86_400;
const DEPENDENT_FLAGS = {
  trustProject: "--trust-project",
  allCodeTools: "--all-code-tools",
  codeTimeout: "--code-timeout",
  scrapePrivate: "--scrape-private",
  summarizerUrl: "--summarizer-url",
} as const;

/** For a command that loads code tools and calls none. */
export function addCodeLoadingFlags(command: Command): Command {
  return command
    .option("--code-tools", "load your code tools, which run with your privileges")
    .option("--trust-project", "also those in the brain's own .pagetools/custom-tools");
}

/** For a command that calls code tools. `withCatalogue` acts on these flags. */
export function addCodeToolFlags(command: Command): Command {
  return addCodeLoadingFlags(command)
    .option("--all-code-tools", "list every group of code tools from the start")
    .option(
      "--code-timeout <seconds>",
      `stop a code tool after this long (default: ${CODE_LIMITS.callSeconds})`,
      parseSeconds,
    )
    .option("--scrape-private", "let ctx.scrapeUrl read private and loopback addresses")
    .option("--summarizer-url <url>", "the chat-completions endpoint behind ctx.summarize", parseEndpoint)
    .option("--summarizer-model <name>", "the model to ask for there");
}

/** The code tools that the flags ask for, if any, for the length of a command. */
export async function withCodeTools(
  brainFolder: string,
  flags: HostFlags,
  use: (host: CodeToolHost | undefined) => Promise<void>,
): Promise<void> {
  if (flags.summarizerModel && !flags.summarizerUrl)
    throw new SetupError("--summarizer-model needs --summarizer-url.");
  if (flags.codeTools) return withHost(brainFolder, flags, use);
  const stray = Object.entries(DEPENDENT_FLAGS).find(([key]) => flags[key as keyof CodeToolFlags]);
  if (stray) throw new SetupError(`${stray[1]} needs --code-tools.`);
  return use(undefined);
}

/** Without --code-tools, this host runs nothing. */
export async function withHost(
  brainFolder: string,
  flags: HostFlags,
  use: (host: CodeToolHost) => Promise<void>,
): Promise<void> {
  const { CodeToolHost } = await import("../code-tools/host.js");
  const host = new CodeToolHost({
    brainFolder,
    mayRun: flags.codeTools === true,
    trustsProject: flags.trustProject,
    timeoutSeconds: flags.codeTimeout,
    scrapesPrivate: flags.scrapePrivate,
    summarizer: flags.summarizerUrl ? { url: flags.summarizerUrl, model: flags.summarizerModel } : undefined,
    warn: flags.warn,
  });
  try {
    await use(host);
  } finally {
    await host.close();
  }
}

function parseSeconds(typed: string): number {
  const seconds = Number(typed);
  if (seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS) return seconds;
  throw new InvalidArgumentError(`Give a number of seconds, above 0 and up to ${MAX_TIMEOUT_SECONDS}.`);
}

function parseEndpoint(typed: string): string {
  const url = apiUrl(typed, "http://localhost:11434/v1/chat/completions", "PAGETOOLS_SUMMARIZER_KEY");
  // Providers often document only the base URL, which ends in a version such as /v1.
  url.pathname = url.pathname.replace(/\/v1\/?$/, "/v1/chat/completions");
  return url.href;
}
