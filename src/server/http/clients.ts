/** Finds the address of a request's client, behind any trusted proxies. */

import type { IncomingMessage } from "node:http";
import { BlockList, isIP, SocketAddress } from "node:net";
import { badInput } from "../../base/errors.ts";

const LOOPBACK = ["127.0.0.0/8", "::1"];
const PRIVATE_NETWORKS = [...LOOPBACK, "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7"];

const familyOf = (address: string) => (address.includes(":") ? "ipv6" : "ipv4");

/** Reads the value of `--trust-proxy`, in which the word "private" stands for `privateRanges`. */
function parseRanges(text: string, privateRanges: string[]): BlockList {
  const named = new Map([
    ["private", privateRanges],
    ["none", []],
  ]);
  const ranges = new BlockList();
  const items = text.split(",").map((item) => item.trim());
  for (const range of items.flatMap((item) => named.get(item.toLowerCase()) ?? item)) {
    const [, network = "", prefix] = /^([^/]+)(?:\/(\d+))?$/.exec(range) ?? [];
    const bits = isIP(network) === 4 ? 32 : 128;
    if (!isIP(network) || Number(prefix) > bits) {
      const hint = 'Give addresses or ranges, such as 127.0.0.1,10.1.0.0/16, or "private" or "none".';
      throw badInput("usage", `--trust-proxy cannot take ${JSON.stringify(range)}.`, hint);
    }
    ranges.addSubnet(network, Number(prefix ?? bits), familyOf(network));
  }
  return ranges;
}

export class Clients {
  readonly #proxies: BlockList;
  readonly #signInProxies: BlockList;
  readonly #known = new WeakMap<IncomingMessage, string>();

  /** `proxies` is the value of `--trust-proxy`: addresses, CIDR ranges and names of ranges, with commas between. */
  constructor(proxies = "private") {
    this.#proxies = parseRanges(proxies, PRIVATE_NETWORKS);
    this.#signInProxies = parseRanges(proxies, LOOPBACK);
  }

  isProxy(address: string): boolean {
    return this.#proxies.check(address, familyOf(address));
  }

  /** Whether a peer may say who the user is. A proxy on another machine must be listed: a private address is not enough. */
  isSignInProxy(address: string): boolean {
    return this.#signInProxies.check(address, familyOf(address));
  }

  /** The network that a request's limits count against. Cached, because a closed socket has no address. */
  of(request: IncomingMessage): string {
    const client = this.#known.get(request) ?? networkOf(this.#addressOf(request));
    this.#known.set(request, client);
    return client;
  }

  /** Each proxy appends its peer's address. Entries before the last untrusted address may be forged. */
  #addressOf({ socket, headers }: IncomingMessage): string {
    // Node joins several lines of this header with commas.
    const hops = String(headers["x-forwarded-for"] ?? "").split(",");
    let address = socket.remoteAddress ?? "";
    for (const hop of hops.reverse().filter((hop) => hop.trim())) {
      const earlier = withoutPort(hop.trim());
      if (!this.isProxy(address) || !isIP(earlier)) break;
      address = earlier;
    }
    return address;
  }
}

/** Reads `IPV4:PORT`, `[IPV6]` and `[IPV6]:PORT`. */
const withoutPort = (hop: string) => hop.replace(/^(?:\[(.*)\]|([\d.]+))(?::\d+)?$/, "$1$2");

/** An IPv4 address (also one mapped to IPv6), or an IPv6 address's /64 network, since a host picks the rest. */
export function networkOf(address: string): string {
  if (isIP(address) !== 6) return address;
  // Normalized, with no zone (`%eth0`), and with a mapped IPv4 address in dotted form.
  const canonical = new SocketAddress({ address: address.replace(/%.*/, ""), family: "ipv6" }).address;
  const mapped = canonical.replace(/^::ffff:/, "");
  if (isIP(mapped) === 4) return mapped;
  const [head = [], tail = []] = canonical.split("::").map((part) => part.split(":").filter(Boolean));
  const groups = [...head, ...Array(8 - head.length - tail.length).fill("0"), ...tail];
  return `${groups.slice(0, 4).join(":")}::/64`;
}
