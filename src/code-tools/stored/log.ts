import { appendFileSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt, escapeRegExp } from "es-toolkit";
import * as z from "zod";
import { unlessSystemError } from "../../platform/errors.js";
import { statOf } from "../../platform/reloading.js";
import { shorten } from "../../platform/text.js";
import { CODE_LIMITS } from "../limits.js";

const entrySchema = z.object({
  time: z.string(),
  level: z.enum(["info", "warn", "error"]),
  message: z.string(),
});
const lineSchema = entrySchema
  .extend({ version: z.literal(1) })
  .transform(({ version: _, ...entry }) => entry);

export type LogEntry = z.output<typeof entrySchema>;
export type LogLevel = LogEntry["level"];

const MASK = "[secret]";
/** A shorter line of a secret, such as the `{` of a key in JSON, gives nothing away. */
const MIN_MASKED_LINE = 8;

/** A tool's log, a line of JSON for each entry, rotated between two files. Processes share it. */
export class ToolLog {
  readonly #file: string;
  readonly #older: string;
  readonly #secretForms = new Set<string>();
  #secrets: RegExp | undefined;

  constructor(folder: string) {
    this.#file = join(folder, "log.jsonl");
    this.#older = join(folder, "log.older.jsonl");
  }

  /** From now on this secret is masked, also as it would stand in JSON, a URL or base64. */
  conceal(secret: string): void {
    if (secret === "" || this.#secretForms.has(secret)) return;
    const forms = [
      secret,
      JSON.stringify(secret).slice(1, -1),
      encodeURIComponent(secret.toWellFormed()),
      new URLSearchParams({ s: secret }).toString().slice(2),
      Buffer.from(secret).toString("base64"),
      ...secret.split(/\r?\n/).filter((line) => line.length >= MIN_MASKED_LINE),
    ];
    for (const form of forms) this.#secretForms.add(form);
    const longestFirst = [...this.#secretForms].sort((a, b) => b.length - a.length);
    this.#secrets = new RegExp(longestFirst.map(escapeRegExp).join("|"), "g");
  }

  mask(text: string): string {
    return this.#secrets ? text.replace(this.#secrets, MASK) : text;
  }

  /** A log that cannot be written never fails a call. */
  add(level: LogLevel, text: string): void {
    const message = shorten(this.mask(text), CODE_LIMITS.logLineCharacters);
    const line = JSON.stringify({ version: 1, time: new Date().toISOString(), level, message });
    unlessSystemError(() => {
      const stats = statOf(this.#file);
      if (!stats) mkdirSync(dirname(this.#file), { recursive: true, mode: 0o700 });
      else if (stats.size > CODE_LIMITS.logFileBytes) renameSync(this.#file, this.#older);
      appendFileSync(this.#file, `${line}\n`, { mode: 0o600 });
    });
  }

  /** The oldest first. */
  recent(count: number): LogEntry[] {
    return [this.#older, this.#file]
      .flatMap((file) => unlessSystemError(() => readFileSync(file, "utf8").split("\n")) ?? [])
      .flatMap((line) => lineSchema.safeParse(attempt(() => JSON.parse(line))[1]).data ?? [])
      .slice(-count);
  }
}
