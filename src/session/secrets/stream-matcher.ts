/**
 * Finds patterns in a stream with a finite automaton, at one table look-up a character.
 *
 * Redaction's `LiteralIndex` cannot do this job, because it finds whole keys in a whole string. Output arrives as
 * bytes, cut anywhere and with escape sequences inside an echo, and `EchoMask` must know after each chunk whether the
 * stream ends in the start of a pattern, so as to hold back those bytes and no others.
 */

/** A state stands for the longest suffix of the stream that is a prefix of some pattern. */
export interface MatcherState {
  /** That suffix, with each character replaced by its number in the patterns' alphabet. */
  readonly key: string;
  /** The length of the longest pattern that has just ended, or 0. */
  readonly matched: number;
  /** The next state, by the next character's number. Each is computed when first needed. */
  readonly next: MatcherState[];
}

export class StreamMatcher {
  /** Characters that are in no pattern are number 0. */
  readonly #ascii = new Uint16Array(128);
  readonly #others = new Map<number, number>();
  #alphabetSize = 0;
  /** Every prefix of the permanent and of the temporary patterns, and whether that prefix is a whole pattern. */
  readonly #lasting = new Map<string, boolean>();
  readonly #brief = new Map<string, boolean>();
  readonly #states = new Map<string, MatcherState>();
  /** Indexed by two bytes: 1 if `skip` must stop at the first, which is ESC, is not ASCII or may start a pattern. */
  readonly #pairs = new Uint8Array(0x10000).fill(1, 0x8000).fill(1, 0x1b00, 0x1c00);

  add(characters: readonly string[], isBrief = false): void {
    const starts = isBrief ? this.#brief : this.#lasting;
    let key = "";
    for (const character of characters) {
      key += String.fromCharCode(this.#learn(character.codePointAt(0) ?? 0));
      starts.set(key, starts.get(key) || key.length === characters.length);
    }
    this.#states.clear();
    const [first = 0, second] = Buffer.from(characters.slice(0, 2).join(""));
    const seconds = this.#pairs.subarray(first << 8, (first + 1) << 8);
    // The pattern may go on after anything that is not visible ASCII.
    if (second === undefined) seconds.fill(1);
    else seconds.fill(1, 0, 0x21).fill(1, 0x7f)[second] = 1;
  }

  /** Passes over plain text where no pattern starts, which is nearly all. It stops at the last byte at the latest. */
  skip(bytes: Buffer, from: number): number {
    const pairs = this.#pairs;
    let at = from;
    while (at + 1 < bytes.length && pairs[((bytes[at] ?? 0) << 8) | (bytes[at + 1] ?? 0)] === 0) at++;
    return at;
  }

  dropBrief(): void {
    if (this.#brief.size > 0) this.#states.clear();
    this.#brief.clear();
  }

  /** The state of a stream that ends in `end`, the `key` of a state. A state is valid until the patterns change. */
  stateAt(end: string): MatcherState {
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

  step(state: MatcherState, code: number): MatcherState {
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
