import type { IncomingMessage } from "node:http";
import { isIPv4, isIPv6 } from "node:net";

/** Takes a name or an address, as given to `--host` or as it stands in a URL. */
export function isLoopback(host: string): boolean {
  return ["localhost", "::1", "[::1]"].includes(host) || (isIPv4(host) && host.startsWith("127."));
}

/** An address as it stands in a URL. */
export function urlHost(host: string): string {
  return isIPv6(host) ? `[${host}]` : host;
}

/**
 * Why a request may come from another site's page, or nothing if it cannot. A foreign `Host` means
 * DNS rebinding, and a foreign `Origin` a cross-site request. Answer with 403.
 */
export function whyForeign({ headers, socket }: IncomingMessage, publicUrl?: URL): string | undefined {
  const host = URL.parse(`http://${headers.host ?? ""}`);
  const ownAddress = urlHost(socket.localAddress?.replace(/^::ffff:/, "") ?? "");
  if (!host || !(isLoopback(host.hostname) || [ownAddress, publicUrl?.hostname].includes(host.hostname)))
    return "The Host header does not name this server.";
  if (headers.origin === undefined || headers.origin === publicUrl?.origin) return undefined;
  const origin = URL.parse(headers.origin);
  const isOwnPage =
    origin?.protocol === "http:" &&
    isLoopback(origin.hostname) &&
    isLoopback(host.hostname) &&
    origin.port === host.port;
  return isOwnPage ? undefined : "Requests from another site's pages are refused.";
}
