/** Limits what each client may use of this process. A client is a token or, without one, an address. */

import type { IncomingMessage } from "node:http";
import type { TrecError } from "../../base/errors.ts";
import { slowDown } from "../refusal.ts";
import type { Clients } from "./clients.ts";

/** For one token. Each request may hold 10 MiB of memory. */
const MAX_OPEN_REQUESTS = 16;
/** At this many clients, all counts are reset. Someone with so many addresses could evade the limit anyway. */
const MAX_CLIENTS = 100_000;

export interface CapacityLimit {
  /** Whose use is limited, such as "client ADDRESS", "share NUMBER" or "all". */
  holder: string;
  max: number;
  refuse(): TrecError;
}

/** One client's limit. `what` names the resource in the error message. */
export function clientLimit(holder: string, max: number, what: string): CapacityLimit {
  return { holder, max, refuse: () => slowDown(`An address may have ${max} ${what} open.`, 5) };
}

/** Counts the use of a limited resource, such as connections or memory, by each holder. */
export class Capacity {
  readonly #held = new Map<string, number>();

  /** Reserves `amount` under every limit, or throws the first exceeded limit's error. Returns a release function. */
  take(limits: CapacityLimit[], amount = 1): () => void {
    const passed = limits.find(({ holder, max }) => (this.#held.get(holder) ?? 0) + amount > max);
    if (passed) throw passed.refuse();
    this.#add(limits, amount);
    return () => this.#add(limits, -amount);
  }

  #add(limits: CapacityLimit[], amount: number): void {
    for (const { holder } of limits) {
      const held = (this.#held.get(holder) ?? 0) + amount;
      if (held > 0) this.#held.set(holder, held);
      else this.#held.delete(holder);
    }
  }
}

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
