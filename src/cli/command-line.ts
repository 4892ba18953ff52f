import { join } from "shlex";

/** A command to paste into the platform's shell, where each word stays one word. */
export function commandLine(words: readonly string[]): string {
  if (process.platform !== "win32") return join([...words]);
  // No Windows path holds a double quote, and both cmd and PowerShell group by them.
  return words.map((word) => (/^[\w.:\\/-]+$/.test(word) ? word : `"${word}"`)).join(" ");
}
