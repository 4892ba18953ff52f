import { posix } from "node:path";
import { unescape as decodePercents } from "node:querystring";
import { crc32 } from "node:zlib";
import { fromBufferPromise } from "yauzl";
import { decodeText } from "../../platform/text.js";
import { damaged, NEEDS_PASSWORD, tooLarge, Unreadable } from "../document.js";
import { DOCUMENT_LIMITS, MEGABYTE } from "../limits.js";
import { type Element, parseXml, type XmlOptions } from "./xml.js";

// Open Packaging Conventions: a ZIP of XML parts, which name each other through relationships.

interface Archive {
  /** By name in lower case. */
  readonly files: ReadonlyMap<string, Uint8Array<ArrayBuffer>>;
  readonly tally: XmlOptions["tally"];
}

interface Relationship {
  /** The last word of its address, such as `slide`. */
  readonly type: string;
  readonly target: string;
}

/** The container of the formats before 2007, and of any file with a password. */
const COMPOUND_FILE = "d0cf11e0a1b11ae1";
const XML_PART = /\.(?:xml|rels)$/i;
/** These hold no text of the file's own, and can be large. */
const UNUSED_PART = /(?:^|\/)(?:pivotCache|externalLinks|customXml|calcChain)\b/i;

export class Part {
  readonly #archive: Archive;
  readonly #name: string;
  #relationships: ReadonlyMap<string, Relationship> | undefined;

  constructor(archive: Archive, name: string) {
    this.#archive = archive;
    this.#name = name.toLowerCase();
  }

  read(stream?: XmlOptions["stream"]): Element {
    const bytes = this.#archive.files.get(this.#name);
    if (!bytes) throw new Unreadable(damaged("a part of it is missing"));
    return parseXml(decodeText(bytes), { tally: this.#archive.tally, stream });
  }

  /** Where a hyperlink leads. */
  address(id: string | undefined): string | undefined {
    return this.#related.get(id ?? "")?.target;
  }

  byId(id: string | undefined): Part | undefined {
    const target = this.address(id)?.replaceAll("\\", "/");
    if (target === undefined) return undefined;
    const name = posix.resolve("/", posix.dirname(this.#name), target).slice(1).toLowerCase();
    const stored = [name, decodePercents(name)].find((one) => this.#archive.files.has(one));
    return stored === undefined ? undefined : new Part(this.#archive, stored);
  }

  byType(...types: string[]): Part[] {
    return [...this.#related].flatMap(([id, { type }]) => (types.includes(type) && this.byId(id)) || []);
  }

  get #related(): ReadonlyMap<string, Relationship> {
    if (this.#relationships) return this.#relationships;
    const name = posix.join(posix.dirname(this.#name), "_rels", `${posix.basename(this.#name)}.rels`);
    const list = this.#archive.files.has(name) ? new Part(this.#archive, name).read().children : [];
    this.#relationships = new Map(
      list.map(({ attributes: { Id = "", Type = "", Target = "" } }) => [
        Id,
        { type: posix.basename(Type), target: Target },
      ]),
    );
    return this.#relationships;
  }
}

/** The main part, and its root element, which must have the given name. */
export async function openPackage(
  bytes: Uint8Array,
  rootName: string,
): Promise<{ main: Part; root: Element }> {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (buffer.toString("hex", 0, 8) === COMPOUND_FILE) {
    const isEncrypted = buffer.includes("EncryptedPackage", 0, "utf16le");
    throw new Unreadable(
      isEncrypted ? NEEDS_PASSWORD : damaged("it is an Office 97 file under a newer name"),
    );
  }
  const archive = { files: await unzip(buffer), tally: { elements: 0 } };
  const [main] = new Part(archive, "").byType("officeDocument");
  const root = main?.read();
  if (!main || root?.name !== rootName) throw new Unreadable(damaged(`it holds no ${rootName}`));
  return { main, root };
}

async function unzip(zip: Buffer): Promise<Archive["files"]> {
  const { unpackedMegabytes } = DOCUMENT_LIMITS;
  const files = new Map<string, Uint8Array<ArrayBuffer>>();
  const archive = await fromBufferPromise(zip);
  let total = 0;
  for await (const entry of archive.eachEntry()) {
    if (!XML_PART.test(entry.fileName) || UNUSED_PART.test(entry.fileName)) continue;
    total += entry.uncompressedSize;
    if (total > unpackedMegabytes * MEGABYTE)
      throw new Unreadable(tooLarge(`it unpacks to over ${unpackedMegabytes} MB`));
    const data = new Uint8Array(entry.uncompressedSize);
    let length = 0;
    // The stream fails as soon as it passes the stated size.
    for await (const chunk of await archive.openReadStreamPromise(entry)) {
      data.set(chunk, length);
      length += chunk.length;
    }
    if (crc32(data) !== entry.crc32) throw new Unreadable(damaged("a part of it fails its checksum"));
    files.set(entry.fileName.toLowerCase(), data);
  }
  return files;
}
