import { join } from "node:path";
import { once, Semaphore } from "es-toolkit";
import { statOf } from "../platform/reloading.js";
import { messageOf, shorten } from "../platform/text.js";
import { argumentChecker } from "./arguments.js";
import { withDeadline } from "./deadline.js";
import { executableRunner } from "./executable.js";
import { type Identity, identify } from "./identify.js";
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

const loadTurns = new Semaphore(CODE_LIMITS.loadsAtOnce);

/** What lies at a path, for as long as its files stay as they are. Only `load` runs any of it. */
export class Version {
  readonly identity: Identity | undefined;
  readonly sources = new SourceFiles();
  readonly #folder: string | undefined;

  constructor(path: string) {
    this.#folder = statOf(path)?.isDirectory() ? path : undefined;
    const inside = this.#folder ? ["index.js", "manifest.json"].map((name) => join(path, name)) : [];
    for (const file of [path, ...inside]) this.sources.add(file);
    this.identity = identify(path);
  }

  /** A load that proves slow gives its turn to the others. */
  async load(
    { kind, file, reason }: Identity,
    shared: Omit<RunnerParts, "sources">,
    onSlow: () => void,
  ): Promise<Load> {
    if (reason) return { kind: "failed", reason };
    const parts = { ...shared, sources: this.sources };
    const runner =
      kind === "module" ? new ModuleRunner(file, this.#folder, parts) : executableRunner(file, parts);
    await loadTurns.acquire();
    const endTurn = once(() => loadTurns.release());
    const timer = setTimeout(() => {
      endTurn();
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
      endTurn();
    }
  }
}
