import { unescape as percentDecode } from "node:querystring";
import { RequestError } from "../platform/errors.js";

/** The address of a brain path. `scheme` is all that comes before the path, such as `page:///`. */
export function uriOf(scheme: string, path: string): string {
  return scheme + path.split("/").map(encodeURIComponent).join("/");
}

/** The brain path in an address, if it has this scheme. */
export function pathIn(scheme: string, uri: string): string | undefined {
  return uri.startsWith(scheme) ? percentDecode(uri.slice(scheme.length)).normalize("NFC") : undefined;
}

/** A list's cursor is the last address given, so an entry that comes or goes meanwhile shifts nothing. */
export function pathInCursor(scheme: string, cursor: string | undefined): string {
  const path = cursor ? pathIn(scheme, cursor) : "";
  if (path === undefined) throw new RequestError("That is not a cursor from this server.");
  return path;
}
