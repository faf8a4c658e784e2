/**
 * A map with string keys that also finds every occurrence of its keys in a text, in time that does not depend on how
 * many keys it has. Each search for known secrets is built on it, and adds only its own rule for what counts as a match.
 */

import { lowBytes } from "./text-bytes.ts";

/** A longer key is looked up by this many of its first characters, and then whole. */
const PREFIX_LENGTH = 12;
/** In 32-bit words. A group's filter is small, to fit the processor's cache, until it has more keys than `FEW_KEYS`. */
const FILTER_SIZES = { small: 1 << 11, large: 1 << 17 };
const FEW_KEYS = 256;

/** A hash filter over grams (runs of up to four characters), which rules out most of a text with no look-up. */
interface KeyGroup {
  /** A bit for each gram at a key's first `step` offsets. So testing every `step`th offset of a text misses no key. */
  filter: Int32Array;
  step: number;
  /** Keeps a gram's characters out of the four that are read. */
  gramMask: number;
  /** The lengths of the group's keys, with `PREFIX_LENGTH` standing for longer ones too. */
  lengths: number[];
  /** The keys, while the filter is small. */
  fewKeys: string[] | undefined;
}

export class LiteralIndex<T> {
  readonly #entries = new Map<string, T>();
  /** The lengths of the keys that are longer than `PREFIX_LENGTH`, by their prefix. */
  readonly #longLengths = new Map<string, Set<number>>();
  readonly #groups: (KeyGroup | undefined)[] = [];

  readonly #minLengths: readonly number[];

  /**
   * Keys are grouped by the first of `minLengths` that they reach. Each group costs a pass over the text, which is
   * quicker for longer keys. A key that is too short for any group is never found.
   */
  constructor(minLengths = [PREFIX_LENGTH, 6, 4, 2]) {
    this.#minLengths = minLengths;
  }

  get size(): number {
    return this.#entries.size;
  }

  get(key: string): T | undefined {
    return this.#entries.get(key);
  }

  set(key: string, entry: T): void {
    const isNew = !this.#entries.has(key);
    this.#entries.set(key, entry);
    const rank = this.#minLengths.findIndex((length) => length <= key.length);
    if (rank < 0 || !isNew) return;
    this.#groups[rank] ??= newGroup(this.#minLengths[rank] as number);
    addKey(this.#groups[rank], key);
    if (key.length > PREFIX_LENGTH) {
      const prefix = key.slice(0, PREFIX_LENGTH);
      this.#longLengths.set(prefix, (this.#longLengths.get(prefix) ?? new Set()).add(key.length));
    }
  }

  /** Visits every occurrence, overlapping ones too. Keys of one length come in order. `visit` must start no search. */
  search(text: string, visit: (start: number, end: number, entry: T) => void): void {
    for (const group of this.#groups) {
      if (!group) continue;
      const { filter, step, gramMask, lengths } = group;
      const bytes = lowBytes(text);
      for (let at = nextHit(bytes, 0, text.length, group); at < text.length; ) {
        for (let start = Math.max(0, at - step + 1); start <= at; start++) {
          if (!hasGram(filter, gramMask, bytes, start) || !hasGram(filter, gramMask, bytes, start + step - 1)) continue;
          for (const length of lengths) this.#lookUp(text, start, length, visit);
        }
        at = nextHit(bytes, at + step, text.length, group);
      }
    }
  }

  #lookUp(text: string, start: number, length: number, visit: (start: number, end: number, entry: T) => void): void {
    if (start + length > text.length) return;
    const key = text.slice(start, start + length);
    const entry = this.#entries.get(key);
    if (entry !== undefined) visit(start, start + length, entry);
    const longer = length === PREFIX_LENGTH && this.#longLengths.get(key);
    if (longer) for (const keyLength of longer) this.#lookUp(text, start, keyLength, visit);
  }
}

function newGroup(minLength: number): KeyGroup {
  // A gram one character shorter than the key doubles the step.
  const gramLength = Math.min(4, Math.max(2, minLength - 1));
  return {
    filter: new Int32Array(FILTER_SIZES.small),
    step: minLength - gramLength + 1,
    gramMask: (2 ** (8 * gramLength) - 1) | 0,
    lengths: [],
    fewKeys: [],
  };
}

function addKey(group: KeyGroup, key: string): void {
  const { filter, step, gramMask, lengths, fewKeys } = group;
  const length = Math.min(key.length, PREFIX_LENGTH);
  if (!lengths.includes(length)) lengths.push(length);
  // Keys are added in the middle of a scan, so the buffer of `lowBytes` is not free to use.
  for (let at = 0, gram = 0; at < step + 3; at++) {
    gram = (gram >>> 8) | (key.charCodeAt(at) << 24);
    const bit = bitOf(gram & gramMask, filter);
    if (at >= 3) filter[bit >> 5] = (filter[bit >> 5] as number) | (1 << bit);
  }
  if (!fewKeys || fewKeys.push(key) <= FEW_KEYS) return;
  group.filter = new Int32Array(FILTER_SIZES.large);
  group.fewKeys = undefined;
  for (const known of fewKeys) addKey(group, known);
}

function bitOf(gram: number, filter: Int32Array): number {
  return Math.imul(gram, 0x9e3779b1) >>> (Math.clz32(filter.length) - 4);
}

/** 1 if some key may have the gram at `at`, or else 0. */
function hasGram(filter: Int32Array, gramMask: number, bytes: DataView, at: number): number {
  const bit = bitOf(bytes.getInt32(at, true) & gramMask, filter);
  return ((filter[bit >> 5] as number) >> bit) & 1;
}

/**
 * The hot loop: the first offset, in steps from `from`, that passes the filter, or else one at or past `length`.
 * It tests four offsets to a branch, which is what makes it fast.
 */
function nextHit(bytes: DataView, from: number, length: number, { filter, step, gramMask }: KeyGroup): number {
  for (let at = from; at < length; at += 4 * step) {
    const first = hasGram(filter, gramMask, bytes, at);
    const second = hasGram(filter, gramMask, bytes, at + step);
    const third = hasGram(filter, gramMask, bytes, at + 2 * step);
    if (first | second | third | hasGram(filter, gramMask, bytes, at + 3 * step))
      return at + step * (first ? 0 : second ? 1 : third ? 2 : 3);
  }
  return length;
}
