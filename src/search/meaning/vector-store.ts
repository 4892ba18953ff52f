import { createHash } from "node:crypto";
import { appendFile, mkdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { crc32 } from "node:zlib";
import { writeFileAtomically } from "../../platform/atomic-file.js";
import { type Vector, vectorOf } from "./vector.js";

// Vectors cost minutes or money, so unlike the other caches their file outlasts an upgrade, and grows as they
// are made. A record is a checksum of the rest, the number of dimensions, a text's digest and its vector.
const AT = { dimensions: 4, digest: 8, values: 24 };
/** Unused vectors stay until they are this many and the majority, as a branch may be checked out again. */
const MIN_UNUSED = 1_000;

export function digestOf(text: string): string {
  return createHash("sha256")
    .update(text)
    .digest()
    .toString("latin1", 0, AT.values - AT.digest);
}

/** One model's vectors, by the digests of their texts. */
export class VectorStore {
  readonly #file: string;
  readonly #vectors = new Map<string, Vector>();

  constructor(file: string) {
    this.#file = file;
  }

  async load(): Promise<void> {
    const bytes = await readFile(this.#file).catch(() => Buffer.alloc(0));
    let start = 0;
    while (start + AT.values <= bytes.length) {
      const record = bytes.subarray(start, start + AT.values + bytes.readUInt32LE(start + AT.dimensions));
      if (record.readUInt32LE(0) !== crc32(record.subarray(AT.dimensions))) break;
      const values = new Int8Array(record.buffer, record.byteOffset + AT.values, record.length - AT.values);
      this.#vectors.set(record.toString("latin1", AT.digest, AT.values), vectorOf(values));
      start += record.length;
    }
    // What is added after a torn record could never be read.
    if (start < bytes.length) await this.#rewrite();
  }

  get(digest: string): Vector | undefined {
    return this.#vectors.get(digest);
  }

  /** Nothing while it is empty. */
  get dimensions(): number | undefined {
    return this.#vectors.values().next().value?.values.length;
  }

  async add(entries: readonly (readonly [digest: string, Vector])[]): Promise<void> {
    for (const [digest, vector] of entries) this.#vectors.set(digest, vector);
    await this.#write(() => appendFile(this.#file, Buffer.concat(entries.map(recordOf)), { mode: 0o600 }));
  }

  async prune(used: ReadonlySet<string>): Promise<void> {
    if (this.#vectors.size - used.size < Math.max(MIN_UNUSED, used.size)) return;
    for (const digest of this.#vectors.keys()) if (!used.has(digest)) this.#vectors.delete(digest);
    await this.#rewrite();
  }

  clear(): Promise<void> {
    this.#vectors.clear();
    return this.#rewrite();
  }

  #rewrite(): Promise<void> {
    const bytes = Buffer.concat(Array.from(this.#vectors, recordOf));
    return this.#write(() => writeFileAtomically(this.#file, bytes, { mode: 0o600 }));
  }

  async #write(write: () => Promise<void>): Promise<void> {
    try {
      await mkdir(dirname(this.#file), { recursive: true, mode: 0o700 });
      await write();
    } catch {
      // Without the file, the next start embeds again.
    }
  }
}

function recordOf([digest, { values }]: readonly [string, Vector]): Buffer {
  const record = Buffer.alloc(AT.values + values.length);
  record.writeUInt32LE(values.length, AT.dimensions);
  record.write(digest, AT.digest, "latin1");
  record.set(values, AT.values);
  record.writeUInt32LE(crc32(record.subarray(AT.dimensions)), 0);
  return record;
}
