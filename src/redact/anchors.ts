/** Finds every rule's anchors (the fixed strings that trigger it) in one pass, and runs the rule at each. */

import type { RedactionRule, Sink } from "./rule.ts";
import { lowBytes } from "./text-bytes.ts";

const SLOT_BITS = 15;
/** A mask for the first three of four bytes, without the bit that gives a letter's case. */
const TRIGRAM = 0x5f5f5f;
/** The same for all four bytes. It leaves out the top bits too, so that V8 keeps the result as a small integer. */
const ANY_CASE = 0x1f5f5f5f;

interface AnchorEntry {
  anchor: string;
  /** The rule's own. Rules differ in shape, which makes reading them in the scan slow. */
  anyCase: boolean;
  check: RedactionRule["check"];
  /** The anchor's first four bytes and its next four, each with a mask for those that it has. */
  head: number;
  headMask: number;
  tail: number;
  tailMask: number;
  /** Shared by the entries of one rule: the offset where it may next run, and the scan that the offset belongs to. */
  progress: { scan: number; next: number };
}

let scans = 0;

export class AnchorScanner {
  /** Indexed by the hash (slot) of an anchor's first three characters: a bit for each possible fourth character. */
  readonly #fourths: Int32Array;
  /** Indexed by slot too: where its entries are in `#lists`. */
  readonly #places: Uint16Array;
  /** Scanners share these lists, so none is changed. */
  readonly #lists: AnchorEntry[][];

  /** The scanner also runs the rules of `base`, before its own. Copying them is quicker than adding them again. */
  constructor(rules: readonly RedactionRule[], base?: AnchorScanner) {
    this.#fourths = base ? base.#fourths.slice() : new Int32Array(1 << SLOT_BITS);
    this.#places = base ? base.#places.slice() : new Uint16Array(1 << SLOT_BITS);
    this.#lists = base ? base.#lists.slice() : [[]];
    for (const { anchors, anyCase = false, check } of rules) {
      const progress = { scan: 0, next: 0 };
      for (const anchor of anchors) {
        const [head, headMask] = maskedWord(anchor, 0);
        const [tail, tailMask] = maskedWord(anchor, 4);
        const entry = { anchor, anyCase, check, head, headMask, tail, tailMask, progress };
        for (const slot of slotsOf(anchor)) {
          this.#fourths[slot] = (this.#fourths[slot] as number) | (anchor.length > 3 ? 1 << anchor.charCodeAt(3) : -1);
          const place = (this.#places[slot] as number) || this.#lists.length;
          this.#places[slot] = place;
          this.#lists[place] = [...(this.#lists[place] ?? []), entry];
        }
      }
    }
  }

  scan(text: string, sink: Sink): void {
    const scan = ++scans;
    const bytes = lowBytes(text);
    const { length } = text;
    const fourths = this.#fourths;
    for (let at = nextHit(bytes, 0, length, fourths); at < length; at = nextHit(bytes, at + 1, length, fourths)) {
      const head = bytes.getInt32(at, true);
      const tail = bytes.getInt32(at + 4, true);
      let found = "";
      for (const entry of this.#lists[this.#places[slotOf(head)] as number] as AnchorEntry[]) {
        if ((head & entry.headMask) !== entry.head || (tail & entry.tailMask) !== entry.tail) continue;
        const { anchor, anyCase, check, progress } = entry;
        if (progress.scan === scan && at < progress.next) continue;
        // Several rules may have one anchor.
        if (!(anyCase && anchor === found) && !standsAt(text, at, anchor, anyCase)) continue;
        found = anchor;
        progress.scan = scan;
        progress.next = check(text, at, sink, anchor);
      }
    }
  }
}

/** Up to four bytes of the anchor from `offset`, and the mask that keeps as many of a text's. */
function maskedWord(anchor: string, offset: number): [word: number, mask: number] {
  let [word, mask] = [0, 0];
  for (let i = 0; i < 4 && offset + i < anchor.length; i++) {
    word |= (anchor.charCodeAt(offset + i) & 255) << (8 * i);
    mask |= ANY_CASE & (255 << (8 * i));
  }
  return [word & mask, mask];
}

function slotOf(word: number): number {
  return Math.imul(word & TRIGRAM, 0x9e3779b1) >>> (32 - SLOT_BITS);
}

/** An anchor of under three characters has a slot for each character that could follow it. */
function slotsOf(anchor: string): number[] {
  const byte = (i: number) => (anchor.charCodeAt(i) & 255) << (8 * i);
  if (anchor.length >= 3) return [slotOf(byte(0) | byte(1) | byte(2))];
  return [...new Set(Array.from({ length: 96 }, (_, code) => slotsOf(anchor + String.fromCharCode(code))).flat())];
}

/** The lowest bit of the result says whether an anchor may start at `at`. */
function hit(bytes: DataView, at: number, fourths: Int32Array): number {
  const word = bytes.getInt32(at, true);
  return (fourths[slotOf(word)] as number) >> (word >> 24);
}

/** The hot loop: the first place from `from` where an anchor may start, or else one at or past `length`. */
function nextHit(bytes: DataView, from: number, length: number, fourths: Int32Array): number {
  for (let at = from; at < length; at += 4) {
    const first = hit(bytes, at, fourths);
    const second = hit(bytes, at + 1, fourths);
    const third = hit(bytes, at + 2, fourths);
    if ((first | second | third | hit(bytes, at + 3, fourths)) & 1)
      return first & 1 ? at : second & 1 ? at + 1 : third & 1 ? at + 2 : at + 3;
  }
  return length;
}

function standsAt(text: string, at: number, anchor: string, anyCase: boolean): boolean {
  if (at + anchor.length > text.length) return false;
  for (let i = 0; i < anchor.length; i++) {
    const code = text.charCodeAt(at + i);
    if ((anyCase && code >= 65 && code <= 90 ? code + 32 : code) !== anchor.charCodeAt(i)) return false;
  }
  return true;
}
