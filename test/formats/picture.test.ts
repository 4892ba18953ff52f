import { expect, test } from "vitest";
import { pictureFactsOf } from "../../src/formats/picture.js";

const WEBP = "RIFF\0\0\0\0WEBP";

test.each([
  ["gif", "GIF89a\x02\x01\x03\0"],
  ["jpeg", "\xff\xd8\xff\xe0\0\x04ab\xff\xff\xc2\0\x11\x08\0\x03\x01\x02"],
  ["webp", `${WEBP}VP8 \0\0\0\0\0\0\0\x9d\x01\x2a\x02\x01\x03\0`],
  ["webp", `${WEBP}VP8L\0\0\0\0\x2f\x01\x81\0\0`],
  ["webp", `${WEBP}VP8X\0\0\0\0\0\0\0\0\x01\x01\0\x02\0\0`],
])("a %s gives its type and size, and nothing if it is cut short (%#)", (type, start) => {
  const bytes = Buffer.from(start, "latin1");
  expect(pictureFactsOf(bytes)).toEqual({ mimeType: `image/${type}`, width: 258, height: 3 });
  expect(pictureFactsOf(bytes.subarray(0, -1))).toBeUndefined();
});
