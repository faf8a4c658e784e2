/** Tells readers apart by their address, through the proxies in front of the server. */

import type { IncomingMessage } from "node:http";
import { BlockList, isIP } from "node:net";
import { badInput } from "../../base/errors.ts";

const NAMED_RANGES = new Map([
  ["private", ["127.0.0.0/8", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "::1", "fc00::/7"]],
  ["none", []],
]);

const familyOf = (address: string) => (address.includes(":") ? "ipv6" : "ipv4");

export class Clients {
  readonly #proxies = new BlockList();
  readonly #known = new WeakMap<IncomingMessage, string>();

  /** `proxies` is the value of `--trust-proxy`: addresses, CIDR ranges and names of ranges, with commas between. */
  constructor(proxies = "private") {
    const items = proxies.split(",").map((item) => item.trim());
    for (const range of items.flatMap((item) => NAMED_RANGES.get(item.toLowerCase()) ?? item)) {
      const [, network = "", prefix] = /^([^/]+)(?:\/(\d+))?$/.exec(range) ?? [];
      const bits = isIP(network) === 4 ? 32 : 128;
      if (!isIP(network) || Number(prefix) > bits) {
        const hint = 'Give addresses or ranges, such as 127.0.0.1,10.1.0.0/16, or "private" or "none".';
        throw badInput("usage", `--trust-proxy cannot take ${JSON.stringify(range)}.`, hint);
      }
      this.#proxies.addSubnet(network, Number(prefix ?? bits), familyOf(network));
    }
  }

  isProxy(address: string): boolean {
    return this.#proxies.check(address, familyOf(address));
  }

  /** What a request's limits are counted against. */
  of(request: IncomingMessage): string {
    const client = this.#known.get(request) ?? networkOf(this.#addressOf(request));
    this.#known.set(request, client);
    return client;
  }

  /** Each proxy appends the address that it heard from. All before the last one that is no proxy may be forged. */
  #addressOf({ socket, headers }: IncomingMessage): string {
    // Node joins several lines of this header with commas.
    const hops = String(headers["x-forwarded-for"] ?? "").split(",");
    let address = socket.remoteAddress ?? "";
    for (const hop of hops
      .map((hop) => hop.trim())
      .filter(Boolean)
      .reverse()) {
      const earlier = withoutPort(hop);
      if (!this.isProxy(address) || !isIP(earlier)) break;
      address = earlier;
    }
    return address;
  }
}

/** Reads `IPV4:PORT`, `[IPV6]` and `[IPV6]:PORT`. */
const withoutPort = (hop: string) => hop.replace(/^(?:\[(.*)\]|([\d.]+))(?::\d+)?$/, "$1$2");

/** An IPv4 address, or the first half of an IPv6 one, since a host picks the rest. Each has one spelling. */
export function networkOf(address: string): string {
  if (isIP(address) !== 6) return address;
  // A URL has no zone, and spells an address in lower-case hexadecimal groups.
  const canonical = new URL(`http://[${address.replace(/%.*/, "")}]`).hostname.slice(1, -1);
  const [head = [], tail = []] = canonical.split("::").map((part) => part.split(":").filter(Boolean));
  const groups: string[] = [...head, ...Array(8 - head.length - tail.length).fill("0"), ...tail];
  if (groups.slice(0, 6).join(":") !== "0:0:0:0:0:ffff") return `${groups.slice(0, 4).join(":")}::/64`;
  const words = groups.slice(6).map((group) => Number.parseInt(group, 16));
  return words.flatMap((word) => [word >> 8, word & 0xff]).join(".");
}
