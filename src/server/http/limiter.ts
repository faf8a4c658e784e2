/** Bounds what each client asks of this process. A client is a token or, without one, an address. */

import type { IncomingMessage } from "node:http";
import { BlockList, isIP } from "node:net";
import { refusal } from "../refusal.ts";

/** Each may hold 10 MiB. */
const MAX_OPEN_REQUESTS = 16;
/** Past this, every client starts afresh. Anyone who has so many addresses gains nothing by it. */
const MAX_CLIENTS = 100_000;

/** Where a proxy may stand. Only from there is `X-Forwarded-For` believed. */
const PRIVATE = new BlockList();
for (const range of ["127.0.0.0/8", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "::1/128", "fc00::/7"]) {
  const [network = "", prefix] = range.split("/");
  PRIVATE.addSubnet(network, Number(prefix), familyOf(network));
}

function familyOf(address: string) {
  return address.includes(":") ? "ipv6" : "ipv4";
}

/** The address that a request came from. Of an IPv6 one it gives the first half, since a host picks the rest. */
export function addressOf({ socket: { remoteAddress: peer = "" }, headers }: IncomingMessage): string {
  // The last is the one that the proxy wrote.
  const forwarded = String(headers["x-forwarded-for"]).split(",").at(-1)?.trim() ?? "";
  const address = isIP(forwarded) && PRIVATE.check(peer, familyOf(peer)) ? forwarded : peer;
  return address
    .replace(/^::ffff:|::.*/i, "")
    .split(":", 4)
    .join(":");
}

const slowDown = (message: string, seconds: number) =>
  refusal("rate_limited", message, `Try again in ${seconds} s.`, seconds);

/** A token bucket for each client, which holds a minute's requests. */
export class Limiter {
  readonly #perMinute: number;
  readonly #buckets = new Map<string, { left: number; at: number }>();
  readonly #open = new Map<string, number>();

  constructor(perMinute: number) {
    this.#perMinute = perMinute;
  }

  /** Counts a request that has no token in force, or refuses it. */
  admitVisitor(request: IncomingMessage): void {
    this.#count(`address ${addressOf(request)}`, "An address");
  }

  async admitOwner<T>(token: string, request: () => Promise<T>): Promise<T> {
    const open = () => this.#open.get(token) ?? 0;
    if (open() >= MAX_OPEN_REQUESTS) throw slowDown(`A token may have ${MAX_OPEN_REQUESTS} requests open.`, 1);
    this.#count(token, "A token");
    this.#open.set(token, open() + 1);
    try {
      return await request();
    } finally {
      this.#open.set(token, open() - 1);
    }
  }

  #count(client: string, who: string): void {
    const [rate, now] = [this.#perMinute, performance.now()];
    const last = this.#buckets.get(client) ?? { left: rate, at: now };
    const left = Math.min(rate, last.left + ((now - last.at) * rate) / 60_000);
    if (left < 1) throw slowDown(`${who} may make ${rate} requests a minute.`, Math.ceil(((1 - left) * 60) / rate));
    if (this.#buckets.size >= MAX_CLIENTS) this.#buckets.clear();
    this.#buckets.set(client, { left: left - 1, at: now });
  }
}
