interface PictureFacts {
  readonly mimeType: string;
  readonly width: number;
  readonly height: number;
}

type Size = readonly [width: number, height: number];

const FORMATS: readonly [type: string, start: string, sizeOf: (bytes: Buffer) => Size][] = [
  ["png", "\x89PNG", (bytes) => [bytes.readUInt32BE(16), bytes.readUInt32BE(20)]],
  ["gif", "GIF8", (bytes) => [bytes.readUInt16LE(6), bytes.readUInt16LE(8)]],
  ["jpeg", "\xff\xd8\xff", jpegSize],
  ["webp", "RIFF", webpSize],
];

/** By the content, since a client refuses a picture whose type is not the stated one. Nothing if it is none. */
export function pictureFactsOf(bytes: Buffer): PictureFacts | undefined {
  const [type, , sizeOf] =
    FORMATS.find(([, start]) => bytes.toString("latin1", 0, 4).startsWith(start)) ?? [];
  try {
    const [width = 0, height = 0] = sizeOf?.(bytes) ?? [];
    return width > 0 && height > 0 ? { mimeType: `image/${type}`, width, height } : undefined;
  } catch (error) {
    // It ends inside its header.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Steps from segment to segment, up to the one that starts the frame. */
function jpegSize(bytes: Buffer): Size {
  for (let at = 2; bytes[at] === 0xff; ) {
    const marker = bytes.readUInt8(at + 1);
    const isFrame = marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker);
    if (isFrame) return [bytes.readUInt16BE(at + 7), bytes.readUInt16BE(at + 5)];
    at += marker === 0xff ? 1 : 2 + bytes.readUInt16BE(at + 2);
  }
  return [0, 0];
}

function webpSize(bytes: Buffer): Size {
  switch (bytes.toString("latin1", 8, 16)) {
    case "WEBPVP8 ":
      return [bytes.readUInt16LE(26) & 0x3fff, bytes.readUInt16LE(28) & 0x3fff];
    case "WEBPVP8L":
      return [(bytes.readUInt32LE(21) & 0x3fff) + 1, ((bytes.readUInt32LE(21) >> 14) & 0x3fff) + 1];
    case "WEBPVP8X":
      return [bytes.readUIntLE(24, 3) + 1, bytes.readUIntLE(27, 3) + 1];
    default:
      return [0, 0];
  }
}
