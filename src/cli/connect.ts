import { createHash } from "node:crypto";
import { basename, resolve } from "node:path";
import { Argument, Command } from "commander";
import { builtFile } from "../platform/build-info.js";
import { foldAccents } from "../platform/text.js";
import { plainNotesOf } from "../tools/plain-notes.js";
import { commandLine } from "./command-line.js";
import { addEmbeddingFlags, type EmbeddingFlags, embeddingAdvice, embeddingArguments } from "./embeddings.js";
import { brainArgument } from "./options.js";
import { print, warn } from "./terminal.js";
import { withBrain } from "./with-brain.js";

interface Launch {
  readonly command: string;
  readonly args: readonly string[];
}

interface Client {
  readonly instruction: string;
  setUp(name: string, launch: Launch): string;
}

const asJson = (value: object): string => JSON.stringify(value, undefined, 2);

const CLIENTS = {
  "claude-code": {
    instruction: "Run this command, then start Claude Code:",
    setUp: (name, { command, args }) =>
      commandLine(["claude", "mcp", "add", "--scope", "user", name, "--", command, ...args]),
  },
  "claude-desktop": {
    instruction:
      "Merge this into claude_desktop_config.json (Settings → Developer → Edit Config), then restart Claude Desktop:",
    setUp: (name, launch) => asJson({ mcpServers: { [name]: launch } }),
  },
  codex: {
    instruction: "Run this command, then start Codex:",
    setUp: (name, { command, args }) => commandLine(["codex", "mcp", "add", name, "--", command, ...args]),
  },
  cursor: {
    instruction: "Merge this into ~/.cursor/mcp.json, or into a project's .cursor/mcp.json:",
    setUp: (name, launch) => asJson({ mcpServers: { [name]: launch } }),
  },
  gemini: {
    instruction: "Run this command, then start Gemini CLI:",
    setUp: (name, { command, args }) =>
      commandLine(["gemini", "mcp", "add", "--scope", "user", name, command, "--", ...args]),
  },
  vscode: {
    instruction:
      'Merge this into the file that "MCP: Open User Configuration" opens, or into a workspace\'s .vscode/mcp.json:',
    setUp: (name, launch) => asJson({ servers: { [name]: { type: "stdio", ...launch } } }),
  },
} satisfies Record<string, Client>;

export const connectCommand = addEmbeddingFlags(new Command("connect"))
  .description("print the set-up that connects a client to a brain")
  .addArgument(new Argument("<client>", "the program to connect").choices(Object.keys(CLIENTS)))
  .addArgument(brainArgument())
  .option("--allow-write", "let the client write pages")
  .action((client: keyof typeof CLIENTS, folder: string, flags: EmbeddingFlags & { allowWrite?: boolean }) =>
    // Opening the brain reports any error now. Later, a client would hide it in its log.
    withBrain(folder, { isOneOff: true }, async (brain) => {
      const { instruction, setUp } = CLIENTS[client];
      // Every path is absolute, since a desktop program has neither the shell's PATH nor its folder.
      const args = [
        builtFile("cli.js"),
        "serve",
        resolve(folder),
        ...(flags.allowWrite ? ["--allow-write"] : []),
        ...embeddingArguments(flags),
      ];
      for (const { notice } of plainNotesOf((await brain.snapshot()).reader))
        warn(`${notice.message} Hint: ${notice.hint}.`);
      for (const advice of await embeddingAdvice(resolve(folder), flags)) warn(advice);
      warn(instruction);
      print(setUp(serverNameFor(resolve(folder)), { command: process.execPath, args }));
    }),
  );

/**
 * The name is short because clients put it before every tool's name. It ends in a digest of the
 * folder's path, so that `a/docs` does not replace the entry of `b/docs`.
 */
function serverNameFor(folder: string): string {
  const words = foldAccents(basename(folder)).match(/[a-z0-9]+/g) ?? [];
  const start = ["pagetools", ...words].join("-").slice(0, 19).replace(/-$/, "");
  return `${start}-${createHash("sha256").update(folder).digest("hex").slice(0, 4)}`;
}
