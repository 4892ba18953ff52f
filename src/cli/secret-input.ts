import { buffer } from "node:stream/consumers";
import { RequestError } from "../platform/errors.js";
import { decodeText } from "../platform/text.js";

/**
 * Reads from a prompt without echo, or from standard input, so that the secret stays out of the shell's
 * history and the list of processes.
 */
export async function readSecret(question: string): Promise<string> {
  if (!process.stdin.isTTY) return decodeText(await buffer(process.stdin)).replace(/\r?\n$/, "");
  const { default: prompt } = await import("@inquirer/password");
  return prompt({ message: question }, { output: process.stderr }).catch(() =>
    Promise.reject(new RequestError("Nothing was changed.")),
  );
}
