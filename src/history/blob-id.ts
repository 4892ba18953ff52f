import { createHash } from "node:crypto";

/** The id that git gives to a file with these bytes. */
export function blobId(bytes: Uint8Array, algorithm: "sha1" | "sha256" = "sha1"): string {
  return createHash(algorithm).update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}

/** Whether a blob holds this text. Git may store a file with LF, and check it out with CRLF. */
export function isStoredAs(text: string, blob: string): boolean {
  const algorithm = blob.length === 40 ? "sha1" : "sha256";
  return [text, text.replaceAll("\r\n", "\n")].some((form) => blobId(Buffer.from(form), algorithm) === blob);
}
