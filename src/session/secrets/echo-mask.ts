/**
 * Replaces echoes of typed secrets with `*` in a program's output, before anything else sees it.
 * An echo may come in pieces, coloured, or broken over rows, so controls, blanks and box lines inside it are skipped.
 */

import { cellWidth } from "../../terminal/widths.ts";

/**
 * Programs also show parts of a secret: a field that scrolls or is redrawn for each character, a row that ends in the
 * middle. A part is masked when it is too long, or too unlike a word or a number, to be there by chance.
 */
const PIECE_LENGTH = 10;
const ODD_PIECE_LENGTH = 5;
const WORDLIKE = /^([A-Z]?[a-z]+|[A-Z]+|\d+)$/;
/** While it is being typed, shorter parts count too: until Enter, and for at most ECHO_WINDOW_MS. */
const PREFIX_LENGTH = 4;
const BRIEF_PIECE_LENGTH = 3;
const ECHO_WINDOW_MS = 1000;
/** Output that may be the start of an echo is held back this long for the rest. */
const HOLD_MS = 100;

/** Output is handled as Latin-1, one character a byte. Group 1 is one visible UTF-8 character. */
const TOKEN =
  /\x1b\[[0-?]*[ -/]*[@-~]|\x1b[ -/]*[0-~]|[\x00-\x20\x7f]|\xe2[\x94\x95].|([\xc0-\xff][\x80-\xbf]{0,3}|.)/gs;
const UNFINISHED = /(\x1b\[?[ -?]{0,64}|[\xc0-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf7][\x80-\xbf]{0,2})$/;

interface Piece {
  text: string;
  isMasked?: true;
}

/** One `*` a cell, so that the screen and the program agree on columns. */
function textOf({ text, isMasked }: Piece): string {
  return isMasked ? "*".repeat(cellWidth(Buffer.from(text, "latin1").toString().codePointAt(0) ?? 0)) : text;
}

function piecesOf(characters: string[], length: number): string[][] {
  return Array.from({ length: characters.length - length + 1 }, (_, start) => characters.slice(start, start + length));
}

const oddPieces = (characters: string[], length: number) =>
  piecesOf(characters, length).filter((piece) => !WORDLIKE.test(piece.join("")));

/** A set of character sequences, each marked as whole or as only the start of a longer one. */
class Patterns {
  readonly #isWhole = new Map<string, boolean>();

  add(characters: string[]): void {
    characters.forEach((_, i) => {
      const key = characters.slice(0, i + 1).join("");
      this.#isWhole.set(key, this.#isWhole.get(key) === true || i === characters.length - 1);
    });
  }

  get(key: string): boolean | undefined {
    return this.#isWhole.get(key);
  }
}

export class EchoMask {
  readonly #emit: (output: Buffer) => void;
  readonly #pieces = new Patterns();
  #brief = new Patterns();
  #briefUntil = 0;
  #hasSecrets = false;
  /** The latest visible characters that could begin a match. They stay here after a flush, to mask what follows. */
  #run: { character: string; piece: Piece }[] = [];
  #held: Piece[] = [];
  #unfinished = "";
  #timer: NodeJS.Timeout | undefined;

  constructor(emit: (output: Buffer) => void) {
    this.#emit = emit;
  }

  /** `mayEcho` says that it is being typed now, to a program that could show it as it goes. */
  addSecret(value: string, mayEcho: boolean): void {
    const tokens = Buffer.from(value).toString("latin1").matchAll(TOKEN);
    const characters = [...tokens].flatMap(([, visible]) => visible ?? []);
    const length = Math.min(PIECE_LENGTH, characters.length);
    for (const piece of [...piecesOf(characters, length), ...oddPieces(characters, ODD_PIECE_LENGTH)])
      this.#pieces.add(piece);
    this.#hasSecrets = true;
    if (!mayEcho) return;
    this.#brief = new Patterns();
    for (let end = PREFIX_LENGTH; end < length; end++) this.#brief.add(characters.slice(0, end));
    for (const piece of oddPieces(characters, BRIEF_PIECE_LENGTH)) this.#brief.add(piece);
    this.#briefUntil = performance.now() + ECHO_WINDOW_MS;
  }

  submitted(): void {
    this.#briefUntil = 0;
  }

  write(output: Buffer): void {
    if (this.#hasSecrets) this.#scan(output, performance.now() < this.#briefUntil);
    else this.#emit(output);
  }

  flush(): void {
    this.#held.push({ text: this.#unfinished });
    this.#unfinished = "";
    this.#release(this.#held.length);
  }

  #scan(output: Buffer, justTyped: boolean): void {
    const text = this.#unfinished + output.toString("latin1");
    this.#unfinished = UNFINISHED.exec(text.slice(-70))?.[0] ?? "";
    for (const [token, character] of text.slice(0, text.length - this.#unfinished.length).matchAll(TOKEN)) {
      const piece = { text: token };
      this.#held.push(piece);
      if (character !== undefined) this.#advance(character, piece, justTyped);
    }
    const doubtful = this.#run.find(({ piece }) => !piece.isMasked && this.#held.includes(piece));
    this.#release(doubtful ? this.#held.lastIndexOf(doubtful.piece) : this.#held.length);
    if (this.#held.length > 0) this.#timer = setTimeout(() => this.#release(this.#held.length), HOLD_MS);
  }

  #advance(character: string, piece: Piece, justTyped: boolean): void {
    this.#run.push({ character, piece });
    let key = "";
    let viable = 0;
    for (let length = 1; length <= this.#run.length; length++) {
      key = this.#run[this.#run.length - length]?.character + key;
      const [inPieces, inBrief] = [this.#pieces.get(key), justTyped ? this.#brief.get(key) : undefined];
      if (inPieces !== undefined || inBrief !== undefined) viable = length;
      if (inPieces || inBrief) for (const entry of this.#run.slice(-length)) entry.piece.isMasked = true;
    }
    this.#run.splice(0, this.#run.length - viable);
  }

  #release(count: number): void {
    clearTimeout(this.#timer);
    const text = this.#held.splice(0, count).map(textOf).join("");
    if (text !== "") this.#emit(Buffer.from(text, "latin1"));
  }
}
