import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { attempt, isEqual } from "es-toolkit";
import lockfile from "proper-lockfile";
import * as z from "zod";
import { writeFileAtomically } from "../../brain/atomic-file.js";
import { readJsonFile } from "../../brain/json-file.js";
import { statOf } from "../../brain/reloading.js";
import { userFolder } from "../../brain/user-folders.js";
import { type Manifest, manifestSchema, settingValue } from "../manifest.js";
import { idOf, type Place } from "../places.js";

const format = z.literal(1, "it was written by another version of pagetools");

const choicesSchema = z.object({
  format,
  enabled: z.boolean(),
  settings: z.record(z.string(), settingValue),
  /** For each secret in the keyring, a random mark that changes when it does. */
  secrets: z.record(z.string(), z.string()),
});
const lastManifestSchema = z.object({ format, manifest: manifestSchema });

/** What the operator has chosen for one tool. */
export type Choices = z.output<typeof choicesSchema>;

const NO_CHOICES: Choices = { format: 1, enabled: true, settings: {}, secrets: {} };

/** The files in which a tool's state is kept. Each is read afresh, since other processes write them too. */
export class ToolState {
  readonly folder: string;
  readonly #place: Place;
  readonly #choicesFile: string;
  readonly #manifestFile: string;

  constructor(place: Place) {
    this.#place = place;
    this.folder = join(userFolder("state"), "code-tools", idOf(place));
    this.#choicesFile = join(this.folder, "settings.json");
    this.#manifestFile = join(this.folder, "last-manifest.json");
  }

  /** Throws a `SetupError` if the file is damaged. */
  choices(): Choices {
    return (statOf(this.#choicesFile) && readJsonFile(this.#choicesFile, choicesSchema)) ?? NO_CHOICES;
  }

  async change(edit: (choices: Choices) => Partial<Choices>): Promise<void> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    const retries = { retries: 300, minTimeout: 20, maxTimeout: 50 };
    const release = await lockfile.lock(this.folder, { retries, onCompromised: () => undefined });
    try {
      const before = this.choices();
      await this.#write(this.#choicesFile, { ...before, ...edit(before) });
    } finally {
      await release();
    }
  }

  /** By this a tool is known while it may not run, or does not load. */
  lastManifest(): Manifest | undefined {
    return attempt(() => readJsonFile(this.#manifestFile, lastManifestSchema))[1]?.manifest;
  }

  /** Only a convenience, so a failure to write is no fault. */
  async remember(manifest: Manifest): Promise<void> {
    if (isEqual(this.lastManifest(), manifest)) return;
    await mkdir(this.folder, { recursive: true, mode: 0o700 })
      .then(() => this.#write(this.#manifestFile, { format: 1, manifest }))
      .catch(() => undefined);
  }

  /** The place is there for a person who wonders whose file this is. */
  #write(file: string, content: object): Promise<void> {
    return writeFileAtomically(file, `${JSON.stringify({ ...content, ...this.#place }, undefined, 2)}\n`, {
      mode: 0o600,
    });
  }
}
