import { join } from "node:path";
import { once, Semaphore } from "es-toolkit";
import { statOf } from "../platform/reloading.js";
import { messageOf, shorten } from "../platform/text.js";
import { argumentChecker } from "./arguments.js";
import { withDeadline } from "./deadline.js";
import { executableRunner } from "./executable.js";
import { identify, type ToolFile } from "./identify.js";
import { CODE_LIMITS } from "./limits.js";
import type { Manifest } from "./manifest.js";
import { ModuleRunner } from "./module/module-runner.js";
import type { Arguments, Runner, RunnerParts } from "./runner.js";
import { SourceFiles } from "./source-files.js";

export interface Loaded {
  readonly kind: "loaded";
  readonly manifest: Manifest;
  readonly runner: Runner;
  readonly checkArguments: (given: Arguments) => Arguments;
}

export type Load = Loaded | { readonly kind: "failed"; readonly reason: string };

const loadSlots = new Semaphore(CODE_LIMITS.loadsAtOnce);

/** A tool's files at one moment; an edit makes a new version. Only `load` runs any code. */
export class ToolVersion {
  readonly toolFile: ToolFile | undefined;
  readonly sources = new SourceFiles();
  readonly #folder: string | undefined;

  constructor(path: string) {
    this.#folder = statOf(path)?.isDirectory() ? path : undefined;
    const inside = this.#folder ? ["index.js", "manifest.json"].map((name) => join(path, name)) : [];
    for (const file of [path, ...inside]) this.sources.add(file);
    this.toolFile = identify(path);
  }

  /** Only a few tools load at once. A slow one frees its slot, and `onSlow` is called. */
  async load(
    { kind, file, reason }: ToolFile,
    shared: Omit<RunnerParts, "sources">,
    onSlow: () => void,
  ): Promise<Load> {
    if (reason) return { kind: "failed", reason };
    const parts = { ...shared, sources: this.sources };
    const runner =
      kind === "module" ? new ModuleRunner(file, this.#folder, parts) : executableRunner(file, parts);
    await loadSlots.acquire();
    const releaseSlot = once(() => loadSlots.release());
    const timer = setTimeout(() => {
      releaseSlot();
      onSlow();
    }, CODE_LIMITS.slowLoadSeconds * 1_000);
    try {
      const deadline = { seconds: CODE_LIMITS.loadSeconds, what: "Loading it" };
      const manifest = await withDeadline(deadline, (signal) => runner.describe(signal));
      return { kind: "loaded", manifest, runner, checkArguments: argumentChecker(manifest.schema) };
    } catch (error) {
      return { kind: "failed", reason: shorten(messageOf(error), CODE_LIMITS.logLineCharacters) };
    } finally {
      clearTimeout(timer);
      releaseSlot();
    }
  }
}
