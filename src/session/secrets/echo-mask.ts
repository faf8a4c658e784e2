/**
 * Replaces echoes of secrets with `*` in a program's output, wherever that output is split.
 * An echo may be coloured or broken over rows, so controls, blanks and box lines inside it are skipped.
 */

import { isOrdinary } from "../../redact/words.ts";
import { cellWidth } from "../../terminal/widths.ts";
import { StreamMatcher } from "./stream-matcher.ts";

/** Whether a secret is worth masking. Masking a short or ordinary word would spoil the output and reveal it. */
export const isDistinctive = (secret: string) => /^.{6}/su.test(secret) && !isOrdinary(secret);

/**
 * Programs also show parts of a secret: a field that scrolls or is redrawn for each character, a row that ends in the
 * middle. A part is masked when it is too long, or too unlike a word or a number, to be there by chance.
 */
const PIECE_LENGTH = 10;
const ODD_PIECE_LENGTH = 5;
const WORDLIKE = /^([A-Z]?[a-z]+|[A-Z]+|\d+)$/;
/** While a secret is being typed, shorter parts count too: until Enter, and for at most ECHO_WINDOW_MS. */
const PREFIX_LENGTH = 4;
const BRIEF_PIECE_LENGTH = 3;
const ECHO_WINDOW_MS = 1000;
/** The longest pattern. It is a power of two, because it is also the size of the ring buffers. */
export const MAX_WHOLE_LENGTH = 256;
/** Output that may be the start of an echo is held back for the rest, within these bounds. */
const HOLD_MS = 100;
const MAX_HELD_BYTES = 64 * 1024;

const ESC = 0x1b;
const Inside = { text: 0, escape: 1, intermediates: 2, csi: 3 } as const;
const NOTHING: Buffer = Buffer.alloc(0);

const isVisible = (code: number) => code > 0x20 && code !== 0x7f && (code < 0x2500 || code > 0x257f);
const visibleCharacters = (text: string) =>
  [...Buffer.from(text).toString()].filter((character) => isVisible(character.codePointAt(0) ?? 0));

function piecesOf(characters: string[], length: number): string[][] {
  return Array.from({ length: characters.length - length + 1 }, (_, start) => characters.slice(start, start + length));
}

const oddPieces = (characters: string[], length: number) =>
  piecesOf(characters, length).filter((piece) => !WORDLIKE.test(piece.join("")));

export class EchoMask {
  /** Told of each character of an echo, by its offset in the stream, also if it has been emitted already. */
  onMask: ((offset: number, code: number) => void) | undefined;
  readonly #emit: (output: Buffer) => void;
  readonly #holdMs: number;
  #patterns: StreamMatcher | undefined;
  #briefUntil = 0;
  #key = "";
  #inside: number = Inside.text;
  /** Output that is not yet emitted. It starts at offset `#released`. Offsets count from the start of the stream. */
  #held = NOTHING;
  #released = 0;
  /** The offset up to which output is scanned. Only an incomplete UTF-8 character can lie past it. */
  #scanned = 0;
  /** Ring buffers of the offsets and code points of the latest visible characters. `#count` is the next slot. */
  readonly #offsets = new Float64Array(MAX_WHOLE_LENGTH);
  readonly #codes = new Int32Array(MAX_WHOLE_LENGTH);
  #count = 0;
  /** The code point of each held character that is to be masked, by its offset. */
  readonly #masked = new Map<number, number>();
  #timer: NodeJS.Timeout | undefined;

  constructor(emit: (output: Buffer) => void, holdMs = HOLD_MS) {
    this.#emit = emit;
    this.#holdMs = holdMs;
  }

  /** Masks `value` only where all of it shows. */
  addWhole(value: string): void {
    this.#patterns ??= new StreamMatcher();
    this.#patterns.add(visibleCharacters(value).slice(0, MAX_WHOLE_LENGTH));
  }

  /** Masks `value` and its parts. `mayEcho` says that it is being typed now, to a program that could echo each key. */
  addSecret(value: string, mayEcho: boolean): void {
    this.#patterns ??= new StreamMatcher();
    const patterns = this.#patterns;
    const characters = visibleCharacters(value);
    const length = Math.min(PIECE_LENGTH, characters.length);
    for (const piece of [...piecesOf(characters, length), ...oddPieces(characters, ODD_PIECE_LENGTH)])
      patterns.add(piece);
    if (!mayEcho) return;
    patterns.dropBrief();
    for (let end = PREFIX_LENGTH; end < length; end++) patterns.add(characters.slice(0, end), true);
    for (const piece of oddPieces(characters, BRIEF_PIECE_LENGTH)) patterns.add(piece, true);
    this.#briefUntil = performance.now() + ECHO_WINDOW_MS;
  }

