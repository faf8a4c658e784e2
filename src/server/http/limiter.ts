/** Limits the requests of each client to this process. A client is a token or, without one, an address. */

import type { IncomingMessage } from "node:http";
import { slowDown } from "../refusal.ts";
import { Capacity } from "./capacity.ts";
import type { Clients } from "./clients.ts";

/** For one token. Each request may hold 10 MiB of memory. */
const MAX_OPEN_REQUESTS = 16;
/** At this many clients, all counts are reset. Someone with so many addresses could evade the limit anyway. */
const MAX_CLIENTS = 100_000;

/** A token bucket for each client, which holds a minute's requests. */
export class Limiter {
  readonly #perMinute: number;
  readonly #buckets = new Map<string, { left: number; at: number }>();
  readonly #clients: Clients;
  readonly #open = new Capacity();

  constructor(perMinute: number, clients: Clients) {
    this.#clients = clients;
    this.#perMinute = perMinute;
  }

  /** For a request that has no valid token. */
  admitVisitor(request: IncomingMessage): void {
    this.#count(`address ${this.#clients.of(request)}`, "An address");
  }

  async admitOwner<T>(token: string, request: () => Promise<T>): Promise<T> {
    const refuse = () => slowDown(`A token may have ${MAX_OPEN_REQUESTS} requests open.`, 1);
    const release = this.#open.take([{ holder: token, max: MAX_OPEN_REQUESTS, refuse }]);
    try {
      this.#count(token, "A token");
      return await request();
    } finally {
      release();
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
