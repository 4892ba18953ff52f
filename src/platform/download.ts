import type { LookupAddress } from "node:dns";
import { once } from "node:events";
import type { LookupFunction } from "node:net";
import { Agent, fetch } from "undici";
import { VERSION } from "./build-info.js";
import { RequestError } from "./errors.js";
import { readBody } from "./response-body.js";

/** Gives the addresses at which a host may be reached, or throws. */
export type Admit = (host: string) => Promise<LookupAddress[]>;

interface DownloadOptions {
  readonly admit: Admit;
  readonly accept: string;
  readonly maxBytes: number;
  readonly maxRedirects: number;
  readonly signal: AbortSignal;
}

export interface Download {
  /** Where the redirects ended. */
  readonly url: URL;
  readonly contentType: string;
  readonly bytes: Buffer<ArrayBuffer>;
}

const REDIRECTS = [301, 302, 303, 307, 308];

/** Every hop is admitted first, and connects only to the addresses admitted: a name is never looked up twice. */
export async function download(url: URL, options: DownloadOptions, redirects: number = 0): Promise<Download> {
  const { admit, accept, maxBytes, maxRedirects, signal } = options;
  if (url.protocol !== "http:" && url.protocol !== "https:")
    throw new RequestError("Only http and https are read.");
  // A look-up of a name takes no signal.
  const aborted = once(signal, "abort").then(() => Promise.reject(signal.reason));
  const addresses = await Promise.race([admit(url.hostname.replace(/^\[|\]$/g, "")), aborted]);
  // With `autoSelectFamily`, Node asks for the whole list.
  const lookup: LookupFunction = (_host, _options, answer) => answer(null, addresses);
  const dispatcher = new Agent({ connect: { lookup, autoSelectFamily: true } });
  try {
    const { status, ok, headers, body } = await fetch(url, {
      dispatcher,
      signal,
      headers: { "user-agent": `pagetools/${VERSION}`, accept },
      redirect: "manual",
    });
    const location = REDIRECTS.includes(status) && headers.get("location");
    if (location && redirects === maxRedirects)
      throw new RequestError(`It redirects more than ${maxRedirects} times.`);
    if (location) return download(new URL(location, url), options, redirects + 1);
    if (!ok) throw new RequestError(`The server answered ${status}.`);
    const bytes = await readBody(body, maxBytes);
    return { url, contentType: headers.get("content-type") ?? "text/html", bytes };
  } finally {
    void dispatcher.destroy();
  }
}
