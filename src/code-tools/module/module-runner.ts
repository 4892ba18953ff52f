import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { RequestError } from "../../platform/errors.js";
import { readJsonFile } from "../../platform/json-file.js";
import { messageOf } from "../../platform/text.js";
import { serveRequest } from "../context/services.js";
import { withDeadline } from "../deadline.js";
import { checked, type Manifest, manifestOfModule } from "../manifest.js";
import type { Call, CallSite, Outcome, Runner, RunnerParts } from "../runner.js";
import { areInstalled, install } from "./dependencies.js";
import { ModuleProcess } from "./module-process.js";
import { WarmProcesses } from "./warm-processes.js";

const outcomeSchema = z.object({
  success: z.boolean(),
  message: z.string().nullish(),
  error: z.string().optional().catch(undefined),
  created: z.array(z.unknown()).nullish().catch(undefined),
  data: z.unknown().optional(),
});

/** Runs a JavaScript module. Calls that overlap each get a process, so that one's crash spares the others. */
export class ModuleRunner implements Runner {
  readonly #file: string;
  readonly #folder: string | undefined;
  readonly #parts: RunnerParts;
  readonly #warm = new WarmProcesses();
  #installing: Promise<void> | undefined;

  /** `folder` is given for a tool that is a folder with an index.js. */
  constructor(file: string, folder: string | undefined, parts: RunnerParts) {
    this.#file = file;
    this.#folder = folder;
    this.#parts = parts;
  }

  async describe(signal: AbortSignal): Promise<Manifest> {
    const inFile = this.#folder && readJsonFile(join(this.#folder, "manifest.json"), z.looseObject({}));
    const exported = await this.#exportedManifest(signal);
    if (!inFile && !exported) throw new RequestError("It does not export a `manifest`.");
    const manifest = manifestOfModule({ ...(inFile || {}), ...Object(exported) });
    if (!this.#folder && Object.keys(manifest.dependencies).length > 0)
      throw new RequestError("Only a tool with a folder can have `dependencies`. Move it to NAME/index.js.");
    return manifest;
  }

  async prepare({ dependencies }: Manifest, { progress }: CallSite): Promise<void> {
    if (!this.#folder || (!this.#installing && areInstalled(this.#folder, dependencies))) return;
    progress?.(`Installing ${Object.keys(dependencies).join(", ")} with npm`);
    this.#installing ??= install(this.#folder, dependencies, this.#parts).finally(() => {
      this.#installing = undefined;
      this.#warm.stopAll();
    });
    await this.#installing;
  }

  async call(call: Call): Promise<Outcome> {
    const { input, config, site, signal } = call;
    const { rules } = this.#parts;
    const worker = (await this.#warm.take()) ?? new ModuleProcess(this.#file, this.#parts);
    try {
      const returned = await worker.execute(
        { kind: "call", input, config, boardId: site.brain.name, scrapesPrivate: rules.scrapesPrivate },
        signal,
        (service, argument) => serveRequest(service, argument, call, rules),
      );
      const { error, ...outcome } = checked(
        outcomeSchema,
        returned,
        "`call` must return `{ success, message }`.",
      );
      return { ...outcome, message: outcome.message || error };
    } finally {
      this.#warm.keep(worker);
    }
  }

  retire(): void {
    this.#warm.close();
  }

  /** The process is not kept: most tools that are loaded are never called. */
  async #exportedManifest(signal: AbortSignal): Promise<unknown> {
    const worker = new ModuleProcess(this.#file, this.#parts);
    try {
      return await worker.execute({ kind: "describe" }, signal);
    } catch (error) {
      throw new RequestError(`${messageOf(error)}${await this.#adviceOn(messageOf(error))}`);
    } finally {
      worker.stop();
    }
  }

  async #adviceOn(reason: string): Promise<string> {
    if (reason.startsWith("Cannot find package"))
      return ". List it under `dependencies`, and load it inside `call` with `await import()`.";
    if (!reason.startsWith("SyntaxError")) return "";
    // A failed import does not say where the typo is, but Node's syntax check does.
    const { stderr } = await withDeadline({ seconds: 5, what: "The syntax check" }, (signal) =>
      this.#parts.processes.run(process.execPath, ["--input-type=module", "--check"], {
        signal,
        input: readFileSync(this.#file, "utf8"),
      }),
    );
    const line = /^\[stdin\]:(\d+)/m.exec(stderr)?.[1];
    return line ? ` (line ${line})` : "";
  }
}
