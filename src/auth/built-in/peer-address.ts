import type { IncomingMessage } from "node:http";
import ipaddr from "ipaddr.js";
import { isPublicAddress } from "../../platform/address-guard.js";

/** The proxies that the operator vouches for, as addresses or ranges. `true` is whichever peer connects. */
export type TrustedProxies = readonly string[] | true;

/** Where a request comes from. Anyone can send `X-Forwarded-For`, so only a proxy's entry in it counts. */
export function addressOf({ socket, headers }: IncomingMessage, proxies: TrustedProxies): string {
  const isNamed = (address: string): boolean =>
    proxies !== true && proxies.some((range) => isInRange(address, range));
  const hops = String(headers["x-forwarded-for"] ?? "").split(",");
  let address = plainAddress(socket.remoteAddress) ?? "";
  // A private address counts as a proxy only for the direct peer. One further back may be a colleague's.
  let isBelieved = proxies === true || !isPublicAddress(address) || isNamed(address);
  while (isBelieved) {
    const earlier = plainAddress(hops.pop());
    if (earlier === undefined) break;
    address = earlier;
    isBelieved = isNamed(address);
  }
  return address;
}

/** The key for rate limits: an IPv4 address, or an IPv6 /64, since one customer has all of that. */
export function networkOf(address: string): string {
  return ipaddr.IPv6.isValid(address) ? ipaddr.IPv6.parse(address).parts.slice(0, 4).join(":") : address;
}

/** Some proxies add the port. */
function plainAddress(text = ""): string | undefined {
  const address = text.trim().replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, "$1$2");
  return ipaddr.isValid(address) ? ipaddr.process(address).toString() : undefined;
}

function isInRange(text: string, range: string): boolean {
  const address = ipaddr.parse(text);
  const [first = "", bits] = range.split("/");
  const start = ipaddr.process(first);
  const length = bits === undefined ? start.toByteArray().length * 8 : Number(bits);
  return address.kind() === start.kind() && address.match(start, length);
}
