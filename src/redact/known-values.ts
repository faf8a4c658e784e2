/** Remembers each secret that was found, to find it again with no context: whole, or cut or wrapped into pieces. */

import { badInput } from "../base/errors.ts";
import { matchAt } from "../base/regex.ts";
import { LiteralIndex } from "./literal-index.ts";
import { rank } from "./ranges.ts";
import { endOf, followsWord, isAlphanumeric, type SecretMatch, type Sink } from "./rule.ts";
import { looksRandom } from "./words.ts";

/** A shorter value would match by chance. */
export const MIN_KNOWN_LENGTH = 6;
/** A value longer than this is stored as all its substrings (pieces) of this length. */
const PIECE = 12;
/** Past this many pieces, about 10,000 keys, pieces no longer overlap. Whole values are still found. */
const DENSE_PIECES = 400_000;
/** Nor do the pieces of a value that is longer than this. */
const DENSE_LENGTH = 16_384;
const MAX_PIECES = 4_000_000;

interface Piece {
  value: string;
  rule: string;
  /**
   * The shortest run of known pieces that counts as a match with this piece in it. A random piece is enough alone.
   * Words and a key's prefix also occur in ordinary text, so they need more of the value around them.
   */
  needs: number;
}

export class KnownValues {
  /** Rises whenever `add` changes what `find` would return. */
  count = 0;
  /** Whether some value has a character that string literals escape. */
  hasEscapable = false;
  /** No shorter text has a match. */
  shortest = Infinity;
  readonly #values = new Map<string, string>();
  readonly #pieces = new LiteralIndex<Piece>();

  has(value: string): boolean {
    return this.#values.has(value);
  }

  ruleOf(value: string): string | undefined {
    return this.#values.get(value);
  }

  values(): Iterable<string> {
    return this.#values.keys();
  }

  add(value: string, rule: string): void {
    this.#values.set(value, rule);
    this.hasEscapable ||= /[\n\r\t"'\\]/.test(value);
    const size = Math.min(PIECE, value.length);
    this.shortest = Math.min(this.shortest, size);
    const isDense = this.#pieces.size < DENSE_PIECES && value.length <= DENSE_LENGTH;
    const whole = { value, rule, needs: Math.min(value.length, 32) };
    const alone = { value, rule, needs: size };
    let isNew = false;
    for (let next = 0, start = -1; start + size < value.length; next += isDense ? 1 : size) {
      start = Math.min(next, value.length - size);
      const text = value.slice(start, start + size);
      const old = this.#pieces.get(text);
      if (old && !isBetter(alone, old)) continue;
      const piece = looksRandom(text) && !/[\W_].*[\W_]/s.test(text) ? alone : whole;
      if (old && !isBetter(piece, old)) continue;
      if (this.#pieces.size >= MAX_PIECES) {
        const message = "There are over 40 MB of different secrets here, which is more than trec can keep track of.";
        throw badInput("too_many_secrets", message, "Leave the dump of credentials out of the trace, and try again.");
      }
      this.#pieces.set(text, piece);
      isNew = true;
    }
    if (isNew) this.count++;
  }

  find(text: string): SecretMatch[] {
    const found: SecretMatch[] = [];
    // Pieces that touch or overlap are joined into a run.
    let run = { start: -1, end: -1, value: "", rule: "", needs: 1 };
    const endRun = () => {
      const { start, end, value, rule, needs } = run;
      if (end - start < needs) return;
      // Two secrets may share their first piece.
      const whole = text.slice(start, end);
      found.push({ start, end, rule, value: this.#values.has(whole) ? whole : value });
    };
    this.#pieces.search(text, (start, end, piece) => {
      if (end - start < PIECE) {
        if (!isPartOfWord(text, start, end)) found.push({ start, end, rule: piece.rule, value: piece.value });
        return;
      }
      if (start > run.end) {
        endRun();
        run = { start, end, ...piece };
      }
      run.end = end;
      if (piece.needs < run.needs) Object.assign(run, piece);
    });
    endRun();
    return found;
  }
}

/** Whether a short value is a word or a number inside a longer one, where it may stand by chance. */
function isPartOfWord(text: string, start: number, end: number): boolean {
  return (
    (followsWord(text, start) || isAlphanumeric(text.charCodeAt(end))) &&
    /^(?:[A-Za-z]+|[\da-f]+)$/.test(text.slice(start, end))
  );
}

/** Whether `piece` should replace `old`. The order is total, so the order of learning does not affect the result. */
function isBetter(piece: Piece, old: Piece): boolean {
  return piece.needs < old.needs || (piece.needs === old.needs && rank(piece) < rank(old));
}

const MAX_SETTINGS = 1000;
const MIN_LONE_LENGTH = 4;
const OPERATOR = /["']? {0,40}[=:]>? {0,40}["']?/y;
const LINE_END = /[ \r]{0,200}(?:\n|$)/y;

/**
 * The values of a secret file that are too short or ordinary to hide everywhere, such as `staging`. Each is hidden where
 * it is assigned to its own name, or stands alone on a line.
 */
export class KnownSettings {
  count = 0;
  /** By a name, the values that it has had. A value that is hidden alone on a line is also its own entry. */
  readonly #values = new LiteralIndex<Set<string>>([MIN_LONE_LENGTH, 3]);

  add(name: string, value: string): void {
    if (this.#values.get(name)?.has(value) || this.count >= MAX_SETTINGS) return;
    this.count++;
    for (const key of value.length >= MIN_LONE_LENGTH ? [name, value] : [name])
      this.#values.set(key, (this.#values.get(key) ?? new Set()).add(value));
  }

  scan(text: string, sink: Sink): void {
    this.#values.search(text, (keyStart, keyEnd, values) => {
      const before = text[keyStart - 1] ?? "\n";
      if (/\w/.test(before)) return;
      for (const value of values) {
        const isLone = value === text.slice(keyStart, keyEnd);
        const start = isLone ? keyStart : endOf(OPERATOR, text, keyEnd);
        const end = start + value.length;
        if (!text.startsWith(value, start) || isAlphanumeric(text.charCodeAt(end))) continue;
        if (!isLone || (before === "\n" && matchAt(LINE_END, text, end))) sink.hide(start, end, "secret-file");
      }
    });
  }
}
