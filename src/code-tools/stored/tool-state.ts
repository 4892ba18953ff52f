import { join } from "node:path";
import { attempt, isEqual } from "es-toolkit";
import * as z from "zod";
import { StateFile } from "../../platform/state-file.js";
import { idOf, type ToolLocation, toolStateFolder } from "../folders.js";
import { type Manifest, manifestSchema, settingValue } from "../manifest.js";

const choicesSchema = z.object({
  enabled: z.boolean().default(true),
  settings: z.record(z.string(), settingValue).default(() => ({})),
  /** For each secret in the keyring, a random id that changes when the secret does. */
  secrets: z.record(z.string(), z.string()).default(() => ({})),
});
const lastManifestSchema = z.object({ manifest: manifestSchema.optional() });

/** What the operator has chosen for one tool. */
export type Choices = z.output<typeof choicesSchema>;

/** The files in which a tool's state is kept. Each is read afresh, since other processes write them too. */
export class ToolState {
  readonly folder: string;
  /** Written into each file, so that a person can tell which tool it belongs to. */
  readonly #location: ToolLocation;
  readonly #choices: StateFile<Choices>;
  readonly #lastManifest: StateFile<z.output<typeof lastManifestSchema>>;

  constructor(location: ToolLocation) {
    this.#location = location;
    this.folder = join(toolStateFolder(), idOf(location));
    this.#choices = new StateFile(join(this.folder, "settings.json"), choicesSchema);
    this.#lastManifest = new StateFile(join(this.folder, "last-manifest.json"), lastManifestSchema);
  }

  /** Throws a `SetupError` if the file cannot be read, since the defaults would enable a disabled tool. */
  choices(): Choices {
    return this.#choices.read();
  }

  async change(edit: (choices: Choices) => Partial<Choices>): Promise<void> {
    await this.#choices.update((choices) => Object.assign(choices, edit(choices), this.#location));
  }

  /** Describes the tool while it may not run, or does not load. */
  lastManifest(): Manifest | undefined {
    return attempt(() => this.#lastManifest.read())[1]?.manifest;
  }

  /** Only a convenience, so a failure to write is no error. */
  async remember(manifest: Manifest): Promise<void> {
    if (isEqual(this.lastManifest(), manifest)) return;
    await this.#lastManifest.overwrite({ manifest, ...this.#location }).catch(() => undefined);
  }
}
