import { mkdir, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { Mutex } from "es-toolkit";
import { z } from "zod";
import { lockFolder } from "../../authoring/page-file.js";
import { writeFileAtomically } from "../../brain/atomic-file.js";
import { SetupError } from "../../brain/errors.js";
import { readJsonFile } from "../../brain/json-file.js";

const FORMAT_VERSION = 1;

/** A JSON file in the state folder, which a server and any number of commands may change at once. */
export class StateFile<T extends object> {
  readonly path: string;
  readonly #schema: z.ZodType<T>;
  readonly #turn = new Mutex();

  /** The schema's defaults are the content of a file that does not exist yet. */
  constructor(path: string, schema: z.ZodType<T>) {
    this.path = path;
    this.#schema = schema;
  }

  read(): T {
    const versioned = z.looseObject({ version: z.int() }).transform((data): unknown => {
      if (data.version === FORMAT_VERSION) return data;
      throw new SetupError(
        `${this.path} has format version ${data.version}, and this pagetools reads version ${FORMAT_VERSION}. Upgrade pagetools.`,
      );
    });
    return readJsonFile(this.path, versioned.pipe(this.#schema)) ?? this.#schema.parse({});
  }

  /** Lets `change` alter the content as it is on disk now, and returns what was written. */
  async update(change: (content: T) => void): Promise<T> {
    const folder = dirname(this.path);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await this.#turn.acquire();
    let unlock: (() => Promise<void>) | undefined;
    try {
      unlock = await lockFolder(folder);
      const content = this.read();
      change(content);
      const text = `${JSON.stringify({ version: FORMAT_VERSION, ...content }, undefined, 2)}\n`;
      // What root writes must stay readable by the service that owns the folder.
      await writeFileAtomically(this.path, text, { mode: 0o600, owner: await stat(folder) });
      return content;
    } finally {
      await unlock?.().catch(() => undefined);
      this.#turn.release();
    }
  }
}
