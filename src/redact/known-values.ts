/** Remembers each secret that was found, to find it again with no context: whole, or cut or wrapped into pieces. */

import { badInput } from "../base/errors.ts";
import { lowBytes } from "./codes.ts";
import { rank } from "./ranges.ts";
import { isAlphanumeric, type Match } from "./rule.ts";
import { looksRandom } from "./words.ts";

/** A shorter value would be met by chance. */
export const MIN_KNOWN_LENGTH = 6;
/** A longer value is kept as its overlapping pieces of this length. */
const PIECE = 12;
/** Past this many pieces, about 10,000 keys, pieces no longer overlap. Whole values are still found. */
const DENSE_PIECES = 400_000;
const MAX_PIECES = 4_000_000;
/** A piece of four characters that starts at every third place lies within any value's first six. */
const STRIDE = 3;
const FILTER_BITS = 22;

interface Piece {
  rule: string;
  /** How much text around it must be known too. A random piece is enough alone; words or a key's prefix are not. */
  needs: number;
}

export class KnownValues {
  /** How many times something new was learnt. */
  count = 0;
  /** Some value has a character that string literals escape. */
  hasEscapable = false;
  readonly #pieces = new Map<string, Piece>();
  readonly #shortLengths = new Set<number>();
  readonly #filter = new Int32Array(2 ** FILTER_BITS / 32);

  add(value: string, rule: string): void {
    if (value.length < MIN_KNOWN_LENGTH) return;
    this.hasEscapable ||= /[\n\r\t"'\\]/.test(value);
    const size = Math.min(PIECE, value.length);
    const isDense = this.#pieces.size < DENSE_PIECES;
    const whole = { rule, needs: Math.min(value.length, 32) };
    const alone = { rule, needs: size };
    let isNew = false;
    for (let next = 0, start = -1; start + size < value.length; next += isDense ? 1 : size) {
      start = Math.min(next, value.length - size);
      const text = value.slice(start, start + size);
      const old = this.#pieces.get(text);
      if (old && !isBetter(alone, old)) continue;
      const piece = looksRandom(text) && !/[\W_].*[\W_]/s.test(text) ? alone : whole;
      if (old && !isBetter(piece, old)) continue;
      this.#put(text, piece);
      isNew = true;
    }
    if (isNew) this.count++;
  }

  find(text: string): Match[] {
    const found: Match[] = [];
    if (text.length < MIN_KNOWN_LENGTH) return found;
    const bytes = lowBytes(text);
    const last = text.length - 4;
    let run = { start: -1, end: -1, rule: "", needs: 1 };
    const endRun = () => {
      if (run.end - run.start >= run.needs) found.push({ start: run.start, end: run.end, rule: run.rule });
    };
    for (let at = 0; ; at += STRIDE) {
      at = nextHit(bytes, at, last, this.#filter);
      if (at > last) break;
      for (let start = Math.max(0, at - STRIDE + 1); start <= at; start++) {
        if (!bitAt(this.#filter, bytes, start) || !bitAt(this.#filter, bytes, start + 2)) continue;
        this.#findShort(text, start, found);
        const piece = start + PIECE <= text.length && this.#pieces.get(text.slice(start, start + PIECE));
        if (!piece) continue;
        if (start > run.end) {
          endRun();
          run = { start, end: start, ...piece };
        }
        run.end = start + PIECE;
        if (piece.needs < run.needs) Object.assign(run, piece);
      }
    }
    endRun();
    return found;
  }

  /** A short word or number counts only where it stands alone. */
  #findShort(text: string, start: number, found: Match[]): void {
    for (const length of this.#shortLengths) {
      const end = start + length;
      const value = text.slice(start, end);
      const piece = end <= text.length && this.#pieces.get(value);
      if (!piece) continue;
      const isAfterWord = isAlphanumeric(text.charCodeAt(start - 1)) && text[start - 2] !== "\\";
      const isInWord = isAfterWord || isAlphanumeric(text.charCodeAt(end));
      if (!isInWord || !/^(?:[A-Za-z]+|[\da-f]+)$/.test(value)) found.push({ start, end, rule: piece.rule });
    }
  }

  #put(text: string, piece: Piece): void {
    if (this.#pieces.size >= MAX_PIECES) {
      const message = "There are over 40 MB of different secrets here, which is more than trec can keep track of.";
      throw badInput("too_many_secrets", message, "Leave the dump of credentials out of the trace, and try again.");
    }
    this.#pieces.set(text, piece);
    if (text.length < PIECE) this.#shortLengths.add(text.length);
    // Not `lowBytes`: values are learnt in the middle of a scan, which is using its buffer.
    const bytes = new DataView(Uint8Array.from({ length: STRIDE + 3 }, (_, i) => text.charCodeAt(i)).buffer);
    for (let at = 0; at < STRIDE; at++) {
      const bit = hashAt(bytes, at);
      this.#filter[bit >> 5] = (this.#filter[bit >> 5] as number) | (1 << bit);
    }
  }
}

/** A total order, so that the outcome is the same in whatever order values are learnt. */
function isBetter(piece: Piece, old: Piece): boolean {
  return piece.needs < old.needs || (piece.needs === old.needs && rank(piece) < rank(old));
}

function hashAt(bytes: DataView, at: number): number {
  return Math.imul(bytes.getInt32(at, true), 0x9e3779b1) >>> (32 - FILTER_BITS);
}

/** 1 if a known piece may have these four characters. */
function bitAt(filter: Int32Array, bytes: DataView, at: number): number {
  const bit = hashAt(bytes, at);
  return ((filter[bit >> 5] as number) >> bit) & 1;
}

/** The hot loop: the first place from `from` that passes the filter, or else one past `last`. */
function nextHit(bytes: DataView, from: number, last: number, filter: Int32Array): number {
  const none = last + 1;
  for (let at = from; at <= last; at += 2 * STRIDE) {
    const first = bitAt(filter, bytes, at);
    const found = at + STRIDE - first * STRIDE;
    if (first | bitAt(filter, bytes, at + STRIDE)) return found;
  }
  return none;
}
