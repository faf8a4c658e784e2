/** The character sequences to mask, and a machine that finds them in a stream at one table look-up a character. */

/** The longest end of the stream that some pattern starts with. */
export interface State {
  /** One code unit a character: its number in the alphabet. */
  readonly key: string;
  /** The length of the longest pattern that has just ended, or 0. */
  readonly matched: number;
  /** By the next character's number. Each is worked out when first needed. */
  readonly next: State[];
}

export class SecretPatterns {
  /** Characters that are in no pattern are number 0. */
  readonly #ascii = new Uint16Array(128);
  readonly #others = new Map<number, number>();
  #alphabetSize = 0;
  /** Each holds the starts of its patterns, and whether that start is a whole one. */
  readonly #lasting = new Map<string, boolean>();
  readonly #brief = new Map<string, boolean>();
  readonly #states = new Map<string, State>();

  add(characters: readonly string[], isBrief = false): void {
    const starts = isBrief ? this.#brief : this.#lasting;
    let key = "";
    for (const character of characters) {
      key += String.fromCharCode(this.#learn(character.codePointAt(0) ?? 0));
      starts.set(key, starts.get(key) || key.length === characters.length);
    }
    this.#states.clear();
  }

  dropBrief(): void {
    if (this.#brief.size > 0) this.#states.clear();
    this.#brief.clear();
  }

  /** The state of a stream that ends in `end`, a key. A state is good only until the patterns change. */
  stateAt(end: string): State {
    let [key, matched] = ["", 0];
    for (let length = 1; length <= end.length; length++) {
      const tail = end.slice(-length);
      const [lasting, brief] = [this.#lasting.get(tail), this.#brief.get(tail)];
      if (lasting !== undefined || brief !== undefined) key = tail;
      if (lasting || brief) matched = length;
    }
    const state = this.#states.get(key) ?? { key, matched, next: [] };
    this.#states.set(key, state);
    return state;
  }

  step(state: State, code: number): State {
    const number = this.#numberOf(code);
    state.next[number] ??= this.stateAt(state.key + String.fromCharCode(number));
    return state.next[number];
  }

  #numberOf(code: number): number {
    return (code < 128 ? this.#ascii[code] : this.#others.get(code)) ?? 0;
  }

  #learn(code: number): number {
    const number = this.#numberOf(code) || ++this.#alphabetSize;
    if (code < 128) this.#ascii[code] = number;
    else this.#others.set(code, number);
    return number;
  }
}
