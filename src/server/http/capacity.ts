/** Counts the use of a limited resource, such as connections or memory, by each holder. */

import type { TrecError } from "../../base/errors.ts";
import { slowDown } from "../refusal.ts";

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