  submitted(): void {
    this.#briefUntil = 0;
  }

  write(output: Buffer): void {
    if (!this.#patterns) {
      this.#emit(output);
      return;
    }
    if (performance.now() >= this.#briefUntil) this.#patterns.dropBrief();
    this.#held = this.#held.length > 0 ? Buffer.concat([this.#held, output]) : output;
    this.#scan(this.#patterns);
    const isHeld = (offset: number) => offset >= Math.max(this.#released, this.#scanned - MAX_HELD_BYTES);
    const started = this.#latest(this.#key.length).map(([offset]) => offset);
    this.#release(started.find((offset) => isHeld(offset) && !this.#masked.has(offset)) ?? this.#scanned);
    if (this.#scanned > this.#released) this.#timer ??= setTimeout(() => this.#release(this.#scanned), this.#holdMs);
  }

  /** Emits all that is held. Later output is still masked if it completes a secret. */
  flush(): void {
    this.#scanned = this.#released + this.#held.length;
    this.#release(this.#scanned);
  }

  #scan(patterns: StreamMatcher): void {
    const [bytes, base] = [this.#held, this.#released];
    let state = patterns.stateAt(this.#key);
    let inside = this.#inside;
    let at = this.#scanned - base;
    for (let length = 1; at < bytes.length; at += length) {
      if (inside === Inside.text && state.key === "") at = patterns.skip(bytes, at);
      let code = bytes[at] ?? 0;
      length = 1;
      if (code < 0x20) inside = code === ESC ? Inside.escape : Inside.text;
      else if (inside !== Inside.text && code < 0x7f) {
        if (inside === Inside.csi) inside = code < 0x40 ? Inside.csi : Inside.text;
        else if (inside === Inside.escape && code === 0x5b) inside = Inside.csi;
        else inside = code < 0x30 ? Inside.intermediates : Inside.text;
      } else {
        inside = Inside.text;
        if (code >= 0x80) {
          const wanted = code < 0xc0 ? 1 : code < 0xe0 ? 2 : code < 0xf0 ? 3 : 4;
          code &= 0x7f >> wanted;
          for (; length < wanted && (bytes[at + length] ?? 0) >> 6 === 2; length++)
            code = (code << 6) | ((bytes[at + length] ?? 0) & 0x3f);
          if (length < wanted && at + length === bytes.length) break;
          // A byte that is not UTF-8 is part of no secret.
          if (length < wanted || code < 0x80) code = 0x110000;
        }
        if (!isVisible(code)) continue;
        state = patterns.step(state, code);
        this.#offsets[this.#count] = base + at;
        this.#codes[this.#count] = code;
        this.#count = (this.#count + 1) & (MAX_WHOLE_LENGTH - 1);
        if (state.matched === 0) continue;
        for (const [offset, one] of this.#latest(state.matched)) {
          this.#masked.set(offset, one);
          this.onMask?.(offset, one);
        }
      }
    }
    this.#scanned = base + at;
    this.#key = state.key;
    this.#inside = inside;
  }

  #latest(length: number): [offset: number, code: number][] {
    const slots = Array.from({ length }, (_, i) => (this.#count - length + i) & (MAX_WHOLE_LENGTH - 1));
    return slots.map((slot) => [this.#offsets[slot] ?? 0, this.#codes[slot] ?? 0]);
  }

  #release(end: number): void {
    const [held, base] = [this.#held, this.#released];
    if (end === base) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#held = held.subarray(end - base);
    this.#released = end;
    const parts: Buffer[] = [];
    let from = 0;
    for (const [offset, code] of [...this.#masked].sort(([a], [b]) => a - b)) {
      if (offset >= end) break;
      this.#masked.delete(offset);
      if (offset < base) continue;
      // One `*` a cell, so that the screen and the program agree on columns.
      parts.push(held.subarray(from, offset - base), Buffer.alloc(cellWidth(code), "*"));
      from = offset - base + Buffer.byteLength(String.fromCodePoint(code));
    }
    const rest = held.subarray(from, end - base);
    this.#emit(parts.length > 0 ? Buffer.concat([...parts, rest]) : rest);
  }
}
