/** Counts how much of something scarce is held, in all and by each holder, so that no one holder can take it all. */

import type { TrecError } from "../../base/errors.ts";

export interface CapacityLimit {
  /** Whose use is bounded, such as an address or a share. Holders of different kinds need different names. */
  holder: string;
  max: number;
  refuse(): TrecError;
}

export class Capacity {
  readonly #held = new Map<string, number>();

  /** Takes `amount` within every bound, or throws the refusal of the first that it would pass. Gives what frees it. */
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
