import { type Command, InvalidArgumentError } from "commander";

export interface HttpFlags {
  readonly http?: boolean;
  readonly host?: string;
  readonly port?: number;
  /** True for `--auth` and false for `--no-auth`. */
  readonly auth?: boolean;
}

export const DEFAULT_HOST = "127.0.0.1";
export const DEFAULT_PORT = 7243;

export function wholeNumberUpTo(max: number): (text: string) => number {
  return (text) => {
    if (!/^\d+$/.test(text) || Number(text) > max)
      throw new InvalidArgumentError(`Give a whole number from 0 to ${max}.`);
    return Number(text);
  };
}

export function addHttpFlags(command: Command): Command {
  return command
    .option("--http", "serve /mcp over Streamable HTTP")
    .option("--host <host>", `the address to listen on (default: ${DEFAULT_HOST})`)
    .option("--port <port>", `the port; 0 picks one (default: ${DEFAULT_PORT})`, wholeNumberUpTo(65_535))
    .option("--no-auth", "no sign-in: whoever reaches the port is the brain's owner; loopback only");
}
