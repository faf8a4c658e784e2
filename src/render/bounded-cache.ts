/** A cache that empties itself when the total cost of its entries would pass a budget. */
export class BoundedCache<Value extends object> {
  readonly #entries = new Map<string, Value>();
  readonly #budget: number;
  readonly #costOf: (value: Value) => number;
  #spent = 0;

  constructor(budget: number, costOf: (value: Value) => number = () => 1) {
    this.#budget = budget;
    this.#costOf = costOf;
  }

  get(key: string): Value | undefined {
    return this.#entries.get(key);
  }

  keep(key: string, value: Value): Value {
    const cost = this.#costOf(value);
    if (this.#spent + cost > this.#budget) {
      this.#entries.clear();
      this.#spent = 0;
    }
    this.#spent += cost;
    this.#entries.set(key, value);
    return value;
  }
}
