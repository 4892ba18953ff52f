import { Command, CommanderError } from "commander";
import { VERSION } from "../platform/build-info.js";
import { errorCode, RequestError, SetupError } from "../platform/errors.js";
import { callCommand } from "./call.js";
import { codeCommand } from "./code.js";
import { connectCommand } from "./connect.js";
import { indexCommand } from "./index-brain.js";
import { initCommand } from "./init.js";
import { listCommand } from "./list.js";
import { lspCommand } from "./lsp.js";
import { moveCommand } from "./move.js";
import { newCommand } from "./new.js";
import { serveCommand } from "./serve.js";
import { studioCommand } from "./studio.js";
import { syncCommand } from "./sync.js";
import { warn } from "./terminal.js";
import { usersCommand } from "./users.js";
import { validateCommand } from "./validate.js";

// A command's file is loaded on every start, so it imports what is heavy only when it runs.
const COMMANDS = [
  serveCommand,
  validateCommand,
  listCommand,
  callCommand,
  indexCommand,
  studioCommand,
  lspCommand,
  initCommand,
  newCommand,
  moveCommand,
  syncCommand,
  connectCommand,
  codeCommand,
  usersCommand,
];

function throwInsteadOfExiting(command: Command): void {
  command.exitOverride().showHelpAfterError("(add --help for usage)").commands.forEach(throwInsteadOfExiting);
}

function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const isExpected =
    error instanceof SetupError || error instanceof RequestError || errorCode(error) !== undefined;
  warn(error instanceof Error ? (isExpected ? error.message : String(error.stack)) : String(error));
  return error instanceof RequestError ? 1 : 2;
}

const program = new Command("pagetools")
  .description("Serve a folder of Markdown to Claude. Any page under tools/ becomes a read-only MCP tool.")
  .version(VERSION);
for (const command of COMMANDS) program.addCommand(command);
throwInsteadOfExiting(program);

/** Runs the command that `argv` names, and leaves its outcome in `process.exitCode`. */
export async function runProgram(argv: readonly string[]): Promise<void> {
  try {
    // Without `argv`, commander reads the arguments differently in Electron, which is Claude Desktop's Node.
    await program.parseAsync(argv);
  } catch (error) {
    process.exitCode = exitCodeOf(error);
  }
}
